#include "raster/volume/packed_volume.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>
#include <utility>

#include "core/parallel.h"

#define HWY_TARGET_INCLUDE "raster/volume/packed_volume.cpp"
#include "raster/half_float-inl.h"

#ifndef PLUME_RASTER_VOLUME_PACKED_VOLUME_TYPES
#define PLUME_RASTER_VOLUME_PACKED_VOLUME_TYPES
namespace plume {

/// One of the four values of a packed voxel: a source channel times `scale`, or 0 unless the channel exceeds `floor`.
struct PackedChannel {
    const SparseGrid* grid = nullptr;  ///< Null for zeros.
    int channel = 0;
    float scale = 1;
    float floor = 0;
    bool extends = false;  ///< A missing brick takes the nearest stored value, not 0.
};

/// The source bricks under a packed one. Bits 0, 1 and 2 of an index select the lower neighbour in X, Y and Z.
using SourceBricks = std::array<int32_t, 8>;

}  // namespace plume
#endif

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

void mark_voxels_simd(const PackedChannel& channel, size_t brick, BrickMask& mask) {
    const float* values = channel.grid->brick(brick, channel.channel).data();
    for (size_t z = 0; z < mask.size(); ++z) {
        uint64_t bits = 0;
        for (size_t first = 0; first < 64; first += lanes) {
            const Mask is_set = hn::Load(float_tag, values + 64 * z + first) > broadcast(channel.floor);
            bits |= uint64_t{mask_bits(is_set)} << first;
        }
        mask[z] |= bits;
    }
}

/// Copies the part of a packed brick that lies in source brick `part`, from source brick `from`, which differs from it
/// where a value is extended.
template <int part>
HWY_INLINE void copy_part(const PackedChannel& channel, const SourceBricks& sources, float* values) {
    static constexpr Brick zeros{};
    int from = part;
    for (const int flip : {1, 2, 4, 3, 5, 6, 7}) {
        if (!channel.extends || sources[from] != SparseGrid::no_brick) break;
        from = part ^ flip;
    }
    const Brick& brick = sources[from] < 0 ? zeros : channel.grid->brick(sources[from], channel.channel);
    const auto source_of = [from](int axis, int coord) {
        return (from & axis) != 0 ? brick_side - 1 : std::max(coord - 1, 0);
    };
    constexpr auto begin = [](int axis) { return (part & axis) != 0 ? 0 : 1; };
    constexpr auto end = [](int axis) { return (part & axis) != 0 ? 1 : packed_brick_side; };
    for (int z = begin(4); z < end(4); ++z) {
        for (int y = begin(2); y < end(2); ++y) {
            const float* row = &brick[Brick::offset_of({0, source_of(2, y), source_of(4, z)})];
            float* target = values + (z * packed_brick_side + y) * packed_brick_side;
            if ((part & 1) != 0) {
                target[0] = row[source_of(1, 0)];
            } else if ((from & 1) != 0) {
                std::fill_n(target + 1, brick_side, row[brick_side - 1]);
            } else {
                std::memcpy(target + 1, row, brick_side * sizeof(float));
            }
        }
    }
}

template <int... parts>
HWY_INLINE void copy_parts(const PackedChannel& channel, const SourceBricks& sources, float* values,
                           std::integer_sequence<int, parts...> /*parts*/) {
    (copy_part<parts>(channel, sources, values), ...);
}

