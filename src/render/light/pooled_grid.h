#pragma once

#include "core/simd/column.h"
#include "gl/texel_pool.h"
#include "splat/light/light_grid.h"

namespace plume {

/// A `ScalarVolume` in a pool of single words, as `Grid` in shaders/light_grid.glsl.
struct PooledGrid {
    glm::vec4 placement;  ///< Its first point, and 1 / its cell size.
    /// Its points along each axis, and its first word over `max_lanes`, by which every grid's size divides. A float
    /// holds that exactly.
    glm::vec4 extent;

    PooledGrid(const LightGrid& grid, int first_word)
        : placement(grid.origin(), 1 / grid.cell_size), extent(grid.count, first_word / int{max_lanes}) {}

    int first_word() const { return static_cast<int>(extent.w) * int{max_lanes}; }

    /// For a copy that lies `words` further on.
    PooledGrid moved_by(int words) const {
        PooledGrid moved = *this;
        moved.extent.w += static_cast<float>(words) / max_lanes;
        return moved;
    }

    static PooledGrid reserve(const LightGrid& grid, gl::TexelPool& pool) {
        return {grid, pool.reserve(grid.point_count())};
    }

    static PooledGrid add(const GridVolume& volume, gl::TexelPool& pool) {
        return {volume.grid, pool.add(std::span(volume.values, volume.grid.point_count()))};
    }
};

/// `VolumeShadows` on the device. They fill their pool.
struct PooledVolumeShadows {
    const gl::TexelPool* pool = nullptr;  ///< Null if there is no volume.
    std::vector<PooledGrid> densities, sun;
};

/// A `SmokeShadow` on the device.
struct PooledShadow {
    const gl::Texture* words;
    std::vector<PooledGrid> grids;
    glm::vec3 to_sun;
    double multiple_scattering;
};

}  // namespace plume
