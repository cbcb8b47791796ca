#pragma once

#include "splat/splat_builder.h"
#include "stage/render_scene.h"

namespace plume {

/// The part of a render scene that the splats depend on.
FrameView make_frame_view(const RenderScene& scene);

}  // namespace plume
