#include "job/interrupt.h"

#include <fmt/core.h>

#include <atomic>
#include <cstdint>
#include <ctime>

#include "core/strings.h"
#include "media/output/atomic_file.h"

namespace plume {
namespace {

constexpr std::array<int, 3> watched{SIGINT, SIGTERM, SIGPIPE};

int watches = 0;
std::atomic<int> first_signal = 0;
std::atomic<int64_t> first_signal_ms = 0;

/// Not std::chrono, which is not promised to be safe in a signal handler.
int64_t now_ms() {
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
}

/// A quick repeat is the same request: timeout(1) signals the process and then its group.
void on_signal(int number) {
    if (first_signal == 0) {
        first_signal_ms = now_ms();
        first_signal = number;
        AtomicFile::abandon_pipes(true);
    } else if (now_ms() - first_signal_ms > 1000) {
        std::signal(number, SIG_DFL);
        std::raise(number);
    }
}

}  // namespace

Interrupted interruption(int64_t done, int64_t total, std::string_view noun, const std::vector<std::string>& parts) {
    return {InterruptWatch::signal(),
            fmt::format("interrupted after {} of {}{}", done, counted(total, noun),
                        parts.empty() ? "" : "; what was finished is in " + prose_list(parts, "and"))};
}

InterruptWatch::InterruptWatch() {
    ++watches;
    for (size_t i = 0; i < watched.size(); ++i) {
        sigaction(watched[i], nullptr, &previous_[i]);
        if (previous_[i].sa_handler == SIG_IGN) continue;  // as a shell sets it for a job in the background
        struct sigaction action {};
        action.sa_handler = watched[i] == SIGPIPE ? SIG_IGN : on_signal;
        action.sa_flags = SA_RESTART;
        sigaction(watched[i], &action, nullptr);
    }
}

InterruptWatch::~InterruptWatch() {
    for (size_t i = 0; i < watched.size(); ++i) sigaction(watched[i], &previous_[i], nullptr);
    if (--watches > 0) return;
    first_signal = 0;
    AtomicFile::abandon_pipes(false);
}

int InterruptWatch::signal() {
    return first_signal;
}

}  // namespace plume
