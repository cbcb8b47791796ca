#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/stopwatch.h"

namespace plume {

/// How far one stage of a job has got.
struct ProgressUpdate {
    std::string_view stage;  ///< Such as "rendering". `--progress json` publishes it, and the unit.
    int64_t done = 0;
    int64_t total = 0;
    std::string_view unit;  ///< A plural, such as "frames".
    double seconds = 0;     ///< Since the stage began.

    /// Such as "Rendering".
    std::string title() const;
    /// Such as "60/240 frames, 2.0/s, 1 min 30 s left". Needs `done` above 0.
    std::string details() const;
};

enum class MessageKind { warning, error, summary };

/// Receives all that a job has to say. Stages come one at a time.
class ProgressSink {
public:
    virtual ~ProgressSink() = default;

    /// May be called very often, so the sink limits its own rate.
    virtual void on_progress(const ProgressUpdate& update) = 0;
    virtual void on_stage_end() = 0;
    /// `text` may span lines, and has no final line break.
    virtual void on_message(MessageKind kind, std::string_view text) = 0;
};

/// Reports one stage, which lasts for its lifetime, to a sink. A null sink makes it silent.
class Progress {
public:
    Progress(ProgressSink* sink, std::string_view stage, int64_t total, std::string_view unit)
        : sink_(sink), update_{stage, 0, total, unit} {}
    ~Progress();
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;

    void set_done(int64_t done);

private:
    ProgressSink* sink_;
    ProgressUpdate update_;
    Stopwatch clock_;
};

/// "4.2 s", "3 min 05 s" or "2 h 07 min".
std::string duration_text(double seconds);

}  // namespace plume
