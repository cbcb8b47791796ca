#pragma once

#include "gl/draw.h"
#include "splat/lights.h"

namespace plume {

/// Depth maps of the solids from many points of the sun, the sky and the hearth: a few for each sample of the world.
class ShadowMaps {
public:
    /// `bounds` holds the solids. The maps are spent on the part of it that is `seen`.
    ShadowMaps(const gl::Mesh& solids, Bounds bounds, const Lights& lights, const Bounds& seen, int sample_count);

    /// Those of shaders/shadows.glsl.
    gl::Uniforms uniforms(int sample) const;

private:
    /// Parallel light from several directions.
    struct Beams {
        Beams(std::vector<glm::vec4> towards_light, int side, const Bounds& region, const Bounds& solids);

        std::vector<glm::vec4> directions;
        std::vector<glm::mat4> to_clip;
        float texel;  ///< In metres.
        gl::Texture maps;
    };

    Bounds region_;
    Beams sun_;
    Beams sky_;
    std::vector<glm::vec4> sparks_;
    gl::Texture hearth_maps_;
};

}  // namespace plume
