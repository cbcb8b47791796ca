#pragma once

#include "core/large_array.h"
#include "raster/mesh/mesh_rasterizer.h"
#include "stage/lights.h"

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

/// Covers the particles that are near the view. Empty if there are none, or the sun is off.
std::optional<MeshShadowFit> fit_mesh_shadow(std::span<const MeshInstance> instances, const View& view, const Sun& sun);

/// Draws that map on the CPU: each texel's nearness, in rows of `MeshRasterizer::stride_of` its size.
void draw_mesh_shadow(std::span<const MeshInstance> instances, const MeshShadowFit& fit, LargeArray<float>& nearness);

}  // namespace plume
