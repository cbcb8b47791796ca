#include "media/vdb/placed_grid.h"

#include <fmt/core.h>

#include <glm/gtc/matrix_transform.hpp>

#include "core/errors.h"
#include "core/memory.h"
#include "core/parallel.h"

namespace plume::vdb {
namespace {

constexpr double max_grid_side = 16384;
constexpr double max_table_entries = 1 << 25;

Vec3 lowest_brick(const Bounds& indices) {
    return glm::floor(indices.min / double{brick_side});
}

Vec3 bricks_across(const Bounds& indices) {
    return glm::floor(glm::ceil(indices.max) / double{brick_side}) - lowest_brick(indices) + 1.0;
}

/// Rounds away the error of two transforms that differ by whole voxels, so that such a copy is exact.
Vec3 snapped(const Vec3& voxel) {
    const Vec3 nearest = glm::round(voxel);
    return glm::mix(voxel, nearest, glm::lessThan(glm::abs(voxel - nearest), Vec3(1e-4)));
}

/// The first and the last brick of `target` that interpolation carries a source brick into.
std::array<glm::ivec3, 2> bricks_reached(const glm::ivec3& coord, const glm::dmat4& matrix, const SparseGrid& target) {
    constexpr double reach = 1 - 1e-3;
    const Vec3 low(coord * brick_side);
    const Bounds box = transformed_bounds({low - reach, low + (brick_side - 1 + reach)}, matrix);
    const Vec3 last(target.resolution() - 1);
    return {glm::ivec3(glm::clamp(glm::ceil(box.min), Vec3(0.0), last)) / brick_side,
            glm::ivec3(glm::clamp(glm::floor(box.max), Vec3(0.0), last)) / brick_side};
}

/// Which bricks of `target` the source reaches, by index.
std::vector<uint8_t> mark_reached(const SparseGrid& source, const glm::dmat4& matrix, SparseGrid& target,
                                  bool may_add_bricks) {
    std::vector<uint8_t> is_reached(target.brick_count());
    for (size_t index = 0; index < source.brick_count(); ++index) {
        const auto [first, last] = bricks_reached(source.brick_coord(index), matrix, target);
        for (glm::ivec3 coord = first; coord.z <= last.z; ++coord.z) {
            for (coord.y = first.y; coord.y <= last.y; ++coord.y) {
                for (coord.x = first.x; coord.x <= last.x; ++coord.x) {
                    const int32_t found = may_add_bricks ? target.find_or_add(coord) : target.find(coord);
                    is_reached.resize(target.brick_count());
                    if (found != SparseGrid::no_brick) is_reached[found] = 1;
                }
            }
        }
    }
    return is_reached;
}

}  // namespace

bool fits_one_grid(const Bounds& indices) {
    const Vec3 bricks = bricks_across(indices);
    return max_component(bricks) * brick_side <= max_grid_side && bricks.x * bricks.y * bricks.z <= max_table_entries;
}

PlacedGrid make_placed_grid(const Bounds& indices, const glm::dmat4& transform, int channels) {
    if (indices.empty()) return {SparseGrid(glm::ivec3(brick_side), channels), transform};
    const Vec3 origin = lowest_brick(indices) * double{brick_side};
    const Vec3 bricks = bricks_across(indices);
    if (!fits_one_grid(indices)) {
        const Vec3 size = indices.size() + 1.0;
        throw InputError(
            fmt::format("its voxels are spread over {:.0f} x {:.0f} x {:.0f}, and the limits are {} along a side and "
                        "{:.2g} in all; "
                        "crop it, or use larger voxels",
                        size.x, size.y, size.z, max_grid_side, max_table_entries * brick_voxels));
    }
    return {SparseGrid(glm::ivec3(bricks) * brick_side, channels), glm::translate(transform, origin),
            glm::clamp(origin, Vec3(INT32_MIN), Vec3(INT32_MAX))};
}

Bounds transformed_bounds(const Bounds& box, const glm::dmat4& matrix) {
    Bounds image;
    for (int corner = 0; corner < 8 && !box.empty(); ++corner) {
        const glm::bvec3 is_high(corner & 1, corner & 2, corner & 4);
        image.grow(Vec3(matrix * glm::dvec4(glm::mix(box.min, box.max, is_high), 1)));
    }
    return image;
}

void require_brick_memory(double bricks, int channels) {
    const double needed = bricks * channels * sizeof(Brick);
    if (const double available = available_memory(); needed > available) {
        throw InputError(fmt::format("its {:.3g} voxels need {} of memory, and {} is available; use larger voxels",
                                     bricks * brick_voxels, format_bytes(needed), format_bytes(available)));
    }
}

void add_resampled(const SparseGrid& source, const glm::dmat4& source_to_world, PlacedGrid& target, int first_channel,
                   bool may_add_bricks) {
    SparseGrid& grid = target.grid;
    const glm::dmat4 to_target = glm::inverse(target.to_world) * source_to_world;
    const glm::dmat4 to_source = glm::inverse(to_target);
    if (may_add_bricks)
        require_brick_memory(source.brick_count() * std::abs(glm::determinant(to_target)), grid.channels());
    const std::vector<uint8_t> is_reached = mark_reached(source, to_target, grid, may_add_bricks);
    parallel_for(grid.brick_count(), [&](size_t index) {
        for (int offset = 0; offset < brick_voxels && is_reached[index] != 0; ++offset) {
            const glm::ivec3 voxel = grid.brick_coord(index) * brick_side + Brick::voxel_at(offset);
            const Vec3 position = snapped(to_source * glm::dvec4(voxel, 1));
            for (int channel = 0; channel < source.channels(); ++channel)
                grid.brick(index, first_channel + channel)[offset] += source.sample(position, channel);
        }
    });
}

}  // namespace plume::vdb
