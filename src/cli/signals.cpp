#include "cli/signals.h"

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <mutex>
#include <new>

#include "cli/command.h"
#include "cli/console.h"
#include "core/errors.h"
#include "media/output/temp_files.h"

namespace plume::cli {
namespace {

std::atomic<int> signal_scopes = 0;
std::atomic<bool> is_signalled = false;
std::atomic<int> first_signal = 0;
std::atomic<int64_t> first_signal_ms = 0;

/// Not std::chrono, which is not promised to be safe in a signal handler.
int64_t now_ms() {
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
}

/// Ends the process by the signal's default action, which takes effect as the handler returns.
void on_fatal_signal(int number) {
    remove_all_temp_files();
    std::signal(number, SIG_DFL);
    std::raise(number);
}

/// A quick repeat is the same request: timeout(1) signals the process and then its group. SIGXCPU repeats by itself.
void on_stop_signal(int number) {
    if (signal_scopes == 0) return on_fatal_signal(number);
    if (!is_signalled) {
        first_signal_ms = now_ms();
        first_signal = number;
        is_signalled = true;
    } else if (number != SIGXCPU && now_ms() - first_signal_ms > 1000) {
        on_fatal_signal(number);
    }
}

void handle_if_default(int number, void (*handler)(int)) {
    struct sigaction action {};
    if (sigaction(number, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) return;
    action = {};
    action.sa_handler = handler;
    action.sa_flags = SA_RESTART;
    sigaction(number, &action, nullptr);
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
        remove_all_temp_files();
        std::_Exit(report_failure(std::current_exception()));
    }
}

}  // namespace

void install_signal_handlers() {
    for (const int number : {SIGPIPE, SIGXFSZ}) std::signal(number, SIG_IGN);
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGXCPU, SIGALRM, SIGUSR1, SIGUSR2}) {
        handle_if_default(number, on_stop_signal);
    }
    for (const int number :
         {SIGQUIT, SIGABRT, SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGSYS, SIGTRAP, SIGVTALRM, SIGPROF, SIGIO, SIGPWR}) {
        handle_if_default(number, on_fatal_signal);
    }
    for (int number = SIGRTMIN; number <= SIGRTMAX; ++number) handle_if_default(number, on_fatal_signal);
    (void)std::atexit(remove_all_temp_files);  // Xlib calls exit when it loses its server
}

SignalScope::SignalScope() {
    ++signal_scopes;
}

SignalScope::~SignalScope() {
    --signal_scopes;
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
