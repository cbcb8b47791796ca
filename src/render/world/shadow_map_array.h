#pragma once

#include <memory>

#include "gl/draw.h"
#include "render/world/world_geometry.h"

namespace plume {

/// The 16-bit depth maps of one light, a layer for each of its matrices, as a back end draws and stores them.
class ShadowMapArray {
public:
    static constexpr gl::DepthBias bias{1, 2};

    ShadowMapArray() = default;
    ShadowMapArray(const ShadowMapArray&) = delete;
    ShadowMapArray& operator=(const ShadowMapArray&) = delete;
    virtual ~ShadowMapArray() = default;

    /// Redraws a layer for each matrix, from `first_layer` on. If any casters move, `draw_moving_casters` must follow.
    virtual void draw_static_casters(const WorldGeometry& geometry, std::span<const glm::mat4> to_clip,
                                     int first_layer) = 0;
    /// Draws them, in their current poses, over a copy of the static ones.
    virtual void draw_moving_casters(const WorldGeometry& geometry, std::span<const glm::mat4> to_clip) = 0;
    virtual gl::Uniform uniform(const char* name) const = 0;

protected:
    /// Such a light's casters are clamped to its depth range, not clipped.
    static bool is_directional(const glm::mat4& to_clip) { return glm::transpose(to_clip)[3] == glm::vec4(0, 0, 0, 1); }
};

using ShadowMapFactory = std::unique_ptr<ShadowMapArray> (*)(int resolution, size_t layers, bool has_moving_casters);

}  // namespace plume
