#include "splat/light/density_grid.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <span>

#include "core/memory.h"
#include "core/parallel.h"

#define HWY_TARGET_INCLUDE "splat/light/density_grid.cpp"
#include "splat/light/grid_sampling-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

constexpr float fixed_one = 0x1p22F;
/// An optical depth of 256 in one cell. Sums saturate here, well short of overflow.
constexpr uint32_t fixed_max = 1U << 30;

/// Distributes `optical_depth` trilinearly over the eight grid points around each of the first `count` positions.
HWY_INLINE void deposit(const LightGrid& grid, const Floats3& position, Floats optical_depth, size_t count,
                        uint32_t* sums) {
    const GridCells cells = cells_at(grid, position);
    const Floats fixed =
        hn::IfThenElseZero(cells.inside, hn::Min(optical_depth * broadcast(fixed_one), broadcast(fixed_max)));
    HWY_ALIGN int32_t indices[lanes];
    HWY_ALIGN int32_t pairs[4][2 * lanes];
    hn::Store(cells.index, int_tag, indices);
    for (int edge = 0; edge < 4; ++edge) {
        const Floats on_edge = fixed * (edge / 2 != 0 ? cells.fraction.y : broadcast(1) - cells.fraction.y) *
                               (edge % 2 != 0 ? cells.fraction.z : broadcast(1) - cells.fraction.z);
        const Floats on_right = on_edge * cells.fraction.x;
        // Rounded up, so that every grid point that a particle will read is nonzero and gets lit.
        hn::StoreInterleaved2(hn::ConvertTo(int_tag, on_edge - on_right) + broadcast_int(1),
                              hn::ConvertTo(int_tag, on_right) + broadcast_int(1), int_tag, pairs[edge]);
    }
    const glm::ivec3 strides = grid.strides();
    const hn::CappedTag<uint32_t, 2> tag;
    for (size_t lane = 0; lane < count; ++lane) {
#pragma GCC unroll 4
        for (int edge = 0; edge < 4; ++edge) {
            uint32_t* pair = sums + indices[lane] + edge / 2 * strides.y + edge % 2 * strides.z;
            const auto* weights = reinterpret_cast<const uint32_t*>(pairs[edge] + 2 * lane);
            for (size_t at = 0; at < 2; at += hn::Lanes(tag)) {
                const auto sum = hn::LoadU(tag, pair + at) + hn::LoadU(tag, weights + at);
                hn::StoreU(hn::Min(sum, hn::Set(tag, fixed_max)), tag, pair + at);
            }
        }
    }
}

/// Spreads a particle much wider than a cell over a ball, sampled by Roberts's R3 low-discrepancy sequence.
HWY_INLINE void deposit_wide(const LightGrid& grid, const glm::vec3& center, float size, float optical_depth,
                             uint32_t* sums) {
    const float cells_across = size / static_cast<float>(grid.cell_size);
    const auto sample_count = static_cast<size_t>(std::min(cells_across * cells_across, 512.F));
    for (size_t first = 0; first < sample_count; first += lanes) {
        const Floats index = hn::Iota(float_tag, static_cast<float>(first));
        const auto sequence = [index](float step)
                                  HWY_ATTR { return index * broadcast(step) - hn::Floor(index * broadcast(step)); };
        const Floats height = sequence(0.8191725F) * broadcast(2) - broadcast(1);
        const Floats turn = sequence(0.6710436F);
        const Floats ring = hn::Sqrt(broadcast(1) - height * height);
        const Floats3 direction{ring * cos_turns(turn), height, ring * sin_turns(turn)};
        deposit(grid, broadcast3(center) + direction * (hn::Sqrt(sequence(0.5497005F)) * broadcast(0.45F * size)),
                broadcast(optical_depth / static_cast<float>(sample_count)), std::min(lanes, sample_count - first),
                sums);
    }
}

void deposit_samples(const LightGrid& shared_grid, const DensityGrid::DensitySamples& samples, uint32_t* sums) {
    const LightGrid grid = shared_grid;
    const auto inverse_cell_area = static_cast<float>(1 / (grid.cell_size * grid.cell_size));
    const auto wide_threshold = static_cast<float>(3 * grid.cell_size);
    const auto& [x, y, z] = samples.position;
    for (size_t row = 0; row < samples.count; row += lanes) {
        const size_t count = std::min(lanes, samples.count - row);
        const Floats size = hn::LoadU(float_tag, samples.size + row);
        const Floats optical_depth =
            size * size * hn::LoadU(float_tag, samples.coverage + row) * broadcast(inverse_cell_area);
        const Mask is_wide = size > broadcast(wide_threshold);
        deposit(grid, {hn::LoadU(float_tag, x + row), hn::LoadU(float_tag, y + row), hn::LoadU(float_tag, z + row)},
                hn::IfThenZeroElse(is_wide, optical_depth), count, sums);
        if (hn::AllFalse(float_tag, is_wide)) continue;
        for (size_t at = row; at < row + count; ++at) {
            const float width = samples.size[at];
            if (width <= wide_threshold) continue;
            deposit_wide(grid, {x[at], y[at], z[at]}, width, width * width * samples.coverage[at] * inverse_cell_area,
                         sums);
        }
    }
}

