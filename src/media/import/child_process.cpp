#include "media/import/child_process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <memory>
#include <system_error>

#include "core/errors.h"
#include "media/import/little_endian.h"

namespace plume {
namespace {

/// The child's answer is its bytes and then a `ChildTrailer`, so one that is cut short is known.
struct ChildTrailer {
    size_t size;
    size_t is_error;
};

[[noreturn]] void fail_to_fork() {
    throw MachineError("cannot start a process to read a file: " + std::generic_category().message(errno));
}

void lower_limit(int resource, rlim_t value) {
    rlimit limit{};
    getrlimit(resource, &limit);
    limit.rlim_cur = limit.rlim_max = std::min(value, limit.rlim_cur);
    setrlimit(resource, &limit);
}

size_t data_segment_bytes() {
    std::ifstream statistics("/proc/self/statm");
    size_t pages = 0;
    for (int column = 0; column < 6; ++column) statistics >> pages;
    return pages * static_cast<size_t>(sysconf(_SC_PAGESIZE));
}

void confine_child(ChildLimits limits) {
    // The parent answers signals, and this process ends with it. The alarm ends a deadlock, which takes no CPU time.
    constexpr unsigned max_slowdown = 40;
    sigset_t blocked;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGALRM);
    sigprocmask(SIG_SETMASK, &blocked, nullptr);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::signal(SIGALRM, SIG_DFL);
    std::signal(SIGABRT, SIG_DFL);
    alarm(max_slowdown * limits.cpu_seconds);

    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_CPU, limits.cpu_seconds);
    if (const size_t used = data_segment_bytes(); used > 0) lower_limit(RLIMIT_DATA, used + (limits.mebibytes << 20U));
}

[[noreturn]] void run_child(const std::function<std::string()>& work, ChildLimits limits, std::FILE* answer) {
    const auto finish = [answer](std::string_view bytes, bool is_error) {
        const ChildTrailer trailer{bytes.size(), is_error};
        std::fwrite(bytes.data(), 1, bytes.size(), answer);
        std::fwrite(&trailer, sizeof trailer, 1, answer);
        std::fflush(answer);
    };
    try {
        confine_child(limits);
        finish(work(), false);
    } catch (const InputError& error) {
        finish(error.what(), true);
    } catch (...) {
        _exit(1);  // and never unwind into the parent's code
    }
    _exit(0);
}

}  // namespace

std::optional<std::string> run_in_child_process(const std::function<std::string()>& work, ChildLimits limits) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_fork();
    using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
    const Stream from_child(fdopen(ends[0], "r"), std::fclose);
    Stream to_parent(fdopen(ends[1], "w"), std::fclose);
    const pid_t child = from_child && to_parent ? fork() : -1;
    if (child < 0) fail_to_fork();
    if (child == 0) run_child(work, limits, to_parent.get());
    to_parent.reset();

    std::string bytes;
    std::array<char, 65536> chunk{};
    for (ssize_t count = 0; (count = read(ends[0], chunk.data(), chunk.size())) != 0 && (count > 0 || errno == EINTR);)
        bytes.append(chunk.data(), std::max<ssize_t>(count, 0));
    while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
    }

    if (bytes.size() < sizeof(ChildTrailer)) return std::nullopt;
    const size_t size = bytes.size() - sizeof(ChildTrailer);
    const auto trailer = load_little_endian<ChildTrailer>(&bytes[size]);
    if (trailer.size != size) return std::nullopt;
    bytes.resize(size);
    if (trailer.is_error != 0) throw InputError(bytes);
    return bytes;
}

}  // namespace plume
