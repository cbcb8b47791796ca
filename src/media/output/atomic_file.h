#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "core/cancel.h"
#include "core/stopwatch.h"

namespace plume {

/// The path that stands for standard output.
inline constexpr std::string_view standard_output = "-";

/// Writes a file atomically: the bytes go to a hidden temporary file in the same folder, and `commit` renames it, so an
/// existing file is untouched until then. A device or a pipe, such as /dev/stdout, is written directly.
/// Every failure throws MachineError with the path and the cause.
class AtomicFile {
public:
    /// What to do if the path is a device or a pipe. Scratch files use `always_temporary`.
    enum class SpecialFiles { write_directly, always_temporary };

    /// Creates any missing folders. A named pipe is opened once it has a reader. When `cancel` is cancelled, that wait
    /// throws Cancelled, and writes to a closed or slow pipe are dropped instead of failing or blocking.
    explicit AtomicFile(std::filesystem::path path, CancelToken cancel = {},
                        SpecialFiles special_files = SpecialFiles::write_directly);
    /// Removes the temporary file unless it was committed.
    ~AtomicFile();
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;

    void write(std::string_view bytes);
    /// Replaces bytes that were written before. Does nothing to a device or a pipe.
    void overwrite(int64_t offset, std::string_view bytes);
    /// Throws Cancelled if a write was dropped.
    void commit();
    /// Commits under `partial_path` and returns that. The result is empty for a device or a pipe.
    std::filesystem::path commit_partial();

    /// Whether the bytes go straight to a device or a pipe, which cannot be rewound or opened again.
    bool is_stream() const { return is_special_ && !is_temporary_; }

    /// The path being written, for a library that opens files itself.
    const std::filesystem::path& working_path() const { return working_path_; }
    [[noreturn]] void fail(std::string_view cause) const;

private:
    void commit_as(const std::filesystem::path& path);
    void open_special_file();
    void write_to_pipe(std::string_view bytes);
    [[noreturn]] void fail_with_errno() const;

    std::filesystem::path path_;
    std::filesystem::path working_path_;
    CancelToken cancel_;
    std::optional<Stopwatch> since_cancel_;
    int file_descriptor_ = -1;
    bool is_special_ = false;
    bool is_temporary_ = false;
    bool is_abandoned_ = false;
};

/// The name for an interrupted output: NAME.partial.EXT.
std::filesystem::path partial_path(const std::filesystem::path& path);

/// Whether something other than a regular file, such as a device or a pipe, is at the path.
bool is_special_file(const std::filesystem::path& path);

/// Makes a path absolute and follows its existing symlinks, so that two paths to one file compare equal.
std::filesystem::path resolve_path(const std::filesystem::path& path);

}  // namespace plume
