#include "splat/light/density.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <span>

#include "core/memory.h"
#include "core/parallel.h"

#define HWY_TARGET_INCLUDE "splat/light/density.cpp"
#include "splat/light/corners-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

constexpr float fixed_one = 0x1p22F;
/// An optical depth of 256 in one cell. Sums saturate here, well short of overflow.
constexpr uint32_t fixed_most = 1U << 30;

/// Distributes `optical_depth` trilinearly over the eight grid points around each of the first `count` positions.
HWY_INLINE void deposit(const Lattice& lattice, const Floats3& position, Floats depth, size_t count, uint32_t* sums) {
    const Cells cells = cells_at(lattice, position);
    const Floats fixed = hn::IfThenElseZero(cells.inside, hn::Min(depth * all(fixed_one), all(fixed_most)));
    HWY_ALIGN int32_t indices[lanes];
    HWY_ALIGN int32_t pairs[4][2 * lanes];
    hn::Store(cells.index, int_tag, indices);
    for (int edge = 0; edge < 4; ++edge) {
        const Floats on_edge = fixed * (edge / 2 != 0 ? cells.share.y : all(1) - cells.share.y) *
                               (edge % 2 != 0 ? cells.share.z : all(1) - cells.share.z);
        const Floats on_right = on_edge * cells.share.x;
        // Rounded up, so that every grid point that a particle will read is nonzero and gets lit.
        hn::StoreInterleaved2(hn::ConvertTo(int_tag, on_edge - on_right) + all_ints(1),
                              hn::ConvertTo(int_tag, on_right) + all_ints(1), int_tag, pairs[edge]);
    }
    const glm::ivec3 strides = lattice.strides();
    const hn::CappedTag<uint32_t, 2> tag;
    for (size_t lane = 0; lane < count; ++lane) {
#pragma GCC unroll 4
        for (int edge = 0; edge < 4; ++edge) {
            uint32_t* pair = sums + indices[lane] + edge / 2 * strides.y + edge % 2 * strides.z;
            const auto* shares = reinterpret_cast<const uint32_t*>(pairs[edge] + 2 * lane);
            for (size_t at = 0; at < 2; at += hn::Lanes(tag)) {
                const auto sum = hn::LoadU(tag, pair + at) + hn::LoadU(tag, shares + at);
                hn::StoreU(hn::Min(sum, hn::Set(tag, fixed_most)), tag, pair + at);
            }
        }
    }
}

/// Spreads a particle much wider than a cell over a ball, sampled by Roberts's R3 low-discrepancy sequence.
HWY_INLINE void deposit_wide(const Lattice& lattice, const glm::vec3& center, float size, float depth, uint32_t* sums) {
    const float cells_across = size / static_cast<float>(lattice.cell);
    const auto samples = static_cast<size_t>(std::min(cells_across * cells_across, 512.F));
    for (size_t first = 0; first < samples; first += lanes) {
        const Floats index = hn::Iota(float_tag, static_cast<float>(first));
        const auto share = [index](float step) HWY_ATTR { return index * all(step) - hn::Floor(index * all(step)); };
        const Floats height = share(0.8191725F) * all(2) - all(1);
        const Floats turn = share(0.6710436F);
        const Floats ring = hn::Sqrt(all(1) - height * height);
        const Floats3 direction{ring * cos_turns(turn), height, ring * sin_turns(turn)};
        deposit(lattice, all3(center) + direction * (hn::Sqrt(share(0.5497005F)) * all(0.45F * size)),
                all(depth / static_cast<float>(samples)), std::min(lanes, samples - first), sums);
    }
}

