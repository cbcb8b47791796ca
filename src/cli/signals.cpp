#include "cli/signals.h"

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <mutex>
#include <new>

#include "cli/command.h"
#include "cli/console.h"
#include "core/errors.h"
#include "media/output/atomic_file.h"

namespace plume::cli {
namespace {

std::atomic<bool> is_signalled = false;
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
    if (!is_signalled) {
        first_signal_ms = now_ms();
        first_signal = number;
        is_signalled = true;
    } else if (now_ms() - first_signal_ms > 1000) {
        std::signal(number, SIG_DFL);
        std::raise(number);
    }
}

void run_watchdog(const std::stop_token& stop, const std::function<void()>& save_partial) {
    std::mutex mutex;
    std::condition_variable_any stopped;
    const auto still_armed_after = [&](int milliseconds) {
        std::unique_lock lock(mutex);
        return !stopped.wait_for(lock, stop, std::chrono::milliseconds(milliseconds),
                                 [&] { return stop.stop_requested(); });
    };
    while (!is_signalled) {
        if (!still_armed_after(50)) return;
    }
    if (!still_armed_after(200)) return;
    try {
        if (save_partial) save_partial();
        throw Cancelled("interrupted");
    } catch (...) {
        AtomicFile::discard_all();
        std::_Exit(report_failure(std::current_exception()));
    }
}

}  // namespace

SignalScope::SignalScope() {
    for (const int number : {SIGINT, SIGTERM}) {
        struct sigaction action {};
        sigaction(number, nullptr, &action);
        if (action.sa_handler == SIG_IGN) continue;  // as a shell sets it for a job in the background
        previous_actions_.emplace_back(number, action);
        action = {};
        action.sa_handler = on_signal;
        action.sa_flags = SA_RESTART;
        sigaction(number, &action, nullptr);
    }
}

SignalScope::~SignalScope() {
    for (const auto& [number, action] : previous_actions_) sigaction(number, &action, nullptr);
}

JobContext SignalScope::job_context() {
    return {console().is_quiet ? nullptr : &console(), CancelToken(is_signalled), this};
}

void SignalScope::arm(std::function<void()> save_partial) {
    watchdog_ = std::jthread(run_watchdog, std::move(save_partial));
}

int report_failure(const std::exception_ptr& failure) {
    try {
        std::rethrow_exception(failure);
    } catch (const InputError& error) {
        print_error(error.what());
        return bad_input;
    } catch (const Cancelled& cancelled) {
        print_error(cancelled.what());
        return signalled + first_signal;
    } catch (const std::bad_alloc&) {
        print_error("out of memory; lower --detail or --size");
        return machine_failed;
    } catch (const std::exception& error) {
        print_error(error.what());
        return machine_failed;
    }
}

}  // namespace plume::cli
