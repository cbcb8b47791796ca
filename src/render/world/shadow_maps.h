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
    /// It changes the geometry's levels of detail. They are drawn in GL, and read back if `is_for_cpu`.
    ShadowMaps(WorldGeometry& geometry, const Bounds& casters, const Bounds& visible, const Lights& lights,
               bool is_for_cpu);

    /// Redraws the moving casters, in their current poses, over a copy of the static ones.
    /// A hearth that has moved has all of its maps redrawn.
    void update(const WorldGeometry& geometry, const std::vector<Hearth>& hearths);

    /// The uniforms of shaders/shadows.glsl: those that all samples of the world share, and those of one.
    gl::Uniforms uniforms() const;
    gl::Uniforms sample_uniforms(int sample) const;

    /// The least error of detail, in metres, with which any map draws a caster that has these bounds.
    double finest_caster_error(const Sphere& bounds) const;

private:
    /// The maps of one light: an array texture with a layer for each matrix.
    struct MapArray {
        int resolution;
        std::vector<glm::mat4> to_clip;
        std::optional<gl::Texture> maps;         ///< Dropped if only the CPU reads them, and nothing moves.
        std::optional<gl::Texture> static_maps;  ///< The static casters alone. Only kept if other casters move.
        std::unique_ptr<HostDepthArray> host_maps;
        std::vector<Rect> moving_areas;  ///< For each layer, where it differs from `static_maps`.

        gl::Uniform uniform(const char* name) const;
        /// Copies an area of each layer, from the first on, to `host_maps`.
        void read_back(int first_layer, std::span<const Rect> areas) const;
    };

    double caster_error(const MapArray& array, const Sphere& bounds) const;
    static void draw_static_casters(const WorldGeometry& geometry, MapArray& array, int first_layer, int end_layer);
    static void draw_moving_casters(const WorldGeometry& geometry, MapArray& array);
    void upload_hearths();

    Bounds region_;
    std::vector<Hearth> hearths_;
    int points_per_hearth_;
    std::vector<glm::vec4> sky_directions_;
    std::vector<glm::vec4> hearth_points_;
    MapArray sun_, sky_, hearth_;
    gl::Texture hearth_table_;  ///< As shaders/hearths.glsl describes it.
};

}  // namespace plume
