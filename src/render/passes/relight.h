#pragma once

#include "render/passes/world_pass.h"
#include "render/shaders.h"
#include "splat/splat_maker.h"

namespace plume {

/// The inputs of shaders/compose.glsl, by which a frame's fire lights the world and its smoke shades it.
class Relight {
public:
    /// `layers` is null in an empty world.
    Relight(const World& world, const WorldLayers* layers, const SplatMaker& maker);

    Switches switches() const;
    /// For what the maker last captured. They hold until the next call.
    gl::Uniforms uniforms();

private:
    gl::Uniforms fire_uniforms() const;
    gl::Uniforms smoke_uniforms();

    const WorldLayers* layers_;
    const SplatMaker& maker_;
    Vec3 background_;
    Lights lights_;
    bool casts_shadow_;
    std::optional<gl::Texture> smoke_depth_;
};

}  // namespace plume
