#pragma once

#include <exception>
#include <thread>

#include "job/job_context.h"

namespace plume::cli {

/// For `main`. Makes a closed pipe or a file size limit fail the write, which is reported, and makes any other fatal
/// signal remove the temporary files first. A signal that is already ignored, as by nohup, or handled stays so.
void install_signal_handlers();

/// Connects a job to the process. During its lifetime a signal that asks for an end, such as SIGTERM, cancels the job,
/// and another one a second later ends the process. If a watchdog scope outlasts the signal by a quarter of a second, a
/// thread saves what it can and exits. These may nest.
class SignalScope final : private Watchdog {
public:
    SignalScope();
    ~SignalScope() override;
    SignalScope(const SignalScope&) = delete;
    SignalScope& operator=(const SignalScope&) = delete;

    /// Reports to the console.
    JobContext job_context();

private:
    void arm(std::function<void()> save_partial) override;
    void disarm() override { watchdog_ = {}; }

    std::jthread watchdog_;
};

/// Prints the exception's message, and returns its exit status.
int report_failure(const std::exception_ptr& failure);

}  // namespace plume::cli
