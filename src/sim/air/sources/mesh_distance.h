#pragma once

#include "core/simd/column.h"
#include "sim/air/sources/triangle_set.h"
#include "sim/emit/shapes/mesh.h"

namespace plume::air {

/// The unsigned distance to a mesh, precomputed in a narrow band, so that a lookup does not depend on the face count.
class MeshDistance {
public:
    /// Samples the distance every `spacing` metres, up to `band` metres from the surface.
    MeshDistance(const MeshShape& shape, double spacing, double band);

    const TriangleSet& surface() const { return surface_; }
    /// Gives `infinity` beyond the band.
    void evaluate(const Column3& points, size_t count, Column& distances) const;

private:
    /// A tile repeats the samples of its upper sides, so that interpolation never reads a neighbour.
    static constexpr int tile_side = 4;
    static constexpr int tile_samples = tile_side + 1;
    using Tile = std::array<float, size_t{tile_samples} * tile_samples * tile_samples>;

    void fill_tiles();
    float exact_distance(const Vec3& point) const;
    float interpolate(const glm::vec3& position) const;

    TriangleSet surface_;
    double spacing_;
    double band_;
    Vec3 origin_;
    glm::ivec3 tile_counts_{0};
    std::vector<int32_t> table_;  ///< Indices into `tiles_`, or -1. Empty if the mesh is too large to precompute.
    std::vector<Tile> tiles_;
};

}  // namespace plume::air
