#pragma once

#include <climits>
#include "gl/draw.h"
#include "render/world/world_geometry.h"

namespace plume {

/// Shadow maps from many sample points of three area lights: the sun, the sky and each hearth. Each sample of the world
/// uses its own few, so their mean is a soft shadow.
class ShadowMaps {
public:
    /// Any more cast no shadows: each takes at least six layers of one array texture, and drivers offer 2,048.
    static constexpr size_t max_hearths = 340;

    /// `casters` encloses everything that ever casts a shadow. The maps cover only the part of it within `visible`.
    /// It changes the geometry's levels of detail.
    ShadowMaps(WorldGeometry& geometry, const Bounds& casters, const Bounds& visible, const Lights& lights,
               int sample_count);

    /// Redraws the moving casters, in their current poses, over a copy of the static ones.
    /// A hearth that has moved has all of its maps redrawn.
    void update(const WorldGeometry& geometry, const std::vector<Hearth>& hearths);

    /// The uniforms of shaders/shadows.glsl. `samples` has the sample index for each pixel of a 2 × 2 quad.
    gl::Uniforms uniforms(const glm::ivec4& samples) const;

    /// The least error of detail, in metres, with which any map draws a caster that has these bounds.
    double finest_caster_error(const Sphere& bounds) const;

private:
    /// The maps of one light: an array texture with a layer for each matrix.
    struct MapArray {
        MapArray(int resolution, std::vector<glm::mat4> views);

        std::vector<glm::mat4> to_clip;
        gl::Texture maps;
        std::optional<gl::Texture> static_maps;  ///< The static casters alone. Only kept if other casters move.
    };

    double caster_error(const MapArray& array, const Sphere& bounds) const;
    static void draw_static_casters(const WorldGeometry& geometry, const MapArray& array, int first_layer = 0,
                                    int end_layer = INT_MAX);
    void upload_hearths();
    static void draw_casters(const WorldGeometry& geometry, bool moving, const gl::Framebuffer& target,
                             const glm::mat4& to_clip);

    Bounds casters_;
    Bounds region_;
    std::vector<Hearth> hearths_;
    int points_per_hearth_;
    std::vector<glm::vec4> sky_directions_;
    std::vector<glm::vec4> hearth_points_;
    MapArray sun_, sky_, hearth_;
    gl::Texture hearth_table_;  ///< As shaders/shadows.glsl describes it.
};

}  // namespace plume
