#pragma once

#include "raster/cpu_gbuffer.h"
#include "render/cpu/visibility_buffer.h"
#include "render/world/blur_span.h"

namespace plume {

/// Lights the G-buffer of the posed `scene`, and gives it motion blur and depth of field in place, as `WorldBlur` does
/// in GL. Its `albedo` and `normal` must have room for `max_lanes` more pixels.
void blur_world(const WorldScene& scene, const WorldFrame& frame, VisibilityBuffer& visibility, CpuGBuffer& gbuffer,
                LargeArray<float>& scratch);

/// X and Y are the motion of each pixel.
std::vector<glm::vec4> world_motion_vectors(const WorldScene& scene, const BlurSpan& span, VisibilityBuffer& visibility,
                                            const CpuGBuffer& sharp);

}  // namespace plume
