#pragma once

#include <csignal>
#include <exception>
#include <thread>
#include <utility>
#include <vector>

#include "job/job_context.h"

namespace plume::cli {

/// Connects a job to the process. During its lifetime SIGINT and SIGTERM cancel the job, and another one a second later
/// ends the process. If a watchdog scope outlasts the signal by a quarter of a second, a thread saves what it can and
/// exits. These may nest.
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

    std::vector<std::pair<int, struct sigaction>> previous_actions_;
    std::jthread watchdog_;
};

/// Prints the exception's message, and returns its exit status.
int report_failure(const std::exception_ptr& failure);

}  // namespace plume::cli
