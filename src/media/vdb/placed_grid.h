#pragma once

/// Brings grids with different transforms onto one grid, as a `Volume` and a VDB importer both need.

#include <glm/mat4x4.hpp>

#include "geometry/volume/sparse_grid.h"

namespace plume::vdb {

/// A sparse grid and its place.
struct PlacedGrid {
    SparseGrid grid;
    glm::dmat4 to_world{1.0};
    glm::ivec3 origin{0};  ///< The index that its voxel (0, 0, 0) has in a file; a multiple of `brick_side`.
};

/// Whether voxels with these indices are close enough together for a table of bricks, however few are filled.
bool fits_one_grid(const Bounds& indices);

/// An empty grid for the voxels whose indices lie in `indices`. `transform` maps indices to world space.
/// Throws InputError with only the cause if they are too far apart.
PlacedGrid make_placed_grid(const Bounds& indices, const glm::dmat4& transform, int channels);

/// The box round the image of a box.
Bounds transformed_bounds(const Bounds& box, const glm::dmat4& matrix);

/// Throws InputError with only the cause if that many bricks do not fit in memory.
void require_brick_memory(double bricks, int channels);

/// Adds each channel of `source`, interpolated, to those of `target` from `first_channel` on. Without
/// `may_add_bricks` it fills only the bricks that `target` has.
void add_resampled(const SparseGrid& source, const glm::dmat4& source_to_world, PlacedGrid& target, int first_channel,
                   bool may_add_bricks = true);

}  // namespace plume::vdb
