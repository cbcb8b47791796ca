#include "raster/volume/slice_sampler.h"

#include <bit>
#include <cassert>
#include <cmath>
#include <numeric>

#define HWY_TARGET_INCLUDE "raster/volume/slice_sampler.cpp"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// Where one row of the lattice lies among the bricks.
struct RowCells {
    HWY_ALIGN int32_t slots[tile_width];    ///< In `PackedVolume::table`.
    HWY_ALIGN int32_t cells[tile_width];    ///< Bits of `PackedBrick::occupied`.
    HWY_ALIGN int32_t offsets[tile_width];  ///< In `PackedBrick::voxels`.
    HWY_ALIGN float fractions[3][tile_width];
};

/// Highway's `Iota` is a loop through memory on GCC, which would cost as much as the rest of `locate_row`.
alignas(64) constexpr auto sample_numbers = [] {
    std::array<float, tile_width> numbers{};
    std::iota(numbers.begin(), numbers.end(), 0.F);
    return numbers;
}();
constexpr uint64_t lane_bits = (uint64_t{1} << lanes) - 1;

/// Returns those of the `wanted` samples that are inside the table.
HWY_INLINE uint64_t locate_row(const PackedVolume& packed, glm::vec3 start, glm::vec3 stride, uint64_t wanted,
                               RowCells& row) {
    const glm::ivec3 bricks = packed.brick_resolution;
    const Floats3 limit = broadcast3(bricks * brick_side);
    uint64_t inside = 0;
    for (size_t first = 0; first < tile_width && wanted >> first != 0; first += lanes) {
        if ((wanted >> first & lane_bits) == 0) continue;
        const Floats3 at = broadcast3(start) + broadcast3(stride) * hn::Load(float_tag, &sample_numbers[first]);
        const Mask is_inside = hn::And(hn::And(hn::Min(hn::Min(at.x, at.y), at.z) >= broadcast(0), at.x < limit.x),
                                       hn::And(at.y < limit.y, at.z < limit.z));
        inside |= uint64_t{mask_bits(is_inside)} << first;
        const auto split = [&](Floats coord, int axis) HWY_ATTR {
            const Ints whole = hn::ConvertTo(int_tag, hn::IfThenElseZero(is_inside, coord));
            hn::Store(coord - hn::ConvertTo(float_tag, whole), float_tag, row.fractions[axis] + first);
            return whole;
        };
        const Ints x = split(at.x, 0);
        const Ints y = split(at.y, 1);
        const Ints z = split(at.z, 2);
        const Ints brick_row = hn::ShiftRight<3>(y) + hn::ShiftRight<3>(z) * broadcast_int(bricks.y);
        hn::Store(hn::ShiftRight<3>(x) + brick_row * broadcast_int(bricks.x), int_tag, row.slots + first);
        const Ints seven = broadcast_int(brick_side - 1);
        hn::Store((x & seven) + hn::ShiftLeft<3>(y & seven) + hn::ShiftLeft<6>(z & seven), int_tag, row.cells + first);
        const auto times_side = [](Ints value) HWY_ATTR { return hn::ShiftLeft<3>(value) + value; };
        hn::Store((x & seven) + times_side((y & seven) + times_side(z & seven)), int_tag, row.offsets + first);
    }
    return inside & wanted;
}

/// Interpolates all four channels at once. Two voxels that are neighbours in X are one load, so there is no gather.
HWY_INLINE void interpolate_voxels(const PackedBrick& brick, const RowCells& row, int sample, float* result) {
    const auto along_y_and_z = [&](auto tag, size_t first) HWY_ATTR {
        const uint16_t* corner = brick.voxels[row.offsets[sample]].data() + first;
        const auto load = [&](int y, int z) HWY_ATTR {
            const uint16_t* halves = corner + 4 * packed_brick_side * (y + packed_brick_side * z);
            const auto bits = hn::LoadU(hn::Rebind<uint16_t, decltype(tag)>(), halves);
            return hn::PromoteTo(tag, hn::BitCast(hn::Rebind<hwy::float16_t, decltype(tag)>(), bits));
        };
        const auto lerp = [&](auto from, auto to, int axis)
                              HWY_ATTR { return from + (to - from) * hn::Set(tag, row.fractions[axis][sample]); };
        return lerp(lerp(load(0, 0), load(1, 0), 1), lerp(load(0, 1), load(1, 1), 1), 2);
    };
    constexpr hn::CappedTag<float, 4> voxel_tag;
    for (size_t first = 0; first < 4; first += hn::MaxLanes(voxel_tag)) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
        const auto pair = along_y_and_z(hn::CappedTag<float, 8>(), 0);
        const auto low = hn::LowerHalf(voxel_tag, pair);
        const auto high = hn::UpperHalf(voxel_tag, pair);
#else
        const auto low = along_y_and_z(voxel_tag, first);
        const auto high = along_y_and_z(voxel_tag, first + 4);
#endif
        hn::Store(low + (high - low) * hn::Set(voxel_tag, row.fractions[0][sample]), voxel_tag, result + first);
    }
}

