#pragma once

#include "raster/mesh/mesh_rasterizer.h"

namespace plume {

/// Where the sun's shadow map of the mesh particles lies.
struct MeshShadowFit {
    static constexpr int max_side = 2048;
    static constexpr float max_error_texels = 1;

    View light;  ///< With a pixel for each texel.
    glm::vec3 origin;
    glm::mat3 to_map;    ///< From `origin` to texels, and to metres towards the sun.
    double depth_range;  ///< The particles are within this many metres beyond `origin`.

    /// In metres.
    float texel_size() const { return static_cast<float>(1 / light.focal_length); }
};

/// Covers the particles that are near the view. Empty if there are none.
std::optional<MeshShadowFit> fit_mesh_shadow(std::span<const MeshInstance> instances, const View& view,
                                             const Vec3& to_sun);

/// That map, drawn on the CPU.
class MeshShadow {
public:
    void draw(std::span<const MeshInstance> instances, const View& view, const Vec3& to_sun);

    /// The fraction of the sun that they leave at a point, by percentage-closer filtering of 2 × 2 texels.
    float visibility(const glm::vec3& point) const;
    float texel_size() const { return fit_ ? fit_->texel_size() : 0; }

private:
    std::optional<MeshShadowFit> fit_;
    std::vector<float> nearness_;
};

}  // namespace plume
