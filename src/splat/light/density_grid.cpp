#include "splat/light/density_grid.h"

#include <algorithm>
#include <bit>
#include <mutex>
#include <numeric>

#include "core/math/portable_math.h"
#include "core/memory.h"
#include "core/parallel.h"

#define HWY_TARGET_INCLUDE "splat/light/density_grid.cpp"
#include "core/simd/ordered_sum-inl.h"
#include "splat/light/grid_sampling-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

constexpr float fixed_one = DensityGrid::fixed_one;
constexpr uint32_t fixed_max = DensityGrid::fixed_max;

/// Distributes `optical_depth` trilinearly over the eight grid points around each position that is `active`.
HWY_INLINE void deposit(const LightGrid& grid, const Floats3& position, Floats optical_depth, Mask active,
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
    for (uint32_t bits = mask_bits(active); bits != 0; bits &= bits - 1) {
        const auto lane = static_cast<size_t>(std::countr_zero(bits));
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
        const Floats index = iota_floats(static_cast<float>(first));
        const auto sequence = [index](float step)
                                  HWY_ATTR { return index * broadcast(step) - hn::Floor(index * broadcast(step)); };
        const Floats height = sequence(0.8191725F) * broadcast(2) - broadcast(1);
        const Floats turn = sequence(0.6710436F);
        const Floats ring = hn::Sqrt(broadcast(1) - height * height);
        const Floats3 direction{ring * cos_turns(turn), height, ring * sin_turns(turn)};
        deposit(grid, broadcast3(center) + direction * (hn::Sqrt(sequence(0.5497005F)) * broadcast(0.45F * size)),
                broadcast(optical_depth / static_cast<float>(sample_count)), active_lanes(first, sample_count), sums);
    }
}

HWY_INLINE Floats3 positions_at(const DensityGrid::DensitySamples& samples, size_t row) {
    const auto& [x, y, z] = samples.position;
    return {hn::LoadU(float_tag, x + row), hn::LoadU(float_tag, y + row), hn::LoadU(float_tag, z + row)};
}

/// Deposits the samples' weights in `cascade`. Without `is_shared`, they all lie wholly in it.
void deposit_samples(const LightGrid& shared_grid, const CascadeLayout& layout, int cascade, bool is_shared,
                     const DensityGrid::DensitySamples& samples, uint32_t* sums) {
    const LightGrid grid = shared_grid;
    const auto inverse_cell_area = static_cast<float>(1 / (grid.cell_size * grid.cell_size));
    const auto wide_threshold = static_cast<float>(3 * grid.cell_size);
    const auto& [x, y, z] = samples.position;
    for (size_t row = 0; row < samples.count; row += lanes) {
        const Floats3 position = positions_at(samples, row);
        const Floats weight =
            is_shared ? cascade_weight(layout, cascade, cascade_scale(layout, position)) : broadcast(1);
        const Mask active = hn::And(active_lanes(row, samples.count), weight > broadcast(0));
        if (hn::AllFalse(float_tag, active)) continue;
        const Floats size = hn::LoadU(float_tag, samples.size + row);
        const Floats optical_depth =
            size * size * hn::LoadU(float_tag, samples.coverage + row) * weight * broadcast(inverse_cell_area);
        const Mask is_wide = hn::And(active, size > broadcast(wide_threshold));
        deposit(grid, position, hn::IfThenZeroElse(is_wide, optical_depth), active, sums);
        if (hn::AllFalse(float_tag, is_wide)) continue;
        HWY_ALIGN float optical_depths[lanes];
        hn::Store(optical_depth, float_tag, optical_depths);
        for (uint32_t bits = mask_bits(is_wide); bits != 0; bits &= bits - 1) {
            const size_t at = row + std::countr_zero(bits);
            deposit_wide(grid, {x[at], y[at], z[at]}, samples.size[at], optical_depths[at - row], sums);
        }
    }
}

