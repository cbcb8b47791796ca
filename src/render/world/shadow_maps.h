#pragma once

#include "render/world/shadow_map_array.h"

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
               ShadowMapFactory make_maps);

    /// Redraws the moving casters, in their current poses, over a copy of the static ones.
    /// A hearth that has moved has all of its maps redrawn.
    void update(const WorldGeometry& geometry, const std::vector<Hearth>& hearths);

    /// The uniforms of shaders/shadows.glsl: those that all samples of the world share, and those of one.
    gl::Uniforms uniforms() const;
    gl::Uniforms sample_uniforms(int sample) const;

    /// The least error of detail, in metres, with which any map draws a caster that has these bounds.
    double finest_caster_error(const Sphere& bounds) const;

private:
    struct MapArray {
        int resolution;
        std::vector<glm::mat4> to_clip;
        std::unique_ptr<ShadowMapArray> maps;
    };

    double caster_error(const MapArray& array, const Sphere& bounds) const;
    void upload_hearths();

    Bounds region_;
    std::vector<Hearth> hearths_;
    int points_per_hearth_;
    std::vector<glm::vec4> sky_directions_;
    std::vector<glm::vec4> hearth_points_;
    MapArray sun_, sky_, hearth_;
    gl::Texture hearth_table_;  ///< As shaders/hearths.glsl describes it.
    bool has_moving_casters_;
};

}  // namespace plume
