#pragma once

#include <filesystem>
#include <string_view>

namespace plume {

/// A file that takes its name only once it is whole. Until `commit` it has a hidden name in the same folder,
/// and whatever had the name before is untouched. A device or a pipe, such as /dev/stdout, is written directly.
/// Every failure throws MachineError with the path and the cause.
class PendingFile {
public:
    /// Creates the folders that are missing.
    explicit PendingFile(std::filesystem::path path);
    /// Removes what was not committed.
    ~PendingFile();
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;

    void write(std::string_view bytes);
    void commit() { commit_as(path_); }
    /// Under another name in the same folder.
    void commit_as(const std::filesystem::path& path);

    /// Where the bytes are now, for a library that opens files itself.
    const std::filesystem::path& working_path() const { return working_path_; }
    [[noreturn]] void fail(std::string_view cause) const;

private:
    [[noreturn]] void fail_with_errno() const;

    std::filesystem::path path_;
    std::filesystem::path working_path_;
    int descriptor_ = -1;
    bool is_temporary_ = false;
};

/// Absolute, with links followed as far as they exist: two paths name one file if these are equal.
std::filesystem::path resolved(const std::filesystem::path& path);

}  // namespace plume
