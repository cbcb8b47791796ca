#include "job/watchdog.h"

#include <condition_variable>
#include <mutex>

#include "job/interrupt.h"
#include "job/progress.h"
#include "media/output/atomic_file.h"

namespace plume {
namespace {

void (*end_process)(const std::exception_ptr&) = nullptr;

void run_watchdog(const std::stop_token& stop, const std::function<void()>& save_partial) {
    std::mutex mutex;
    std::condition_variable_any stopped;
    const auto still_running_after = [&](int milliseconds) {
        std::unique_lock lock(mutex);
        return !stopped.wait_for(lock, stop, std::chrono::milliseconds(milliseconds),
                                 [&] { return stop.stop_requested(); });
    };
    while (InterruptWatch::signal() == 0) {
        if (!still_running_after(50)) return;
    }
    if (!still_running_after(200)) return;
    try {
        if (save_partial) save_partial();
        throw Interrupted(InterruptWatch::signal(), "interrupted");
    } catch (...) {
        AtomicFile::discard_all();
        erase_progress();
        end_process(std::current_exception());
    }
}

}  // namespace

Watchdog::Watchdog(std::function<void()> save_partial) {
    if (end_process != nullptr) thread_ = std::jthread(run_watchdog, std::move(save_partial));
}

void Watchdog::set_exit(void (*exit)(const std::exception_ptr&)) {
    end_process = exit;
}

}  // namespace plume
