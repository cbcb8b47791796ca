#pragma once

#include "render/cpu/visibility_buffer.h"
#include "render/world/blur_span.h"

namespace plume {

/// How far a pixel's surface moves across the image, in pixels, and its depth.
struct PropMotion {
    glm::ivec2 pixel;
    glm::vec2 motion;
    float depth;
};

/// Rasterizes the opaque props that move during `span`. `consume` is called from many threads, with the pixels of one
/// tile that any of them touches.
void find_prop_motion(const WorldScene& scene, const BlurSpan& span, VisibilityBuffer& visibility,
                      const std::function<void(std::span<const PropMotion>)>& consume);

}  // namespace plume
