#pragma once

/// A job is the whole work of one command: render/, flipbook/, simulate/, encode/, compare/ and doctor/ each hold one.
/// It checks its request before touching the disk, reports to a `ProgressSink` and polls a `CancelToken`; signals and
/// the terminal are its caller's business. Start at render/render_job.cpp.

#include <functional>
#include <string>
#include <vector>

#include "core/cancel.h"
#include "job/progress.h"

namespace plume {

/// Ends a cancelled job that is stuck in work which cannot poll the token, such as a large frame in software GL.
class Watchdog {
public:
    virtual ~Watchdog() = default;

    /// `save_partial`, which may be empty, would run on another thread beside that work. It may throw a Cancelled
    /// that says what it kept.
    virtual void arm(std::function<void()> save_partial) = 0;
    virtual void disarm() = 0;
};

/// How a job talks to its caller. By default it is silent and cannot be cancelled.
struct JobContext {
    ProgressSink* sink = nullptr;
    CancelToken cancel;
    Watchdog* watchdog = nullptr;

    void report(MessageKind kind, std::string_view text) const {
        if (sink != nullptr) sink->on_message(kind, text);
    }
    JobContext without_sink() const { return {nullptr, cancel, watchdog}; }
};

/// Keeps the context's watchdog, if any, armed during its lifetime. Scopes do not nest.
class WatchdogScope {
public:
    explicit WatchdogScope(const JobContext& context, std::function<void()> save_partial = {});
    ~WatchdogScope() { end(); }
    WatchdogScope(const WatchdogScope&) = delete;
    WatchdogScope& operator=(const WatchdogScope&) = delete;

    /// Disarms it early.
    void end();

private:
    Watchdog* watchdog_;
};

/// The exception for a job that stopped after `done` of `total`. `partial_files` hold what was finished.
Cancelled cancelled_after(int64_t done, int64_t total, std::string_view noun,
                          const std::vector<std::string>& partial_files = {});

}  // namespace plume
