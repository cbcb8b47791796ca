#include "splat/sprite/sheet_filter.h"

#include <algorithm>
#include <atomic>
#include <span>
#include <utility>

#define HWY_TARGET_INCLUDE "splat/sprite/sheet_filter.cpp"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// The distance between the most widely spaced rows of the lattice with the basis `a`, `b`: the area of a cell over the
/// length of the shortest vector, which Lagrange-Gauss reduction finds.
HWY_INLINE Floats row_spacing(Floats3 a, Floats3 b) {
    const Floats tiny = broadcast(1e-30F);
    const Floats3 area = cross(a, b);
    for (int round = 0; round < 2; ++round) {
        b = b - a * hn::Round(dot(a, b) / (dot(a, a) + tiny));
        a = a - b * hn::Round(dot(a, b) / (dot(b, b) + tiny));
    }
    return hn::Sqrt(dot(area, area) / (hn::Min(dot(a, a), dot(b, b)) + tiny));
}

void measure_sheet(const SheetFilter::Lattice& lattice, const Block& block, Column& min_size) {
    min_size.set_uniform(false);
    // The soft footprint's spectrum is near its second zero at this ratio.
    constexpr float size_per_spacing = 3;

    constexpr float max_distance_squared = 1e12F;
    const Ints first_row = broadcast_int(lattice.id_steps[1]);
    const Ints last_row = broadcast_int(static_cast<int32_t>(lattice.positions[0].size()) - 1 - lattice.id_steps[1]);
    for (size_t row = 0; row < block.count; row += lanes) {
        // Unused rows, and ids outside the range, are clamped so that their neighbours are in the table.
        const Uints offsets = hn::Load(uint_tag, block.ids.data() + row) - broadcast_uint(lattice.first_id);
        const Ints own = hn::Min(hn::Max(hn::BitCast(int_tag, offsets), first_row), last_row);
        const Floats3 position = load(block.position, row);
        const auto to_particle = [&](int32_t id_step) HWY_ATTR {
            const Ints index = own + broadcast_int(id_step);
            return Floats3{hn::GatherIndex(float_tag, lattice.positions[0].data(), index),
                           hn::GatherIndex(float_tag, lattice.positions[1].data(), index),
                           hn::GatherIndex(float_tag, lattice.positions[2].data(), index)} -
                   position;
        };
        // Of two opposite neighbours the nearer counts: the other may be dead, or beyond a tear in the sheet.
        const auto to_neighbour = [&](int32_t id_step) HWY_ATTR {
            const Floats3 younger = to_particle(id_step);
            const Floats3 older = to_particle(-id_step);
            const Floats3 nearer = select(dot(younger, younger) < dot(older, older), younger, older);
            return select(dot(nearer, nearer) < broadcast(max_distance_squared), nearer, broadcast3(Vec3(0.0)));
        };
        const Floats spacing = row_spacing(to_neighbour(lattice.id_steps[0]), to_neighbour(lattice.id_steps[1]));
        store(spacing * broadcast(size_per_spacing), min_size, row);
    }
}

void widen_sheet_simd(const Column& min_size, size_t count, Column& size, Column& alpha) {
    for (size_t row = 0; row < count; row += lanes) {
        const Floats width = load(size, row);
        const Floats scale = clamp(load(min_size, row) / (width + broadcast(1e-20F)), 1, max_sheet_scale);
        store(width * scale, size, row);
        store(load(alpha, row) / (scale * scale), alpha, row);
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(measure_sheet);
HWY_EXPORT(widen_sheet_simd);

void SheetFilter::begin(const Simulation::EmitterRange& range) {
    constexpr size_t max_ids_per_particle = 16;
    constexpr float dead_coordinate = 1e15F;
    const size_t ids = range.end_id - range.first_id;
    for (std::vector<float>& axis : lattice_.positions) axis.clear();
    if (ids == 0 || ids > max_ids_per_particle * range.rows) return;

    // In a sheet of n particles that is about square, the nearest neighbours are about √n ids apart.
    const double count = std::min(square_particles_, 2.0 * static_cast<double>(ids));
    auto& [shorter, longer] = lattice_.id_steps = {1, 2};
    while (static_cast<double>(longer) * (shorter + longer) < count) shorter = std::exchange(longer, shorter + longer);
    lattice_.first_id = static_cast<uint32_t>(range.first_id) - static_cast<uint32_t>(longer);
    for (std::vector<float>& axis : lattice_.positions)
        axis.assign(ids + 2 * static_cast<size_t>(longer) + 1, dead_coordinate);
}

void SheetFilter::add(const Block& block) {
    if (lattice_.positions[0].empty()) return;
    for (int axis = 0; axis < 3; ++axis) {
        const std::span<float> positions = lattice_.positions[axis];
        for (size_t row = 0; row < block.count; ++row) {
            const uint32_t index = block.ids[row] - lattice_.first_id;
            if (index >= positions.size()) continue;
            // Atomic, since two blocks may hold the same id.
            std::atomic_ref(positions[index]).store(block.position[axis].rows[row], std::memory_order_relaxed);
        }
    }
}

void SheetFilter::measure(const Block& block, Column& min_size) const {
    if (lattice_.positions[0].empty()) return min_size.fill(0);
    HWY_DYNAMIC_DISPATCH(measure_sheet)(lattice_, block, min_size);
}

void SheetFilter::widen(const Block& block, Appearance::Attributes& attributes) const {
    if (lattice_.positions[0].empty()) return;
    expand_uniform(attributes.size, block.count);
    expand_uniform(attributes.alpha, block.count);
    Column min_size;
    measure(block, min_size);
    HWY_DYNAMIC_DISPATCH(widen_sheet_simd)(min_size, block.count, attributes.size, attributes.alpha);
}

}  // namespace plume
#endif