/// Returns the sum of the samples' weights, which is about the fraction of the frame that they cover, and the sum of
/// weight × depth beyond the camera's target.
Vec2 sum_visible_depths(const View& view, const DensityGrid::DensitySamples& samples) {
    const auto height_at_eye = static_cast<float>(view.height_at(0));
    const auto slope = static_cast<float>(view.height_at(1) - view.height_at(0));
    const Vec3 right = view.right * (static_cast<double>(view.size.height) / view.size.width);
    OrderedSum weights;
    OrderedSum depths;
    for (size_t row = 0; row < samples.count; row += lanes) {
        const Floats3 offset = positions_at(samples, row) - broadcast3(view.eye);
        const Floats depth = dot(offset, broadcast3(view.forward));
        const Floats inverse_height =
            broadcast(1) / hn::Max(broadcast(height_at_eye) + depth * broadcast(slope), broadcast(1e-9F));
        // Visibility fades out beyond the frame and towards the eye, so that the mean never jumps.
        const Floats off_axis =
            hn::Max(hn::Abs(dot(offset, broadcast3(right))), hn::Abs(dot(offset, broadcast3(view.down))));
        const Floats visibility = clamp(broadcast(3) - broadcast(4) * off_axis * inverse_height, 0, 1) *
                                  clamp(broadcast(4) * depth * inverse_height, 0, 1);
        // One particle counts for a tenth of the view's height at most. Additive ones block nothing, but need light.
        const Floats width = hn::Min(hn::LoadU(float_tag, samples.size + row) * inverse_height, broadcast(0.1F));
        const Floats weight =
            width * width * (hn::LoadU(float_tag, samples.coverage + row) + broadcast(1e-3F)) * visibility;
        const Mask active = active_lanes(row, samples.count);
        weights.add(active, weight, row);
        depths.add(active, weight * (depth - broadcast(static_cast<float>(view.target_depth))), row);
    }
    return {weights.total(), depths.total()};
}

/// Adds the samples to the `contents` of their cascades, and returns which those are.
CascadeLayout::Range classify_samples(const CascadeLayout& layout, const DensityGrid::DensitySamples& samples,
                                      DensityGrid::Contents* contents) {
    HWY_ALIGN float scales[block_capacity];
    LaneRange scale_range;
    for (size_t row = 0; row < samples.count; row += lanes) {
        const Floats scale = cascade_scale(layout, positions_at(samples, row));
        hn::Store(scale, float_tag, scales + row);
        scale_range.add(active_lanes(row, samples.count), scale);
    }
    const CascadeLayout::Range range = layout.range_for(scale_range.min(), scale_range.max());
    for (int cascade = range.first; cascade <= range.last; ++cascade) {
        LaneRange x;
        LaneRange y;
        LaneRange z;
        LaneRange sizes;
        OrderedSum area;
        for (size_t row = 0; row < samples.count; row += lanes) {
            const Floats weight = cascade_weight(layout, cascade, hn::Load(float_tag, scales + row));
            const Mask active = hn::And(active_lanes(row, samples.count), weight > broadcast(0));
            const Floats3 position = positions_at(samples, row);
            const Floats size = hn::LoadU(float_tag, samples.size + row);
            x.add(active, position.x);
            y.add(active, position.y);
            z.add(active, position.z);
            sizes.add(active, size);
            area.add(active, size * size * hn::LoadU(float_tag, samples.coverage + row) * weight, row);
        }
        const double height = layout.view_height(cascade);
        contents[cascade].add({{{x.min(), y.min(), z.min()}, {x.max(), y.max(), z.max()}},
                               sizes.max(),
                               static_cast<int64_t>(std::min(1.0, area.total() / (height * height)) * 0x1p40)});
    }
    return range;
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
HWY_EXPORT(sum_visible_depths);
HWY_EXPORT(classify_samples);
HWY_EXPORT(merge_shards);

void DensityGrid::Contents::add(const Contents& other) {
    bounds.grow(other.bounds);
    max_size = std::max(max_size, other.max_size);
    area += other.area;
}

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
    chunks_[chunk] = {first_row, count, {}};
}

DensityGrid::DensitySamples DensityGrid::samples_of(const Chunk& chunk) const {
    const auto rows = [&](size_t column) { return columns_[column].data() + chunk.first_row; };
    return {{rows(0), rows(1), rows(2)}, rows(3), rows(4), chunk.count};
}

/// The mean depth of the smoke that is in view, weighted by how much of the frame it covers. As that falls to nothing,
/// it tends to the depth of the camera's target.
double DensityGrid::focus_depth(const View& view) const {
    std::vector<Vec2> sums(chunks_.size());
    parallel_for(chunks_.size(), [&](size_t index) {
        sums[index] = HWY_DYNAMIC_DISPATCH(sum_visible_depths)(view, samples_of(chunks_[index]));
    });
    const Vec2 total = std::accumulate(sums.begin(), sums.end(), Vec2(1e-8, 0));
    return view.target_depth + total.y / total.x;
}

