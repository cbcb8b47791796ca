#pragma once

#include <exception>
#include <functional>
#include <thread>

namespace plume {

/// Guards work that cannot heed a signal (job/interrupt.h) for seconds at a time, such as a large frame in software GL.
/// If it still lives a quarter of a second after one, its own thread keeps what can be kept and ends the process.
class Watchdog {
public:
    /// `rescue` runs beside the work. It may throw an Interrupted that says what it kept.
    explicit Watchdog(std::function<void()> save_partial = {});

    /// For `main`: how to tell of a failure and end the process at once. Without it a watchdog does nothing.
    static void set_exit(void (*exit)(const std::exception_ptr& failure));

private:
    std::jthread thread_;
};

}  // namespace plume