/// Samples one layer along one row. The row's samples are only written if some are not empty.
template <size_t channels>
HWY_INLINE void sample_row(const PackedVolume& packed, const RowCells& cells, uint64_t wanted, int count,
                           float depth_scale, SliceSampler::Layer<channels>& layer, int row) {
    constexpr bool is_smoke = channels == 4;
    HWY_ALIGN float voxels[4 * tile_width];
    uint64_t occupied = 0;
    for (; wanted != 0; wanted &= wanted - 1) {
        const int sample = std::countr_zero(wanted);
        const PackedBrickIndices indices = packed.table[cells.slots[sample]];
        const int32_t index = is_smoke ? indices.smoke : indices.fire;
        if (index < 0) continue;
        const PackedBrick& brick = packed.bricks[index];
        const auto cell = static_cast<uint32_t>(cells.cells[sample]);
        if ((brick.occupied[cell / 64] >> cell % 64 & 1) == 0) continue;
        occupied |= uint64_t{1} << sample;
        interpolate_voxels(brick, cells, sample, voxels + 4 * sample);
    }
    layer.occupied[row] = occupied;
    if (occupied == 0) return;
    for (int first = 0; first < count; first += lanes) {
        const uint64_t bits = occupied >> first & lane_bits;
        Floats values[4] = {broadcast(0), broadcast(0), broadcast(0), broadcast(0)};
        if (bits != 0) {
            hn::LoadInterleaved4(float_tag, voxels + 4 * first, values[0], values[1], values[2], values[3]);
            const std::array<uint8_t, 8> bytes{static_cast<uint8_t>(bits), static_cast<uint8_t>(bits >> 8)};
            const Mask is_set = hn::LoadMaskBits(float_tag, bytes.data());
#pragma GCC unroll 4
            for (Floats& value : values) value = hn::IfThenElseZero(is_set, value);
        }
        if constexpr (is_smoke) {
            // Premultiplied, since an empty sample has no colour to give its neighbours.
            values[0] = values[0] * broadcast(depth_scale);
#pragma GCC unroll 4
            for (size_t channel = 1; channel < channels; ++channel) values[channel] = values[channel] * values[0];
        }
#pragma GCC unroll 4
        for (size_t channel = 0; channel < channels; ++channel)
            hn::Store(values[channel], float_tag, &layer.samples[row][channel][first]);
    }
}

/// Filters one row of samples to the pixel columns of the microtiles in `wanted`.
template <size_t channels>
HWY_NOINLINE void filter_row(const SplineTaps& taps, uint32_t wanted, SliceSampler::Layer<channels>& layer, int row) {
    constexpr uint32_t vector_microtiles = (1U << (lanes + microtile_size - 1) / microtile_size) - 1;
    for (size_t x = 0; x < tile_width; x += lanes) {
        if ((wanted >> x / microtile_size & vector_microtiles) == 0) continue;
        if (layer.occupied[row] == 0) {
            for (auto& channel : layer.rows[row]) hn::Store(broadcast(0), float_tag, &channel[x]);
            continue;
        }
        // Samples are further apart than pixels, so one vector holds a tap of all of these.
        const int32_t first = taps.first[x];
        const auto lookup = hn::IndicesFromVec(float_tag, hn::Load(int_tag, &taps.first[x]) - broadcast_int(first));
        const Floats3 weights{hn::Load(float_tag, &taps.weights[0][x]), hn::Load(float_tag, &taps.weights[1][x]),
                              hn::Load(float_tag, &taps.weights[2][x])};
#pragma GCC unroll 4
        for (size_t channel = 0; channel < channels; ++channel) {
            const float* samples = &layer.samples[row][channel][first];
            const auto tap = [&](int index) HWY_ATTR {
                return hn::TableLookupLanes(hn::LoadU(float_tag, samples + index), lookup);
            };
            hn::Store(dot({tap(0), tap(1), tap(2)}, weights), float_tag, &layer.rows[row][channel][x]);
        }
    }
}

