#include "media/output/temp_files.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <list>

namespace plume {
namespace {

/// Never destroyed, since a signal may come while the process exits.
std::list<std::filesystem::path>& temp_paths = *new std::list<std::filesystem::path>;
bool is_process_ending = false;
std::atomic_flag temp_paths_are_locked;

/// A lock that a signal handler may take too. Its holder blocks signals and does not allocate or free, so it can
/// never be waiting for the code that a handler interrupted.
class TempPathsLock {
public:
    TempPathsLock() {
        sigset_t all{};
        sigfillset(&all);
        pthread_sigmask(SIG_BLOCK, &all, &previous_mask_);
        while (temp_paths_are_locked.test_and_set()) ::poll(nullptr, 0, 1);  // a sleep that is async-signal-safe
    }
    ~TempPathsLock() {
        temp_paths_are_locked.clear();
        pthread_sigmask(SIG_SETMASK, &previous_mask_, nullptr);
    }
    TempPathsLock(const TempPathsLock&) = delete;
    TempPathsLock& operator=(const TempPathsLock&) = delete;

private:
    sigset_t previous_mask_{};
};

}  // namespace

int create_temp_file(const std::filesystem::path& path) {
    std::list<std::filesystem::path> entry{path};
    const TempPathsLock lock;
    if (is_process_ending) {
        errno = ECANCELED;
        return -1;
    }
    const int descriptor = ::open(path.c_str(), O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, 0666);
    if (descriptor >= 0) temp_paths.splice(temp_paths.end(), entry);
    return descriptor;
}

void forget_temp_file(const std::filesystem::path& path) {
    std::list<std::filesystem::path> entry;
    const TempPathsLock lock;
    const auto found = std::ranges::find(temp_paths, path);
    if (found != temp_paths.end()) entry.splice(entry.end(), temp_paths, found);
}

void remove_all_temp_files() {
    const TempPathsLock lock;
    for (const std::filesystem::path& path : temp_paths) ::unlink(path.c_str());
    is_process_ending = true;
}

}  // namespace plume
