#pragma once

#include "gl/draw.h"
#include "render/geometry.h"

namespace plume {

/// Shadow maps from many sample points of three area lights: the sun, the sky and the hearth. Each sample of the world
/// uses its own few, so their mean is a soft shadow.
class ShadowMaps {
public:
    /// `casters` encloses everything that ever casts a shadow. The maps cover only the part of it within `visible`.
    ShadowMaps(const Geometry& geometry, const Bounds& solids, const Bounds& seen, const Lights& lights,
               int sample_count);

    /// Redraws the moving casters, in their current poses, over a copy of the static ones.
    void follow(const Geometry& geometry) const;

    /// The uniforms of shaders/shadows.glsl. `samples` has the sample index for each pixel of a 2 × 2 quad.
    gl::Uniforms uniforms(const glm::ivec4& samples) const;

private:
    /// The maps of one light: an array texture with a layer for each matrix.
    struct Stack {
        Stack(int side, std::vector<glm::mat4> views);

        std::vector<glm::mat4> to_clip;
        gl::Texture maps;
        std::optional<gl::Texture> of_still_solids;  ///< The static casters alone. Only kept if other casters move.
    };

    void draw_casters(const Geometry& geometry, bool moving, const gl::Target& target, const glm::mat4& to_clip) const;

    Bounds solids_;
    Bounds region_;
    std::vector<glm::vec4> sky_directions_;
    std::vector<glm::vec4> sparks_;
    gl::Program program_;
    Stack sun_, sky_, hearth_;
};

}  // namespace plume
