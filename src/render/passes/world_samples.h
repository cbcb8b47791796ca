#pragma once

#include <deque>

#include "gl/program.h"
#include "render/passes/world_layers.h"

namespace plume {

/// The render targets of shaders/solid.frag and shaders/glass.frag, which are then resolved into the G-buffer. When
/// supersampling, a pixel accumulates the sum of its samples; otherwise it stores each of them, packed.
class WorldSamples {
public:
    WorldSamples(Size size, const WorldRecipe& recipe);
    WorldSamples(const WorldSamples&) = delete;
    WorldSamples& operator=(const WorldSamples&) = delete;
    ~WorldSamples() = default;

    /// Leaves the depth buffer as it is.
    void clear() const;

    const WorldRecipe& recipe() const { return recipe_; }
    const gl::Target& depth_only() const { return depth_only_; }
    const gl::Target& solids() const { return *solids_; }
    /// Every layer of glass, and the nearest layer alone. They exist only if the config has glass.
    const gl::Target& all_panes() const { return *all_panes_; }
    const gl::Target& front_panes() const { return *front_panes_; }

    /// The uniforms of shaders/resolve.frag.
    const gl::Uniforms& uniforms() const { return uniforms_; }

private:
    WorldRecipe recipe_;
    gl::Texture depth_buffer_;
    std::deque<gl::Texture> colors_;
    gl::Target depth_only_;
    std::optional<gl::Target> solids_, all_panes_, front_panes_;
    gl::Uniforms uniforms_;
};

}  // namespace plume