void deposit_motes(const Lattice& shared_lattice, const Density::Motes& motes, uint32_t* sums) {
    const Lattice lattice = shared_lattice;
    const auto per_area = static_cast<float>(1 / (lattice.cell * lattice.cell));
    const auto wide = static_cast<float>(3 * lattice.cell);
    const auto& [x, y, z] = motes.position;
    for (size_t row = 0; row < motes.count; row += lanes) {
        const size_t count = std::min(lanes, motes.count - row);
        const Floats size = hn::LoadU(float_tag, motes.size + row);
        const Floats depth = size * size * hn::LoadU(float_tag, motes.cover + row) * all(per_area);
        const Mask is_wide = size > all(wide);
        deposit(lattice, {hn::LoadU(float_tag, x + row), hn::LoadU(float_tag, y + row), hn::LoadU(float_tag, z + row)},
                hn::IfThenZeroElse(is_wide, depth), count, sums);
        if (hn::AllFalse(float_tag, is_wide)) continue;
        for (size_t at = row; at < row + count; ++at) {
            const float width = motes.size[at];
            if (width <= wide) continue;
            deposit_wide(lattice, {x[at], y[at], z[at]}, width, width * width * motes.cover[at] * per_area, sums);
        }
    }
}

/// Sums the shards into floats, and clears them for the next frame.
void collect(std::span<std::vector<uint32_t>> shards, size_t begin, size_t end, float* depths) {
    for (size_t index = begin; index < end; index += lanes) {
        Words sum = all_words(0);
        for (std::vector<uint32_t>& shard : shards) {
            sum = hn::Min(sum + hn::LoadU(word_tag, &shard[index]), all_words(fixed_most));
            hn::StoreU(all_words(0), word_tag, &shard[index]);
        }
        hn::StoreU(hn::ConvertTo(float_tag, hn::BitCast(int_tag, sum)) * all(1 / fixed_one), float_tag, depths + index);
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(deposit_motes);
HWY_EXPORT(collect);

void Density::begin(size_t parts, size_t rows) {
    parts_.assign(parts, {});
    for (std::vector<float>& column : columns_) column.resize(rows + widest_vector);
}

void Density::add(size_t part, size_t first_row, const Columns& places, size_t count, const Column& size,
                  const Column& cover) {
    if (count == 0) return;
    const std::array<const Column*, 5> sources{places.data(), &places[1], &places[2], &size, &cover};
    for (size_t index = 0; index < sources.size(); ++index) {
        float* rows = columns_[index].data() + first_row;
        if (sources[index]->uniform()) {
            std::fill_n(rows, count, (*sources[index])[0]);
        } else {
            std::copy_n(sources[index]->rows.data(), count, rows);
        }
    }
    parts_[part] = {first_row, count, {}, extent_of(size, count).high};
    for (int axis = 0; axis < 3; ++axis) {
        const Extent extent = extent_of(places[axis], count);
        parts_[part].bounds.low[axis] = extent.low;
        parts_[part].bounds.high[axis] = extent.high;
    }
}

bool Density::finish(const Bounds& window, double cell) {
    Bounds bounds;
    double widest = 0;
    for (const Part& part : parts_) {
        bounds.grow(part.bounds);
        widest = std::max(widest, part.widest);
    }
    if (bounds.empty()) return false;
    bounds = bounds.padded(widest > 3 * cell ? widest / 2 : 0);
    lattice_ = Lattice::around(
        {glm::clamp(bounds.low, window.low, window.high), glm::clamp(bounds.high, window.low, window.high)}, cell);

    // Covers the shards and all the light volumes that share this grid.
    constexpr size_t bytes_per_point = 64;
    if (lattice_.points() > depths_.size()) claim_memory((lattice_.points() - depths_.size()) * bytes_per_point);
    constexpr int most_shards = 6;
    shards_.resize(std::min(thread_count(), most_shards));
    std::atomic<size_t> next = 0;
    parallel_for(shards_.size(), [&](size_t shard) {
        if (shards_[shard].size() < lattice_.points()) shards_[shard].resize(lattice_.points());
        for (size_t index = next++; index < parts_.size(); index = next++) {
            const auto rows = [&](size_t column) { return columns_[column].data() + parts_[index].first_row; };
            const Motes motes{{rows(0), rows(1), rows(2)}, rows(3), rows(4), parts_[index].count};
            HWY_DYNAMIC_DISPATCH(deposit_motes)(lattice_, motes, shards_[shard].data());
        }
    });
    depths_.resize(lattice_.points());
    const auto slice = static_cast<size_t>(lattice_.strides().y);
    parallel_for(lattice_.count.y, [&](size_t y) {
        HWY_DYNAMIC_DISPATCH(collect)(shards_, y * slice, (y + 1) * slice, depths_.data());
    });
    return true;
}

}  // namespace plume
#endif
