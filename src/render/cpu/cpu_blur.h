#pragma once

#include "raster/cpu_gbuffer.h"
#include "render/cpu/visibility_buffer.h"
#include "render/world/blur_span.h"

namespace plume {

/// Lights the G-buffer of the posed `scene`, and gives it motion blur and depth of field in place, as `WorldBlur` does
/// in GL.
void blur_world(const WorldScene& scene, const WorldFrame& frame, VisibilityBuffer& visibility, CpuGBuffer& gbuffer);

/// X and Y are the motion of each pixel.
ScratchArray<glm::vec4> world_motion_vectors(const WorldScene& scene, const BlurSpan& span,
                                             VisibilityBuffer& visibility, const CpuGBuffer& sharp);

}  // namespace plume
