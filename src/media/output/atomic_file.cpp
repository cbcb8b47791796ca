#include "media/output/atomic_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <climits>
#include <mutex>
#include <random>
#include <set>
#include <system_error>
#include <utility>

#include "core/errors.h"

namespace plume {
namespace fs = std::filesystem;
namespace {

/// The temporary files that `discard_all` must remove.
struct TempFileRegistry {
    std::mutex mutex;
    std::set<fs::path> paths;
    std::atomic<bool> discarded = false;
} temp_files;

/// Random, because a process id is not unique among containers that share a folder.
std::string temp_file_name() {
    std::random_device random;
    return fmt::format(".plume-{:08x}{:08x}.tmp", random(), random());
}

}  // namespace

fs::path partial_path(const fs::path& path) {
    return fs::path(path).replace_extension(".partial" + path.extension().string());
}

fs::path resolve_path(const fs::path& path) {
    std::error_code error;
    const fs::path absolute = fs::absolute(path, error);
    const fs::path canonical = fs::weakly_canonical(absolute, error);
    return error ? absolute.lexically_normal() : canonical;
}

AtomicFile::AtomicFile(fs::path path, CancelToken cancel, SpecialFiles special_files)
    : path_(std::move(path)), working_path_(path_), cancel_(cancel) {
    if (path_ == standard_output) {
        path_ = "standard output";
        file_descriptor_ = ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
        if (file_descriptor_ < 0) fail_with_errno();
        return;
    }
    std::error_code error;
    const fs::file_status status = fs::status(path_, error);
    if (error == std::errc::filename_too_long) fail(error.message());
    is_temporary_ =
        special_files == SpecialFiles::always_temporary || !fs::exists(status) || fs::is_regular_file(status);
    if (is_temporary_) {
        const fs::path folder = resolve_path(path_).parent_path();
        fs::create_directories(folder, error);
        if (error) fail(error.message());
        working_path_ = folder / temp_file_name();
    }
    std::unique_lock lock(temp_files.mutex, std::defer_lock);
    if (is_temporary_) lock.lock();  // opening a pipe may block
    if (temp_files.discarded) fail("the program is ending");
    file_descriptor_ =
        ::open(working_path_.c_str(), O_WRONLY | O_CLOEXEC | (is_temporary_ ? O_CREAT | O_EXCL : 0), 0666);
    if (file_descriptor_ < 0) fail_with_errno();
    if (is_temporary_) temp_files.paths.insert(working_path_);
}

AtomicFile::~AtomicFile() {
    if (file_descriptor_ >= 0) ::close(file_descriptor_);
    if (is_temporary_) ::unlink(working_path_.c_str());
    const std::lock_guard lock(temp_files.mutex);
    temp_files.paths.erase(working_path_);
}

void AtomicFile::discard_all() {
    const std::lock_guard lock(temp_files.mutex);
    for (const fs::path& path : temp_files.paths) ::unlink(path.c_str());
    temp_files.discarded = true;
}

void AtomicFile::write(std::string_view bytes) {
    if (!is_temporary_) return write_to_pipe(bytes);
    while (!bytes.empty()) {
        const ssize_t written = ::write(file_descriptor_, bytes.data(), bytes.size());
        if (written < 0) fail_with_errno();
        bytes.remove_prefix(static_cast<size_t>(written));
    }
}

/// A writable pipe accepts PIPE_BUF bytes without blocking, so only `poll` waits, and the wait can be abandoned.
void AtomicFile::write_to_pipe(std::string_view bytes) {
    constexpr int poll_timeout_ms = 100;
    while (!bytes.empty() && !is_abandoned_) {
        pollfd pipe{file_descriptor_, POLLOUT, 0};
        if (::poll(&pipe, 1, poll_timeout_ms) <= 0) {
            is_abandoned_ = cancel_.is_cancelled();
        } else if (const ssize_t written =
                       ::write(file_descriptor_, bytes.data(), std::min<size_t>(bytes.size(), PIPE_BUF));
                   written >= 0) {
            bytes.remove_prefix(static_cast<size_t>(written));
        } else if (errno == EPIPE && cancel_.is_cancelled()) {
            is_abandoned_ = true;
        } else if (errno != EAGAIN) {
            fail_with_errno();
        }
    }
}

fs::path AtomicFile::commit_partial() {
    fs::path path = is_temporary_ ? partial_path(path_) : "";
    commit_as(path);
    return path;
}

void AtomicFile::overwrite(int64_t offset, std::string_view bytes) {
    if (!is_temporary_) return;
    if (pwrite(file_descriptor_, bytes.data(), bytes.size(), offset) != std::ssize(bytes)) fail_with_errno();
}

void AtomicFile::commit_as(const fs::path& path) {
    // A network file system may report a full disk only now.
    if (::close(std::exchange(file_descriptor_, -1)) != 0) fail_with_errno();
    if (!is_temporary_) return;
    std::error_code error;
    fs::rename(working_path_, resolve_path(path), error);
    if (error) fail(error.message());
    is_temporary_ = false;
}

void AtomicFile::fail(std::string_view cause) const {
    throw MachineError(fmt::format("cannot write {}: {}", path_.string(), cause));
}

void AtomicFile::fail_with_errno() const {
    fail(std::generic_category().message(errno));
}

}  // namespace plume
