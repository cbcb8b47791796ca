#pragma once

#include "gl/texel_pool.h"
#include "splat/light/shadow_map.h"

namespace plume {

/// The `ShadowMap`s of solids on the device, as shaders/solid_shadows.glsl reads them. They are added anew in each
/// frame, but sent only when they have changed.
class PooledShadowMaps {
public:
    void clear();
    /// Appends the map's record to `records`. It must last until `send`.
    void add(const ShadowMap& map, std::vector<glm::vec4>& records);
    /// Unless `solids_move`, a map that is where it was is taken to be the same.
    void send(bool solids_move);

    const gl::Texture* texture() const { return pool_.texture(); }

private:
    gl::TexelPool pool_{gl::Format::r32ui};
    std::vector<glm::vec4> squares_;  ///< The centre and the width of each map.
    std::optional<std::vector<glm::vec4>> sent_squares_;
};

}  // namespace plume
