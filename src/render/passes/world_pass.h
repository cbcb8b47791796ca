#pragma once

#include "render/geometry.h"
#include "render/passes/shadow_maps.h"
#include "render/staging.h"

namespace plume {

/// The world as one view sees it, split so that a frame can light it with its own fire and shade it with its own
/// smoke. shaders/resolve.frag fills them.
struct WorldLayers {
    explicit WorldLayers(Size size);

    gl::Texture steady, sunlit, albedo, normal;
    gl::Texture depths, glass;  ///< What stands in the way of splats.
};

/// Draws the sky, the ground and the props. It sums samples that each see the pixel and the lights from another point,
/// which smooths edges and softens shadows at once. That is slow, so a still camera has it done only once.
class WorldPass {
public:
    /// `solids` are those of `solid_facets`.
    WorldPass(const Staging& staging, const Facets& solids, int sample_count);

    void draw(const View& view, const WorldLayers& layers) const;

private:
    struct SolidSums;
    struct GlassSums;
    gl::Program solid_program(const World& world, bool is_ground) const;
    void add_solids(const View& view, const gl::Uniforms& uniforms, const SolidSums& sums) const;
    void add_glass(const gl::Uniforms& uniforms, const GlassSums& all, const GlassSums& front) const;

    int sample_count_;
    double ground_height_ = 0;
    Geometry geometry_;
    gl::Mesh screen_ = gl::Mesh::screen();
    std::optional<ShadowMaps> shadows_;
    std::optional<gl::Texture> sky_picture_, ground_picture_;
    gl::Uniforms settings_;
    gl::Program depth_, sky_, ground_, solid_, glass_, resolve_;
};

}  // namespace plume
