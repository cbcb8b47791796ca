#pragma once

#include <cstdint>
#include <filesystem>

#include "media/output/clip_info.h"

namespace plume {

/// Receives rendered frames and writes them to files. Every function throws MachineError if a write fails.
class FrameSink {
public:
    virtual ~FrameSink() = default;

    /// If true, `write` may be called from many threads at once, in any order. If not, one frame at a time, in order.
    virtual bool allows_concurrent_writes() const { return false; }
    virtual void write(const Frame& frame, int64_t frame_number) = 0;
    /// Frames that await a second pass, as a GIF's do, after the last `write`. `finish` processes them all;
    /// `process_pending_frame` does one, so that the caller can report progress and cancel.
    virtual int64_t pending_frames() const { return 0; }
    virtual void process_pending_frame() {}
    /// Call after the last frame. A video that is never finished leaves no file.
    virtual void finish() {}
    /// Call instead of `finish` when a run stops early. Returns the file with the video's frames so far, if any.
    virtual std::filesystem::path finish_partial() { return {}; }
};

}  // namespace plume
