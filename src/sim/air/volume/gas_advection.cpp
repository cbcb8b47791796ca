#include "sim/air/volume/gas_advection.h"

#include <algorithm>
#include <cmath>

#include "sim/air/grid/float4.h"
#include "sim/air/volume/face_courants.h"

#define HWY_TARGET_INCLUDE "sim/air/volume/gas_advection.cpp"
#include "sim/air/grid/stencil-inl.h"

#ifndef PLUME_GAS_ADVECTION_SHARED
#define PLUME_GAS_ADVECTION_SHARED
namespace plume::air {
namespace {

/// A bundle is 16 of a row's lines. They take the same number of passes, whatever the width of a SIMD vector.
constexpr int bundle_lines = max_lanes;
constexpr int bundles_per_row = brick_side * brick_side / bundle_lines;

struct alignas(64) BundleSlice : std::array<float, bundle_lines> {};

/// One channel of one bundle. `values` has two slices of zeros before and after its `length`.
struct Bundle {
    BundleSlice* values;
    const RowSlice* courants;
    int first_line;
    int length;
    float diffusion;  ///< The diffusivity times the time, in voxels squared.
    int passes;
};

}  // namespace
}  // namespace plume::air
#endif

HWY_BEFORE_NAMESPACE();
namespace plume::air::HWY_NAMESPACE {

/// Multiplies the third-order correction before it is limited. Above 1 the scheme is compressive, which keeps the edges
/// of smoke about three voxels wide however far it travels.
constexpr float compression = 1.8F;

/// The flux through the face between `low` and `high`, at a Courant number from -1 to 1.
HWY_INLINE Floats limited_flux(Floats far_low, Floats low, Floats high, Floats far_high, Floats courant) {
    const Mask is_forward = courant > broadcast(0);
    const Floats across = high - low;
    const Floats sign = hn::And(across, hn::SignBit(float_tag));
    const Floats downwind = hn::Abs(across);
    const Floats upwind = hn::Xor(hn::IfThenElse(is_forward, low - far_low, far_high - high), sign);
    const Floats t = hn::Min(hn::Abs(courant), broadcast(1));
    const Floats rest = broadcast(1) - t;
    const Floats correction =
        t * rest * broadcast(compression / 6) * ((downwind + upwind) + (rest * downwind + t * upwind));
    const Floats limited = hn::Max(hn::Min(correction, hn::Min(t * downwind, rest * upwind)), broadcast(0));
    return courant * hn::IfThenElse(is_forward, low, high) + hn::Xor(limited, sign);
}

/// One pass in place over the slices from `begin` to `end`. A conserved quantity thins where the gas expands.
template <bool is_conserved>
HWY_INLINE void advect_lines(const Bundle& bundle, size_t lane, int begin, int end) {
    const Floats scale = broadcast(1 / static_cast<float>(bundle.passes));
    BundleSlice* values = bundle.values;
    const RowSlice* courants = bundle.courants;
    const size_t line = bundle.first_line + lane;
    Floats low = load(&values[begin - 1][lane]);
    Floats here = load(&values[begin][lane]);
    Floats high = load(&values[begin + 1][lane]);
    Floats courant_in = load(&courants[begin][line]) * scale;
    Floats flux_in = limited_flux(load(&values[begin - 2][lane]), low, here, high, courant_in);
    for (int i = begin; i < end; ++i) {
        const Floats far_high = load(&values[i + 2][lane]);
        const Floats courant_out = load(&courants[i + 1][line]) * scale;
        const Floats flux_out = limited_flux(low, here, high, far_high, courant_out);
        Floats updated = here + (flux_in - flux_out);
        if constexpr (!is_conserved) updated = updated + here * (courant_out - courant_in);
        store(hn::IfThenElseZero(updated > broadcast(1e-10F), updated), &values[i][lane]);
        low = here;
        here = high;
        high = far_high;
        courant_in = courant_out;
        flux_in = flux_out;
    }
}

/// Explicit steps in place. A face with no flow may be a wall, so nothing diffuses through it.
void diffuse_lines(const Bundle& bundle) {
    constexpr float max_rate = 0.3F;
    const float steps = std::min(std::ceil(bundle.diffusion / max_rate), 12.F);
    const Floats rate = broadcast(std::min(bundle.diffusion / steps, max_rate));
    for (int step = 0; static_cast<float>(step) < steps; ++step) {
        for (size_t lane = 0; lane < bundle_lines; lane += lanes) {
            Floats flux_in = broadcast(0);
            for (int i = 0; i < bundle.length; ++i) {
                const Floats here = load(&bundle.values[i][lane]);
                const Mask is_open = load(&bundle.courants[i + 1][bundle.first_line + lane]) != broadcast(0);
                const Floats flux_out = hn::IfThenElseZero(is_open, (here - load(&bundle.values[i + 1][lane])) * rate);
                store(flush_to_zero(here + (flux_in - flux_out)), &bundle.values[i][lane]);
                flux_in = flux_out;
            }
        }
    }
}

HWY_INLINE Floats slice_max(const float* slice) {
    Floats largest = hn::Abs(load(slice));
    for (size_t lane = lanes; lane < bundle_lines; lane += lanes)
        largest = hn::Max(largest, hn::Abs(load(slice + lane)));
    return largest;
}

/// Counts the passes from the Courant numbers near the gas. Returns false if the bundle is empty.
bool advect_bundle(Bundle bundle, int max_passes, bool is_conserved) {
    const auto is_empty = [&](int i) HWY_ATTR {
        return hn::AllTrue(float_tag, slice_max(bundle.values[i].data()) == broadcast(0));
    };
    int begin = 0;
    int end = bundle.length;
    while (begin < end && is_empty(begin)) ++begin;
    while (begin < end && is_empty(end - 1)) --end;
    if (begin == end) return false;

    // Each pass reaches one slice further, where the flow may be faster still.
    Floats fastest = broadcast(0);
    const auto include_face = [&](int face) HWY_ATTR {
        fastest = hn::Max(fastest, slice_max(&bundle.courants[std::clamp(face, 0, bundle.length)][bundle.first_line]));
    };
    for (int face = begin; face <= end; ++face) include_face(face);
    for (bundle.passes = 1; bundle.passes < max_passes; ++bundle.passes) {
        include_face(begin - bundle.passes);
        include_face(end + bundle.passes);
        if (hn::AllTrue(float_tag, fastest <= broadcast(static_cast<float>(bundle.passes)))) break;
    }

    for (int pass = 0; pass < bundle.passes; ++pass) {
        begin = std::max(begin - 1, 0);
        end = std::min(end + 1, bundle.length);
        for (size_t lane = 0; lane < bundle_lines; lane += lanes) {
            is_conserved ? advect_lines<true>(bundle, lane, begin, end) : advect_lines<false>(bundle, lane, begin, end);
        }
    }
    if (bundle.diffusion > 0) diffuse_lines(bundle);
    return true;
}

float max_of_slices(const BundleSlice* slices, int count) {
    Floats largest = broadcast(0);
    for (int i = 0; i < count; ++i) largest = hn::Max(largest, slice_max(slices[i].data()));
    return hn::GetLane(hn::MaxOfLanes(float_tag, largest));
}

}  // namespace plume::air::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume::air {
namespace {

HWY_EXPORT(advect_bundle);
HWY_EXPORT(max_of_slices);

/// Gas that would go further in one call is slowed down.
constexpr int max_passes = 64;

/// Copies a bundle's part of a brick to eight slices, or back.
template <bool to_brick>
void copy_bundle(Brick& brick, int axis, int bundle, BundleSlice* slices) {
    const auto copy = [](float* in_brick, float* in_slice, size_t count) {
        std::memcpy(to_brick ? in_brick : in_slice, to_brick ? in_slice : in_brick, count * sizeof(float));
    };
    if (axis == 2) {
        for (int z = 0; z < brick_side; ++z) copy(&brick[64 * z + bundle_lines * bundle], slices[z].data(), 16);
        return;
    }
    float* planes = &brick[brick_voxels / bundles_per_row * bundle];  // two planes of equal Z
    if (axis == 1) {
        for (int y = 0; y < brick_side; ++y) {
            copy(planes + 8 * y, slices[y].data(), 8);
            copy(planes + 8 * y + 64, slices[y].data() + 8, 8);
        }
        return;
    }
    for (int line = 0; line < bundle_lines; line += 4) {
        for (int x = 0; x < brick_side; x += 4) {
            float* in_brick = planes + brick_side * line + x;
            float* in_slice = slices->data() + bundle_lines * x + line;
            to_brick ? transpose_4x4(in_slice, bundle_lines, in_brick, brick_side)
                     : transpose_4x4(in_brick, brick_side, in_slice, bundle_lines);
        }
    }
}

/// A brick that gas has flowed into. It joins the grid once all threads are done.
struct NewBrick {
    glm::ivec3 coord;
    std::vector<Brick> channels;
    bool is_worth_keeping = false;
};

/// The rows that cover all bricks along `axis`, with `margin` empty bricks at both ends. They do not overlap.
std::vector<BrickRow> find_rows(const GasGrid& gas, int axis, int margin) {
    std::vector<BrickRow> rows;
    const auto is_stored = [&](glm::ivec3 coord, int along) {
        coord[axis] = along;
        return gas.find(coord) != SparseGrid::no_brick;
    };
    for (size_t index = 0; index < gas.brick_count(); ++index) {
        glm::ivec3 coord = gas.brick_coord(index);
        const int first = coord[axis];
        bool starts_row = true;
        for (int back = 1; back <= 2 * margin && starts_row; ++back) starts_row = !is_stored(coord, first - back);
        if (!starts_row) continue;
        int last = first;
        for (int next = first + 1; next <= last + 2 * margin; ++next) last = is_stored(coord, next) ? next : last;
        coord[axis] = std::max(first - margin, 0);
        rows.push_back({axis, coord, std::min(last + margin + 1, gas.brick_resolution()[axis]) - coord[axis]});
    }
    return rows;
}

/// The cells whose faces `compute_face_courants` reads.
CellBox stencil_cells(const GasGrid& gas, const BrickRow& row) {
    const glm::ivec3 end = (row.brick_coord(row.bricks - 1) + 1) * brick_side;
    return {row.first * brick_side / gas.subdivide - 1, end / gas.subdivide + 1};
}

std::vector<NewBrick> advect_row(const GasFlow& flow, const BrickRow& row, double seconds,
                                 const GasThresholds& thresholds, GasGrid& gas) {
    static thread_local std::vector<RowSlice> courants;
    static thread_local std::vector<BundleSlice> buffer;
    static thread_local std::vector<Brick*> stored;  // each brick's channels, or null
    const int first = row.first[row.axis] * brick_side;
    const int length = std::min(row.bricks * brick_side, gas.resolution()[row.axis] - first);
    courants.resize(length + 1);
    compute_face_courants(flow, gas, row, seconds, courants);
    // Gas leaves a row only through a side of the box.
    if (first > 0) courants.front().fill(0);
    if (first + length < gas.resolution()[row.axis]) courants.back().fill(0);

    buffer.assign(row.bricks * brick_side + 4, {});
    BundleSlice* values = buffer.data() + 2;
    stored.clear();
    for (int ordinal = 0; ordinal < row.bricks; ++ordinal) {
        const int32_t index = gas.find(row.brick_coord(ordinal));
        stored.push_back(index == SparseGrid::no_brick ? nullptr : &gas.brick(index, 0));
    }
    const auto diffusion = static_cast<float>(flow.diffusivity * seconds / (gas.voxel_size * gas.voxel_size));
    std::vector<NewBrick> added(row.bricks);
    for (int bundle = 0; bundle < bundles_per_row; ++bundle) {
        for (int channel = 0; channel < gas.channels(); ++channel) {
            for (int ordinal = 0; ordinal < row.bricks; ++ordinal) {
                BundleSlice* slices = values + ordinal * brick_side;
                if (stored[ordinal] == nullptr) std::fill_n(slices, brick_side, BundleSlice{});
                if (stored[ordinal] != nullptr) copy_bundle<false>(stored[ordinal][channel], row.axis, bundle, slices);
            }
            const Bundle lines{values, courants.data(), bundle * bundle_lines, length, diffusion};
            if (!HWY_DYNAMIC_DISPATCH(advect_bundle)(lines, max_passes, is_smoke_channel(channel))) continue;
            for (int ordinal = 0; ordinal < row.bricks; ++ordinal) {
                BundleSlice* slices = values + ordinal * brick_side;
                Brick* channels = stored[ordinal];
                if (channels == nullptr) {
                    const float largest = HWY_DYNAMIC_DISPATCH(max_of_slices)(slices, brick_side);
                    if (largest < 0.01F * thresholds[channel]) continue;
                    added[ordinal].coord = row.brick_coord(ordinal);
                    added[ordinal].channels.resize(gas.channels());
                    added[ordinal].is_worth_keeping |= largest >= thresholds[channel];
                    channels = added[ordinal].channels.data();
                }
                copy_bundle<true>(channels[channel], row.axis, bundle, slices);
            }
        }
    }
    std::erase_if(added, [](const NewBrick& brick) { return !brick.is_worth_keeping; });
    return added;
}

}  // namespace

void advect_gas(const GasFlow& flow, int axis, double seconds, const GasThresholds& thresholds, GasGrid& gas) {
    // In bricks: four cells, the furthest that gas goes in a substep.
    const int margin = (4 * gas.subdivide + brick_side - 1) / brick_side;
    const std::vector<BrickRow> rows = find_rows(gas, axis, margin);
    std::vector<CellBox> boxes;
    boxes.reserve(rows.size());
    for (const BrickRow& row : rows) boxes.push_back(stencil_cells(gas, row));
    flow.ambient.evaluate(boxes);

    std::vector<std::vector<NewBrick>> added(rows.size());
    parallel_for(rows.size(),
                 [&](size_t index) { added[index] = advect_row(flow, rows[index], seconds, thresholds, gas); });
    for (std::vector<NewBrick>& of_row : added) {
        for (NewBrick& brick : of_row) gas.add(brick.coord, std::move(brick.channels));
    }
}

}  // namespace plume::air
#endif
