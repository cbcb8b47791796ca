#pragma once

#include <cstdint>
#include <filesystem>

#include "core/frame_rate.h"
#include "core/image.h"
#include "media/encoding.h"

namespace plume {

/// What all of a run's frames have in common.
struct Clip {
    Size size;
    FrameRate fps;
    Encoding encoding;
};

/// Where frames go. Each function throws MachineError if the file cannot be written.
class FrameSink {
public:
    virtual ~FrameSink() = default;

    /// If true, `write` may be called from many threads at once. If not, from one at a time, in order.
    virtual bool takes_any_order() const = 0;
    virtual void write(const Image& image, int64_t frame) = 0;
    /// After the last frame. A video that is never finished leaves no file.
    virtual void finish() {}
    /// In place of `finish`, when the run stops short. Returns the file that holds a video's frames so far, if any.
    virtual std::filesystem::path finish_early() { return {}; }
};

}  // namespace plume
