#pragma once

#include "job/render/render_job.h"
#include "media/output/destination.h"

namespace plume {

/// Which frames are drawn, and where each goes.
struct RenderPlan {
    struct Output {
        Destination destination;
        FrameSet frames;
    };

    FrameRange requested;         ///< The frames of all shards together.
    FrameSet frames;              ///< The frames that this run draws.
    std::vector<Output> outputs;  ///< Only those that write files.

    /// The pixel formats that the outputs need; 8-bit if there are no outputs.
    PixelFormats pixel_formats(const ClipInfo& clip) const;
};

/// Throws InputError for every mistake that can be found before drawing, and MachineError for a missing
/// encoder. Changes nothing on disk.
RenderPlan plan_render(const RenderJob& job, const ClipInfo& clip, bool has_passes = false);

}  // namespace plume