DensityGrid::AllContents DensityGrid::classify() {
    AllContents total;
    std::mutex mutex;
    parallel_chunks(chunks_.size(), chunk_count(chunks_.size(), 16), [&](size_t /*task*/, size_t begin, size_t end) {
        AllContents contents;
        for (Chunk& chunk : std::span(chunks_).subspan(begin, end - begin)) {
            if (chunk.count == 0) continue;
            chunk.cascades = HWY_DYNAMIC_DISPATCH(classify_samples)(layout_, samples_of(chunk), contents.data());
        }
        const std::lock_guard lock(mutex);
        for (size_t index = 0; index < total.size(); ++index) total[index].add(contents[index]);
    });
    return total;
}

void DensityGrid::fit_grid(int index, const Contents& contents, double resolution) {
    Cascade& cascade = cascades_[index];
    const double height = layout_.view_height(index);
    cascade.nominal_cell_size = height / resolution;
    const Bounds limit = layout_.region(index).padded(0.1 * height);
    Bounds bounds =
        contents.bounds.padded(contents.max_size > 3 * cascade.nominal_cell_size ? contents.max_size / 2 : 0);
    bounds = {glm::clamp(bounds.min, limit.min, limit.max), glm::clamp(bounds.max, limit.min, limit.max)};

    // Rain or mist can fill every cascade, and has little shadow to resolve. So the volume at full resolution, in cubes
    // of the view's height, is limited by the area that the particles block. Beyond it, the cells grow smoothly.
    const double max_volume = std::min(0.5 + 100 * static_cast<double>(contents.area) * 0x1p-40, 6.0);
    const Vec3 size = bounds.size() / height;
    const double excess = size.x * size.y * size.z / max_volume;
    const double coarsening = excess > 1 ? portable::pow(excess, 1.0 / 3) : 1;
    cascade.grid = LightGrid::around(bounds, cascade.nominal_cell_size * coarsening);
}

void DensityGrid::deposit_cascade(int index) {
    const LightGrid& grid = cascades_[index].grid;
    ScalarVolume& optical_depths = cascades_[index].optical_depths;
    // Covers the shards and all the light volumes that share this grid.
    constexpr size_t bytes_per_point = 76;
    if (grid.point_count() > optical_depths.size()) {
        require_memory((grid.point_count() - optical_depths.size()) * bytes_per_point);
    }
    // Each thread has a grid of its own, as far as 64 MiB allows more than six.
    shards_.resize(std::min<size_t>(thread_count(), std::max<size_t>(6, (size_t{16} << 20) / grid.point_count())));
    parallel_for(shards_.size(), [&](size_t shard) {
        if (shards_[shard].size() < grid.point_count()) shards_[shard].resize(grid.point_count());
        for (size_t chunk = shard; chunk < chunks_.size(); chunk += shards_.size()) {
            const auto [first, last] = chunks_[chunk].cascades;
            if (index < first || index > last) continue;
            const auto kernel = HWY_DYNAMIC_DISPATCH(deposit_samples);
            kernel(grid, layout_, index, first < last, samples_of(chunks_[chunk]), shards_[shard].data());
        }
    });
    optical_depths.resize(grid.point_count());
    const auto slice = static_cast<size_t>(grid.strides().y);
    parallel_for(grid.count.y, [&](size_t y) {
        HWY_DYNAMIC_DISPATCH(merge_shards)(shards_, y * slice, (y + 1) * slice, optical_depths.data());
    });
}

void DensityGrid::fit(const View& view, double reference_height, double resolution) {
    layout_ = {view, reference_height, CascadeLayout::needs_focus(view) ? focus_depth(view) : 0};
    const AllContents contents = classify();
    occupied_.clear();
    for (int index = 0; index < CascadeLayout::count; ++index) {
        if (contents[index].bounds.empty()) continue;
        occupied_.push_back(index);
        fit_grid(index, contents[index], resolution);
    }
}

void DensityGrid::deposit() {
    for (const int index : occupied_) deposit_cascade(index);
}

}  // namespace plume
#endif
