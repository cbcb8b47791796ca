#pragma once

#include "job/render_job.h"
#include "media/destination.h"

namespace plume {

/// Which frames are drawn, and where each goes.
struct RenderPlan {
    struct Delivery {
        Destination destination;
        FrameSet frames;
    };

    FrameRange asked;                  ///< The frames of all shards together.
    FrameSet frames;                   ///< The frames that this run draws.
    std::vector<Delivery> deliveries;  ///< Only those that write files.

    /// The pixel formats that the outputs need; 8-bit if there are no outputs.
    FrameForms forms(const Clip& clip) const;
};

/// Throws InputError for every mistake that can be found before drawing, and MachineError for a missing
/// encoder. Changes nothing on disk.
RenderPlan plan_render(const RenderJob& job, const Clip& clip);

}  // namespace plume
