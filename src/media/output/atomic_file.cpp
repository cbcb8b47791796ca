#include "media/output/atomic_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <random>
#include <system_error>
#include <thread>
#include <utility>

#include "core/errors.h"
#include "media/output/temp_files.h"

namespace plume {
namespace fs = std::filesystem;
namespace {

constexpr int pipe_poll_ms = 100;
/// How long a pipe's reader may go on taking bytes after a cancellation.
constexpr double pipe_grace_seconds = 0.5;

/// Random, because a process id is not unique among containers that share a folder.
std::string temp_file_name() {
    std::random_device random;
    return fmt::format(".plume-{:08x}{:08x}.tmp", random(), random());
}

}  // namespace

fs::path partial_path(const fs::path& path) {
    return fs::path(path).replace_extension(".partial" + path.extension().string());
}

bool is_special_file(const fs::path& path) {
    std::error_code ignored;
    const fs::file_status status = fs::status(path, ignored);
    return fs::exists(status) && !fs::is_regular_file(status);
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
        is_special_ = true;
        file_descriptor_ = ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
        if (file_descriptor_ < 0) fail_with_errno();
        return;
    }
    std::error_code error;
    if (!fs::exists(path_, error) && error == std::errc::filename_too_long) fail(error.message());
    is_special_ = is_special_file(path_);
    if (is_special_ && special_files == SpecialFiles::write_directly) {
        open_special_file();
        return;
    }
    // The folder of a device or a pipe, such as /dev, is no place for scratch files.
    const fs::path folder = is_special_ ? fs::temp_directory_path(error) : resolve_path(path_).parent_path();
    fs::create_directories(folder, error);
    if (error) fail(error.message());
    working_path_ = folder / temp_file_name();
    file_descriptor_ = create_temp_file(working_path_);
    if (file_descriptor_ < 0) fail_with_errno();
    is_temporary_ = true;
}

/// A named pipe cannot be opened until it has a reader. A blocking open could not be cancelled, so this polls.
void AtomicFile::open_special_file() {
    std::error_code ignored;
    const bool is_fifo = fs::is_fifo(path_, ignored);
    while ((file_descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CLOEXEC | (is_fifo ? O_NONBLOCK : 0))) < 0) {
        if (!is_fifo || errno != ENXIO) fail_with_errno();
        if (cancel_.is_cancelled()) throw Cancelled("interrupted while waiting for a reader of " + path_.string());
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
}

AtomicFile::~AtomicFile() {
    if (file_descriptor_ >= 0) ::close(file_descriptor_);
    if (!is_temporary_) return;
    ::unlink(working_path_.c_str());
    forget_temp_file(working_path_);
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
    while (!bytes.empty() && !is_abandoned_) {
        pollfd pipe{file_descriptor_, POLLOUT, 0};
        if (::poll(&pipe, 1, pipe_poll_ms) <= 0) {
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
        if (!since_cancel_ && cancel_.is_cancelled()) since_cancel_.emplace();
        if (since_cancel_ && since_cancel_->seconds() > pipe_grace_seconds) is_abandoned_ = true;
    }
}

void AtomicFile::commit() {
    if (is_abandoned_) throw Cancelled("interrupted while writing " + path_.string());
    commit_as(path_);
}

fs::path AtomicFile::commit_partial() {
    if (is_special_) return {};
    fs::path path = partial_path(path_);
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
    forget_temp_file(working_path_);
}

void AtomicFile::fail(std::string_view cause) const {
    throw MachineError(fmt::format("cannot write {}: {}", path_.string(), cause));
}

void AtomicFile::fail_with_errno() const {
    fail(std::generic_category().message(errno));
}

}  // namespace plume