/// Filters along Y, into the `wanted` microtiles of one row of them.
template <size_t channels>
HWY_NOINLINE void filter_columns(const SliceSampler& sampler, const SliceSampler::Layer<channels>& layer, int row,
                                 uint32_t wanted, TilePlanes<channels>& planes) {
    const int32_t* first_rows = &sampler.y_taps.first[row * microtile_size];
    for (; wanted != 0; wanted &= wanted - 1) {
        const int x = std::countr_zero(wanted) * microtile_size;
        float* target = &planes.values[planes.index_of(x, row * microtile_size)];
        for (size_t pixel = 0; pixel < microtile_pixels; pixel += lanes) {
            Floats sums[channels];
#pragma GCC unroll 4
            for (Floats& sum : sums) sum = broadcast(0);
            const int end = first_rows[(pixel + lanes - 1) / microtile_size] + 3;
            for (int source = first_rows[pixel / microtile_size]; source < end; ++source) {
                const Floats weight = hn::Load(float_tag, &sampler.row_weights[row][source - first_rows[0]][pixel]);
#pragma GCC unroll 4
                for (size_t channel = 0; channel < channels; ++channel) {
                    const float* values = &layer.rows[source][channel][x + pixel % microtile_size];
                    sums[channel] = sums[channel] + weight * hn::LoadDup128(float_tag, values);
                }
            }
#pragma GCC unroll 4
            for (size_t channel = 0; channel < channels; ++channel)
                hn::Store(sums[channel], float_tag, target + channel * microtile_pixels + pixel);
        }
    }
}

/// Takes a layer's samples to the pixels, and returns those of the `wanted` microtiles that they reach.
template <size_t channels>
HWY_INLINE MicrotileMask filter_layer(const SliceSampler& sampler, const MicrotileMask& wanted,
                                      SliceSampler::Layer<channels>& layer, TilePlanes<channels>& planes) {
    MicrotileMask reached{};
    std::array<uint32_t, SliceSampler::max_rows> readers{};
    for (int row = 0; row < microtile_rows; ++row) {
        const int begin = std::countr_zero(sampler.y_taps.reach[row]);
        const int end = begin + std::countr_one(sampler.y_taps.reach[row] >> begin);
        uint64_t occupied = 0;
        for (int source = begin; source < end; ++source) occupied |= layer.occupied[source];
        if (occupied == 0) continue;
        for (int column = 0; column < microtile_columns; ++column)
            reached[row] |= static_cast<uint32_t>((occupied & sampler.x_taps.reach[column]) != 0) << column;
        reached[row] &= wanted[row];
        for (int source = begin; source < end; ++source) readers[source] |= reached[row];
    }
    for (int row = 0; row < sampler.y_taps.count; ++row) {
        if (readers[row] != 0) filter_row(sampler.x_taps, readers[row], layer, row);
    }
    for (int row = 0; row < microtile_rows; ++row) {
        if (reached[row] != 0) filter_columns(sampler, layer, row, reached[row], planes);
    }
    return reached;
}

/// For each row of the lattice, the samples that the `wanted` microtiles read.
HWY_INLINE std::array<uint64_t, SliceSampler::max_rows> samples_under(const SliceSampler& sampler,
                                                                      const MicrotileMask& wanted) {
    std::array<uint64_t, SliceSampler::max_rows> samples{};
    for (int row = 0; row < microtile_rows; ++row) {
        if (wanted[row] == 0) continue;
        uint64_t columns = 0;
        for (uint32_t bits = wanted[row]; bits != 0; bits &= bits - 1)
            columns |= sampler.x_taps.reach[std::countr_zero(bits)];
        for (uint64_t bits = sampler.y_taps.reach[row]; bits != 0; bits &= bits - 1)
            samples[std::countr_zero(bits)] |= columns;
    }
    return samples;
}