/// Sums the shards into floats, and clears them for the next frame.
void merge_shards(std::span<std::vector<uint32_t>> shards, size_t begin, size_t end, float* optical_depths) {
    for (size_t index = begin; index < end; index += lanes) {
        Uints sum = broadcast_uint(0);
        for (std::vector<uint32_t>& shard : shards) {
            sum = hn::Min(sum + hn::LoadU(uint_tag, &shard[index]), broadcast_uint(fixed_max));
            hn::StoreU(broadcast_uint(0), uint_tag, &shard[index]);
        }
        hn::StoreU(hn::ConvertTo(float_tag, hn::BitCast(int_tag, sum)) * broadcast(1 / fixed_one), float_tag,
                   optical_depths + index);
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(deposit_samples);
HWY_EXPORT(merge_shards);

void DensityGrid::begin(size_t chunks, size_t rows) {
    chunks_.assign(chunks, {});
    for (std::vector<float>& column : columns_) column.resize(rows + max_lanes);
}

void DensityGrid::add(size_t chunk, size_t first_row, const Column3& positions, size_t count, const Column& size,
                      const Column& coverage) {
    if (count == 0) return;
    const std::array<const Column*, 5> sources{positions.data(), &positions[1], &positions[2], &size, &coverage};
    for (size_t index = 0; index < sources.size(); ++index) {
        float* rows = columns_[index].data() + first_row;
        if (sources[index]->is_uniform()) {
            std::fill_n(rows, count, (*sources[index])[0]);
        } else {
            std::copy_n(sources[index]->rows.data(), count, rows);
        }
    }
    chunks_[chunk] = {first_row, count, {}, value_range(size, count).high};
    for (int axis = 0; axis < 3; ++axis) {
        const ValueRange extent = value_range(positions[axis], count);
        chunks_[chunk].bounds.min[axis] = extent.low;
        chunks_[chunk].bounds.max[axis] = extent.high;
    }
}

bool DensityGrid::finish(const Bounds& window, double cell_size) {
    Bounds bounds;
    double max_size = 0;
    for (const Chunk& chunk : chunks_) {
        bounds.grow(chunk.bounds);
        max_size = std::max(max_size, chunk.max_size);
    }
    if (bounds.empty()) return false;
    bounds = bounds.padded(max_size > 3 * cell_size ? max_size / 2 : 0);
    grid_ = LightGrid::around(
        {glm::clamp(bounds.min, window.min, window.max), glm::clamp(bounds.max, window.min, window.max)}, cell_size);

    // Covers the shards and all the light volumes that share this grid.
    constexpr size_t bytes_per_point = 64;
    if (grid_.point_count() > optical_depths_.size())
        require_memory((grid_.point_count() - optical_depths_.size()) * bytes_per_point);
    constexpr int max_shards = 6;
    shards_.resize(std::min(thread_count(), max_shards));
    std::atomic<size_t> next = 0;
    parallel_for(shards_.size(), [&](size_t shard) {
        if (shards_[shard].size() < grid_.point_count()) shards_[shard].resize(grid_.point_count());
        for (size_t index = next++; index < chunks_.size(); index = next++) {
            const auto rows = [&](size_t column) { return columns_[column].data() + chunks_[index].first_row; };
            const DensitySamples samples{{rows(0), rows(1), rows(2)}, rows(3), rows(4), chunks_[index].count};
            HWY_DYNAMIC_DISPATCH(deposit_samples)(grid_, samples, shards_[shard].data());
        }
    });
    optical_depths_.resize(grid_.point_count());
    const auto slice = static_cast<size_t>(grid_.strides().y);
    parallel_for(grid_.count.y, [&](size_t y) {
        HWY_DYNAMIC_DISPATCH(merge_shards)(shards_, y * slice, (y + 1) * slice, optical_depths_.data());
    });
    return true;
}

}  // namespace plume
#endif