void pack_brick_simd(const std::array<PackedChannel, 4>& channels, const SourceBricks& sources, PackedBrick& brick) {
    constexpr size_t padded_count = std::tuple_size_v<decltype(brick.voxels)>;
    HWY_ALIGN float values[4][padded_count];
    for (size_t index = 0; index < channels.size(); ++index) {
        if (channels[index].grid == nullptr) continue;
        copy_parts(channels[index], sources, values[index], std::make_integer_sequence<int, 8>());
        std::fill(values[index] + PackedBrick::voxel_count, values[index] + padded_count, 0.F);
    }
    for (size_t first = 0; first < padded_count; first += lanes) {
        const auto halves = [&](size_t index) HWY_ATTR {
            const PackedChannel& channel = channels[index];
            if (channel.grid == nullptr) return hn::Zero(half_tag);
            const Floats value = hn::Load(float_tag, values[index] + first);
            return to_half(hn::IfThenElseZero(value > broadcast(channel.floor), value * broadcast(channel.scale)));
        };
        hn::StoreInterleaved4(halves(0), halves(1), halves(2), halves(3), half_tag, brick.voxels[first].data());
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {
namespace {

HWY_EXPORT(mark_voxels_simd);
HWY_EXPORT(pack_brick_simd);

glm::ivec3 corner_offset(int corner) {
    return {corner & 1, corner >> 1 & 1, corner >> 2};
}

SourceBricks find_sources(const SparseGrid& grid, const glm::ivec3& coord) {
    SourceBricks sources{};
    for (int corner = 0; corner < 8; ++corner) sources[corner] = grid.find(coord - corner_offset(corner));
    return sources;
}

/// The cells that have a marked voxel at a corner: a dilation by one voxel along each axis.
BrickMask touched_cells(const std::vector<BrickMask>& voxels, const SourceBricks& sources) {
    constexpr uint64_t first_column = 0x0101010101010101;
    const auto layer = [&](int corner, int z) { return sources[corner] < 0 ? 0 : voxels[sources[corner]][z]; };
    const auto along_x = [&](int corner, int z) {
        const uint64_t own = layer(corner, z);
        return own | (own << 1 & ~first_column) | (layer(corner + 1, z) >> 7 & first_column);
    };
    const auto along_y = [&](int corner, int z) {
        const uint64_t own = along_x(corner, z);
        return own | own << 8 | along_x(corner + 2, z) >> 56;
    };
    BrickMask cells{};
    uint64_t below = along_y(4, brick_side - 1);
    for (int z = 0; z < brick_side; ++z) {
        const uint64_t own = along_y(0, z);
        cells[z] = own | below;
        below = own;
    }
    return cells;
}

OccupiedBox box_round(const BrickMask& cells, const glm::ivec3& coord, bool is_fire) {
    glm::uvec3 used(0);  // a bit for each plane of cells
    for (int z = 0; z < brick_side; ++z) {
        for (int y = 0; y < brick_side; ++y) {
            const auto row = static_cast<uint8_t>(cells[z] >> brick_side * y);
            if (row != 0) used |= glm::uvec3(row, 1U << y, 1U << z);
        }
    }
    OccupiedBox box{coord * brick_side, coord * brick_side, is_fire};
    for (int axis = 0; axis < 3; ++axis) {
        box.low[axis] += std::countr_zero(used[axis]);
        box.high[axis] += static_cast<int>(std::bit_width(used[axis]));
    }
    return box;
}

/// The coordinates of the packed bricks that overlap a source brick. Uses `packed.table` as scratch space.
std::vector<glm::ivec3> find_candidates(const SparseGrid& grid, PackedVolume& packed) {
    packed.brick_resolution = grid.brick_resolution() + 1;
    packed.table.assign(packed.slot(packed.brick_resolution - 1) + 1, {});
    std::vector<glm::ivec3> candidates;
    for (size_t index = 0; index < grid.brick_count(); ++index) {
        for (int corner = 0; corner < 8; ++corner) {
            const glm::ivec3 coord = grid.brick_coord(index) + corner_offset(corner);
            if (std::exchange(packed.table[packed.slot(coord)].smoke, 0) != 0) candidates.push_back(coord);
        }
    }
    return candidates;
}

}  // namespace

void pack_volume(const LitVolume& source, double step, double exposure_scale, PackedVolume& packed) {
    const SparseGrid& grid = *source.volume.voxels;
    const auto depth_scale = static_cast<float>(step * source.volume.material.density_scale);
    const auto light = [&](int channel) {
        return PackedChannel{&source.scattered, channel, static_cast<float>(exposure_scale), 0, true};
    };
    const std::array<PackedChannel, 4> smoke{
        {{&grid, VolumeChannel::density, depth_scale, min_packed_depth / depth_scale}, light(0), light(1), light(2)}};

    const std::array<PackedChannel, 4> fire{{{&grid, VolumeChannel::temperature, 1, min_packed_temperature},
                                             {&grid, VolumeChannel::flame, 1, min_packed_flame}}};

    std::vector<BrickMask> smoke_voxels(grid.brick_count());
    std::vector<BrickMask> fire_voxels(grid.brick_count());
    parallel_for(grid.brick_count(), [&](size_t index) {
        const auto mark = HWY_DYNAMIC_DISPATCH(mark_voxels_simd);
        mark(smoke[0], index, smoke_voxels[index]);
        if (!source.volume.has_fire()) return;
        mark({&grid, VolumeChannel::temperature, 1, min_glow_temperature}, index, fire_voxels[index]);
        mark(fire[1], index, fire_voxels[index]);
    });

    struct Job {
        const std::array<PackedChannel, 4>* channels;
        SourceBricks sources;
        BrickMask cells;
    };
    const std::vector<glm::ivec3> candidates = find_candidates(grid, packed);
    std::vector<Job> possible_jobs(2 * candidates.size());
    std::vector<std::optional<OccupiedBox>> boxes(possible_jobs.size());
    parallel_for(candidates.size(), [&](size_t index) {
        const SourceBricks sources = find_sources(grid, candidates[index]);
        for (const bool is_fire : {false, true}) {
            const BrickMask cells = touched_cells(is_fire ? fire_voxels : smoke_voxels, sources);
            if (cells == BrickMask{}) continue;
            possible_jobs[2 * index + (is_fire ? 1 : 0)] = {is_fire ? &fire : &smoke, sources, cells};
            boxes[2 * index + (is_fire ? 1 : 0)] = box_round(cells, candidates[index], is_fire);
        }
    });
    std::vector<const Job*> jobs;
    packed.boxes.clear();
    const auto add = [&](size_t index) {
        if (!boxes[index]) return SparseGrid::no_brick;
        jobs.push_back(&possible_jobs[index]);
        packed.boxes.push_back(*boxes[index]);
        return static_cast<int32_t>(jobs.size() - 1);
    };
    for (size_t index = 0; index < candidates.size(); ++index)
        packed.table[packed.slot(candidates[index])] = {add(2 * index), add(2 * index + 1)};

    if (source.scattered.channels() == 0) return;
    resize_discarding(packed.bricks, jobs.size());
    parallel_for(jobs.size(), [&](size_t index) {
        packed.bricks[index].occupied = jobs[index]->cells;
        HWY_DYNAMIC_DISPATCH(pack_brick_simd)(*jobs[index]->channels, jobs[index]->sources, packed.bricks[index]);
    });
}

}  // namespace plume
#endif
