#include "media/pending_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <system_error>
#include <utility>

#include "core/errors.h"

namespace plume {
namespace fs = std::filesystem;
namespace {

/// Random, because a process id is not unique among containers that share a folder.
std::string hidden_name() {
    std::random_device random;
    return fmt::format(".plume-{:08x}{:08x}.tmp", random(), random());
}

}  // namespace

fs::path resolved(const fs::path& path) {
    std::error_code error;
    const fs::path absolute = fs::absolute(path, error);
    const fs::path canonical = fs::weakly_canonical(absolute, error);
    return error ? absolute.lexically_normal() : canonical;
}

PendingFile::PendingFile(fs::path path) : path_(std::move(path)), working_path_(path_) {
    std::error_code error;
    const fs::file_status status = fs::status(path_, error);
    if (error == std::errc::filename_too_long) fail(error.message());
    is_temporary_ = !fs::exists(status) || fs::is_regular_file(status);
    if (is_temporary_) {
        const fs::path folder = resolved(path_).parent_path();
        fs::create_directories(folder, error);
        if (error) fail(error.message());
        working_path_ = folder / hidden_name();
    }
    descriptor_ = ::open(working_path_.c_str(), O_WRONLY | O_CLOEXEC | (is_temporary_ ? O_CREAT | O_EXCL : 0), 0666);
    if (descriptor_ < 0) fail_with_errno();
}

PendingFile::~PendingFile() {
    if (descriptor_ >= 0) ::close(descriptor_);
    if (is_temporary_) ::unlink(working_path_.c_str());
}

void PendingFile::write(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
        if (written < 0) fail_with_errno();
        bytes.remove_prefix(static_cast<size_t>(written));
    }
}

void PendingFile::commit_as(const fs::path& path) {
    // A network file system may report a full disk only now.
    if (::close(std::exchange(descriptor_, -1)) != 0) fail_with_errno();
    if (!is_temporary_) return;
    std::error_code error;
    fs::rename(working_path_, resolved(path), error);
    if (error) fail(error.message());
    is_temporary_ = false;
}

void PendingFile::fail(std::string_view cause) const {
    throw MachineError(fmt::format("cannot write {}: {}", path_.string(), cause));
}

void PendingFile::fail_with_errno() const {
    fail(std::generic_category().message(errno));
}

}  // namespace plume
