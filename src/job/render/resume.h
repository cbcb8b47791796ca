#pragma once

#include "job/render/render_plan.h"

namespace plume {

/// Removes from the plan the frames that are intact on disk. Throws InputError if an output holds a frame of another
/// clip, in any shard, and warns of one from another renderer.
void skip_written(RenderPlan& plan, const ClipInfo& clip, const JobContext& context);

}  // namespace plume
