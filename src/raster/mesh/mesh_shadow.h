#pragma once

#include "raster/mesh/mesh_rasterizer.h"

namespace plume {

/// The sun's shadow map of the mesh particles, fitted to those that are near the view.
class MeshShadow {
public:
    void draw(std::span<const MeshInstance> instances, const View& view, const Vec3& to_sun);

    /// The fraction of the sun that they leave at a point, by percentage-closer filtering of 2 × 2 texels.
    float visibility(const glm::vec3& point) const;
    /// In metres.
    float texel_size() const { return texel_size_; }

private:
    Size size_;  ///< Empty if nothing casts a shadow.
    glm::vec3 origin_{0.0F};
    glm::mat3 to_map_{1.0F};  ///< To texels, and to nearness.
    float texel_size_ = 0;
    std::vector<float> nearness_;
};

}  // namespace plume
