#include "geometry/volume/sparse_grid.h"

#include <cassert>

#include "core/memory.h"
#include "core/parallel.h"

namespace plume {

SparseGrid::SparseGrid(const glm::ivec3& resolution, int channels)
    : resolution_(resolution),
      brick_resolution_((resolution + (brick_side - 1)) / brick_side),
      channels_(channels),
      table_(static_cast<size_t>(brick_resolution_.x) * brick_resolution_.y * brick_resolution_.z, no_brick) {}

SparseGrid::SparseGrid(const SparseGrid& other) : SparseGrid(other.with_same_bricks(other.channels_)) {
    parallel_for(bricks_.size(),
                 [&](size_t index) { std::copy_n(other.bricks_[index].channels, channels_, bricks_[index].channels); });
}

size_t SparseGrid::bytes() const {
    return table_.size() * sizeof(int32_t) + bricks_.size() * (sizeof(StoredBrick) + channels_ * sizeof(Brick));
}

int32_t SparseGrid::find_or_add(const glm::ivec3& coord) {
    const int32_t index = find(coord);
    return index != no_brick ? index : add(coord, std::vector<Brick>(channels_));
}

int32_t SparseGrid::add(const glm::ivec3& coord, std::vector<Brick> channels) {
    constexpr size_t bricks_between_checks = 8192;
    assert(contains_brick(coord) && find(coord) == no_brick && std::ssize(channels) == channels_);
    if ((bricks_.size() + 1) % bricks_between_checks == 0)
        require_memory(bricks_between_checks * channels_ * sizeof(Brick));
    bricks_.push_back({coord, channels.data(), std::move(channels)});
    return table_[slot(coord)] = static_cast<int32_t>(bricks_.size() - 1);
}

void SparseGrid::add_zeros(std::span<const glm::ivec3> coords) {
    assert(bricks_.empty());
    for (const glm::ivec3& coord : coords) {
        assert(contains_brick(coord));
        if (find(coord) != no_brick) continue;
        table_[slot(coord)] = static_cast<int32_t>(bricks_.size());
        bricks_.push_back({coord, nullptr});
    }
    resize_discarding(slab_, bricks_.size() * channels_);
    parallel_for(bricks_.size(), [&](size_t index) {
        bricks_[index].channels = slab_.data() + index * channels_;
        std::fill_n(bricks_[index].channels, channels_, Brick{});
    });
}

void SparseGrid::keep_bricks(std::span<const uint8_t> keep) {
    assert(keep.size() == bricks_.size());
    size_t kept = 0;
    for (size_t index = 0; index < bricks_.size(); ++index) {
        table_[slot(bricks_[index].coord)] = keep[index] != 0 ? static_cast<int32_t>(kept) : no_brick;
        if (keep[index] != 0) std::swap(bricks_[kept++], bricks_[index]);
    }
    bricks_.resize(kept);
}

SparseGrid SparseGrid::with_same_bricks(int channels) const {
    SparseGrid grid(resolution_, channels);
    std::vector<glm::ivec3> coords;
    for (const StoredBrick& stored : bricks_) coords.push_back(stored.coord);
    grid.add_zeros(coords);
    return grid;
}

float SparseGrid::sample(const Vec3& position, int channel) const {
    const Vec3 clamped = glm::clamp(position, Vec3(-2.0), Vec3(resolution_ + 1));
    const glm::ivec3 low(glm::floor(clamped));
    const glm::vec3 fraction(clamped - Vec3(low));
    const auto along_x = [&](int y, int z) {
        return glm::mix(at(low + glm::ivec3(0, y, z), channel), at(low + glm::ivec3(1, y, z), channel), fraction.x);
    };
    const auto along_y = [&](int z) { return glm::mix(along_x(0, z), along_x(1, z), fraction.y); };
    return glm::mix(along_y(0), along_y(1), fraction.z);
}

}  // namespace plume
