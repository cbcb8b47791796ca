#pragma once

#include "job/render_job.h"
#include "media/destination.h"

namespace plume {

/// Which frames are drawn, and where each goes.
struct RenderPlan {
    struct Delivery {
        Destination destination;
        FrameRange frames;
    };

    FrameRange frames;
    std::vector<Delivery> deliveries;  ///< Only those that write files.
};

/// Throws InputError for all that can be known to be wrong before a frame is drawn. Changes nothing on disk.
RenderPlan plan_render(const RenderJob& job, const Clip& clip, int64_t frame_count);

}  // namespace plume