void sample_slice_simd(SliceSampler& sampler, const Slice& slice, const LayerMasks& wanted, SliceImage& image) {
    const auto smoke_samples = samples_under(sampler, wanted.smoke);
    const auto fire_samples = samples_under(sampler, wanted.fire);
    const ViewVolume& volume = *sampler.volume;
    const double metres_per_pixel = (sampler.view->perspective ? slice.middle() : 1) / sampler.view->focal_length;
    const Vec3 right = Vec3(volume.view_to_voxel[0]) * metres_per_pixel;
    const Vec3 down = Vec3(volume.view_to_voxel[1]) * metres_per_pixel;
    const Vec3 corner = Vec3(volume.view_to_voxel * glm::dvec4(0, 0, slice.middle(), 1)) +
                        right * sampler.x_taps.origin + down * sampler.y_taps.origin;
    const glm::vec3 stride(right * double{sampler.x_taps.spacing});
    const auto depth_scale = static_cast<float>(slice.thickness / volume.step);
    const PackedVolume& packed = volume.packed;
    for (int row = 0; row < sampler.y_taps.count; ++row) {
        sampler.smoke.occupied[row] = sampler.fire.occupied[row] = 0;
        const uint64_t either = smoke_samples[row] | fire_samples[row];
        if (either == 0) continue;
        RowCells cells;
        const glm::vec3 start(corner + down * (row * double{sampler.y_taps.spacing}));
        const uint64_t inside = locate_row(packed, start, stride, either, cells);
        sample_row(packed, cells, inside & smoke_samples[row], sampler.x_taps.count, depth_scale, sampler.smoke, row);
        sample_row(packed, cells, inside & fire_samples[row], sampler.x_taps.count, 1, sampler.fire, row);
    }
    image.occupied = {filter_layer(sampler, wanted.smoke, sampler.smoke, image.smoke),
                      filter_layer(sampler, wanted.fire, sampler.fire, image.fire)};
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(sample_slice_simd);

void SplineTaps::place(double first_pixel, int pixels, float new_spacing) {
    spacing = new_spacing;
    // Samples lie on multiples of the spacing, so neighbouring tiles agree.
    const double first_sample = std::floor(first_pixel / spacing - 0.5);
    origin = first_sample * spacing;
    reach.fill(0);
    for (int pixel = 0; pixel < pixels; ++pixel) {
        const double position = (first_pixel + pixel) / spacing - 0.5 - first_sample;
        first[pixel] = static_cast<int32_t>(position);
        const auto fraction = static_cast<float>(position - first[pixel]);
        weights[0][pixel] = 0.5F * (1 - fraction) * (1 - fraction);
        weights[1][pixel] = 0.5F + fraction * (1 - fraction);
        weights[2][pixel] = 0.5F * fraction * fraction;
        reach[pixel / microtile_size] |= uint64_t{0b111} << first[pixel];
    }
    count = first[pixels - 1] + 3;
    assert(count <= 64);
}

void SliceSampler::begin_tile(const ViewVolume& new_volume, const View& new_view, glm::ivec2 origin) {
    volume = &new_volume;
    view = &new_view;
    tile_origin = origin;
    x_taps.spacing = y_taps.spacing = 0;
}

void SliceSampler::sample(const Slice& slice, const LayerMasks& wanted, SliceImage& image) {
    const glm::vec2 spacing = volume->sample_spacing(*view, slice.middle());
    if (spacing.x != x_taps.spacing) x_taps.place(tile_origin.x + 0.5 * (1 - view->size.width), tile_width, spacing.x);
    if (spacing.y != y_taps.spacing) {
        y_taps.place(tile_origin.y + 0.5 * (1 - view->size.height), tile_height, spacing.y);
        row_weights = {};
        for (int y = 0; y < tile_height; ++y) {
            const int first = y_taps.first[y] - y_taps.first[y & -microtile_size];
            for (int tap = 0; tap < 3; ++tap) {
                std::fill_n(&row_weights[y / microtile_size][first + tap][y % microtile_size * microtile_size],
                            microtile_size, y_taps.weights[tap][y]);
            }
        }
    }
    HWY_DYNAMIC_DISPATCH(sample_slice_simd)(*this, slice, wanted, image);
}

}  // namespace plume
#endif
