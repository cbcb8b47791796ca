#include "sim/emit/flame_sampler.h"

#include <algorithm>
#include <tuple>

#include "core/parallel.h"

namespace plume {
namespace {

/// Weights are integers, so their sums are exact. A flame below 1/64, which hardly glows, rounds to none.
uint32_t weight_of(float flame) {
    return static_cast<uint32_t>(static_cast<int32_t>(std::max(flame, 0.0F) * 64));
}

}  // namespace

void FlameSampler::update() {
    bricks_.resize(gas_.has_fire() ? gas_.brick_count() : 0);
    parallel_for(bricks_.size(), [&](size_t index) {
        uint32_t weight = 0;
        for (const float flame : gas_.brick(index, VolumeChannel::flame)) weight += weight_of(flame);
        bricks_[index] = {index, weight};
    });
    std::erase_if(bricks_, [](const BurningBrick& brick) { return brick.cumulative_weight == 0; });
    // By coordinate, so that the order in which the grid happens to store them does not matter.
    std::ranges::sort(bricks_, {}, [&](const BurningBrick& brick) {
        const glm::ivec3& coord = gas_.brick_coord(brick.index);
        return std::tuple(coord.z, coord.y, coord.x);
    });
    uint64_t sum = 0;
    for (BurningBrick& brick : bricks_) brick.cumulative_weight = sum += brick.cumulative_weight;
}

void FlameSampler::sample(const Rng& rng, Column3& positions, Column3& cell_centers) const {
    Column picks;
    Column3 jitter;
    (rng / "voxel").uniform(picks);
    for (int axis = 0; axis < 3; ++axis) (rng / axis).uniform(jitter[axis]);
    const auto total = static_cast<double>(bricks_.back().cumulative_weight);
    for (size_t row = 0; row < rng.count; ++row) {
        const auto pick = static_cast<uint64_t>(std::min(picks[row] * total, total - 1));
        const BurningBrick& brick = *std::ranges::upper_bound(bricks_, pick, {}, &BurningBrick::cumulative_weight);
        const Brick& flame = gas_.brick(brick.index, VolumeChannel::flame);
        int offset = brick_voxels;
        for (uint64_t weight = brick.cumulative_weight; weight > pick;) weight -= weight_of(flame[--offset]);
        const glm::ivec3 voxel = gas_.brick_coord(brick.index) * brick_side + Brick::voxel_at(offset);
        positions.set(row, gas_.to_world(Vec3(voxel) + jitter.at(row) - 0.5));
        const glm::ivec3 cell_corner = voxel / gas_.subdivide * gas_.subdivide;
        cell_centers.set(row, gas_.to_world(Vec3(cell_corner) + 0.5 * (gas_.subdivide - 1)));
    }
}

}  // namespace plume
