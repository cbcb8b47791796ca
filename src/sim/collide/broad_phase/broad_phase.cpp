#include "sim/collide/broad_phase/broad_phase.h"

#include <bit>
#include <cstring>

#include "sim/collide/collision_world.h"
#include "sim/collide/kinematic/kinematic_body.h"

#define HWY_TARGET_INCLUDE "sim/collide/broad_phase/broad_phase.cpp"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {
namespace {

struct PathSegments {
    const Column3& from;
    const Column3& to;
    const Column& padding;
    size_t count;
};

/// Position columns are never uniform. Skipping that check saves reloading the column's mask after each store.
HWY_INLINE Floats3 point_at(const Column3& points, size_t row) {
    return {hn::Load(float_tag, &points[0].rows[row]), hn::Load(float_tag, &points[1].rows[row]),
            hn::Load(float_tag, &points[2].rows[row])};
}

/// Whether the interval between `a` and `b`, padded, lies wholly outside [low, high].
HWY_INLINE Mask misses(Floats a, Floats b, Floats padding, Floats low, Floats high) {
    return hn::Or(hn::Min(a, b) - padding > high, hn::Max(a, b) + padding < low);
}

void broad_phase_plane(const PathSegments& paths, const HalfSpace& plane, RowSet& candidates) {
    const Floats3 normal = broadcast3(plane.normal);
    const Floats offset = broadcast(static_cast<float>(plane.offset));
    for (size_t row = 0; row < paths.count; row += lanes) {
        const Floats start = dot(point_at(paths.from, row), normal);
        const Floats end = dot(point_at(paths.to, row), normal);
        candidates.add(row, mask_bits(hn::Not(misses(start, end, load(paths.padding, row), offset, offset))));
    }
}

void broad_phase_sphere(const PathSegments& paths, const CollisionSphere& sphere, RowSet& candidates) {
    const Floats3 center = broadcast3(sphere.center);
    const Floats radius = broadcast(static_cast<float>(sphere.radius));
    const Floats rounding =
        broadcast(static_cast<float>(0x1p-20 * (sphere.radius + max_component(glm::abs(sphere.center)))));
    for (size_t row = 0; row < paths.count; row += lanes) {
        const Floats3 from = point_at(paths.from, row) - center;
        const Floats3 to = point_at(paths.to, row) - center;
        const Floats3 delta = to - from;
        const Floats3 nearest =
            from + delta * clamp(hn::Neg(dot(from, delta)) / (dot(delta, delta) + broadcast(1e-30F)), 0, 1);
        const Floats outer = radius + load(paths.padding, row) + rounding;
        const Floats inner = radius - load(paths.padding, row) - rounding;
        const Mask clear = hn::Or(dot(nearest, nearest) > outer * outer,
                                  hn::Max(dot(from, from), dot(to, to)) < inner * hn::Abs(inner));
        candidates.add(row, mask_bits(hn::Not(clear)));
    }
}

/// The cell that contains a position, or the nearest one. Unused rows may hold NaN, which gives cell 0.
HWY_INLINE Floats cell_at(Floats position, Floats last) {
    return hn::Floor(hn::Min(hn::IfThenElseZero(position > broadcast(0), position), last));
}

/// The signed field of `bits` bits that starts at bit `first`.
template <int first, int bits>
HWY_INLINE Floats signed_field(Ints word) {
    return hn::ConvertTo(float_tag, hn::ShiftRight<32 - bits>(hn::ShiftLeft<32 - bits - first>(word)));
}

/// Whether a path stays in its cell's ball and outside its slab. Lengths are in cells, from the cell's centre.
HWY_INLINE Mask is_clear(const Floats3& from, const Floats3& to, Floats padding, const int32_t* cell_words) {
    static_assert(sizeof(BroadPhaseGrid::Cell) == 8 && std::endian::native == std::endian::little);
    Ints ball;
    Ints slab;
    hn::LoadInterleaved2(int_tag, cell_words, ball, slab);
    const Ints radius = hn::BitCast(int_tag, hn::ShiftRight<24>(hn::BitCast(uint_tag, ball)));
    const Floats free_radius = hn::ConvertTo(float_tag, radius) * broadcast(BroadPhaseGrid::radius_unit) - padding;
    const Mask in_ball = hn::Max(dot(from, from), dot(to, to)) < free_radius * hn::Abs(free_radius);
    const Floats3 normal{signed_field<0, 8>(ball), signed_field<8, 8>(ball), signed_field<16, 8>(ball)};
    return hn::And(in_ball,
                   misses(dot(from, normal), dot(to, normal), padding * broadcast(BroadPhaseGrid::normal_length),
                          signed_field<0, 16>(slab), signed_field<16, 16>(slab)));
}

HWY_INLINE RowSet overlapping_box(const PathSegments& paths, const Bounds& box) {
    const Floats3 low = broadcast3(box.min);
    const Floats3 high = broadcast3(box.max);
    RowSet overlapping;
    for (size_t row = 0; row < paths.count; row += lanes) {
        const Floats3 from = point_at(paths.from, row);
        const Floats3 to = point_at(paths.to, row);
        const Floats padding = load(paths.padding, row);
        const Mask outside =
            hn::Or(hn::Or(misses(from.x, to.x, padding, low.x, high.x), misses(from.y, to.y, padding, low.y, high.y)),
                   misses(from.z, to.z, padding, low.z, high.z));
        overlapping.add(row, mask_bits(hn::Not(outside)));
    }
    return overlapping;
}

/// Split into several loops, so that the cache misses of a whole block overlap. Scalar loads of whole cells are quicker
/// than gathers.
void broad_phase_group(const PathSegments& paths, const CollisionWorld::GroupView& view, RowSet& candidates) {
    const RowSet overlapping = overlapping_box(paths, view.bounds);
    const BroadPhaseGrid& grid = *view.grid;
    const Floats3 origin = broadcast3(grid.origin());
    const Floats scale = broadcast(static_cast<float>(grid.cells_per_metre()));
    const Floats3 last = broadcast3(grid.resolution() - 1);
    const Floats3 strides = broadcast3(glm::ivec3(1, grid.resolution().x, grid.resolution().x * grid.resolution().y));

    struct Lookup {
        Floats3 from;
        Floats3 to;
        size_t row;
    };
    std::array<Lookup, block_capacity / lanes> lookups;
    alignas(64) std::array<int32_t, block_capacity> indices;
    size_t count = 0;
    for (size_t row = 0; row < paths.count; row += lanes) {
        if (overlapping.bits(row, lanes) == 0) continue;
        const Floats3 a = (point_at(paths.from, row) - origin) * scale;
        const Floats3 b = (point_at(paths.to, row) - origin) * scale;
        const Floats3 position = (a + b) * broadcast(0.5F);
        const Floats3 cell{cell_at(position.x, last.x), cell_at(position.y, last.y), cell_at(position.z, last.z)};
        const Floats3 center = cell + broadcast3(Vec3(0.5));
        hn::Store(hn::ConvertTo(int_tag, dot(cell, strides)), int_tag, &indices[count * lanes]);
        lookups[count++] = {a - center, b - center, row};
    }
    alignas(64) std::array<int32_t, 2 * block_capacity> words;
    const BroadPhaseGrid::Cell* cells = grid.cells().data();
#pragma GCC unroll 4
    for (size_t i = 0; i < count * lanes; ++i)
        std::memcpy(&words[2 * i], &cells[indices[i]], sizeof(BroadPhaseGrid::Cell));
    for (size_t i = 0; i < count; ++i) {
        const auto& [from, to, row] = lookups[i];
        const Mask clear = is_clear(from, to, load(paths.padding, row) * scale, &words[2 * i * lanes]);
        candidates.add(row, overlapping.bits(row, lanes) & ~mask_bits(clear));
    }
}

RowSet broad_phase_paths(const CollisionWorld& world, const Column3& from, const Column3& to, const Column& margin,
                         size_t count) {
    static thread_local Column padding;
    const PathSegments paths{from, to, padding, count};
    // Over two skins: enough for the largest hit distance, and for the rounding error of these floats.
    const Floats min_padding = broadcast(static_cast<float>(2 * world.min_skin()));
    const Floats padding_per_metre = broadcast(8 * CollisionWorld::skin_per_metre);
    for (size_t row = 0; row < paths.count; row += lanes) {
        const Floats coordinate =
            hn::Max(max_abs_component(point_at(paths.from, row)), max_abs_component(point_at(paths.to, row)));
        store(load(margin, row) + min_padding + padding_per_metre * coordinate, padding, row);
    }

    RowSet candidates;
    for (const Face& plane : world.infinite_planes()) broad_phase_plane(paths, plane.plane, candidates);
    for (const CollisionSphere& sphere : world.spheres()) broad_phase_sphere(paths, sphere, candidates);
    for (const CollisionWorld::GroupView& view : world.groups()) broad_phase_group(paths, view, candidates);
    return candidates;
}

HWY_INLINE Floats3 to_local(const Pose& pose, const Floats3& point) {
    const Floats3 offset = point - broadcast3(pose.translation);
    return {dot(offset, broadcast3(pose.rotation[0])), dot(offset, broadcast3(pose.rotation[1])),
            dot(offset, broadcast3(pose.rotation[2]))};
}

}  // namespace

void keep_moving_rows(const StepMotion& motion, RowSet& rows) {
    const size_t count = motion.batch.count();
    for (size_t row = 0; row < count; row += lanes) {
        if (motion.duration.is_uniform() && motion.duration[0] > 0 && row + lanes <= count) continue;
        rows.remove(row,
                    mask_bits(hn::Not(hn::And(active_lanes(row, count), load(motion.duration, row) > broadcast(0)))));
    }
}

RowSet broad_phase_static(const CollisionWorld& world, const StepMotion& motion, const Column& margin) {
    RowSet candidates =
        broad_phase_paths(world, motion.batch.block.position, motion.position, margin, motion.batch.count());
    keep_moving_rows(motion, candidates);
    return candidates;
}

RowSet broad_phase_kinematic(const BodyMotion& body_motion, const CollisionWorld& world, const StepMotion& motion,
                             const RowSet& rows, const Column& margin, ValueRange fractions) {
    static thread_local Column3 from;
    static thread_local Column3 to;
    static thread_local Column padded_margin;
    const Floats max_translation = broadcast(static_cast<float>(
        max_component(glm::max(glm::abs(body_motion.start().translation), glm::abs(body_motion.end().translation)))));
    // Only the vectors that have any of `rows` are taken to the body's frame, and there they are packed together.
    std::array<size_t, block_capacity / lanes> source_rows;
    size_t packed = 0;
    for (size_t row = 0; row < motion.batch.count(); row += lanes) {
        if (rows.bits(row, lanes) == 0) continue;
        const Floats3 start = point_at(motion.batch.block.position, row);
        const Floats3 end = point_at(motion.position, row);
        store(to_local(body_motion.start(), start + (end - start) * broadcast(fractions.low)), from, packed);
        store(to_local(body_motion.end(), start + (end - start) * broadcast(fractions.high)), to, packed);
        // Both the skin and the rounding error of the change of frame scale with the world coordinates.
        const Floats coordinate = max_translation + hn::Max(max_abs_component(start), max_abs_component(end));
        store(load(margin, row) + broadcast(8 * CollisionWorld::skin_per_metre) * coordinate, padded_margin, packed);
        source_rows[packed / lanes] = row;
        packed += lanes;
    }
    const RowSet packed_candidates = broad_phase_paths(world, from, to, padded_margin, packed);
    RowSet candidates;
    for (size_t first = 0; first < packed; first += lanes) {
        const size_t row = source_rows[first / lanes];
        const uint32_t newborns = mask_bits(load(motion.batch.age, row) <= broadcast(0));
        candidates.add(row, rows.bits(row, lanes) & (packed_candidates.bits(first, lanes) | newborns));
    }
    return candidates;
}

void compute_path_bounds(const StepMotion& motion, double seconds, double min_skin, PathBounds& paths) {
    // More than `max_stuck_distance`.
    constexpr double skins = 40;
    const Block& block = motion.batch.block;
    paths.count = block.count;
    for (size_t row = 0; row < block.count; row += lanes) {
        const Floats3 start = point_at(block.position, row);
        const Floats3 end = point_at(motion.position, row);
        const Floats3 delta = end - start;
        const Floats3 coast = load(block.velocity, row) * broadcast(static_cast<float>(seconds));
        const Floats padding = hn::Sqrt(hn::Max(dot(delta, delta), dot(coast, coast))) +
                               broadcast(static_cast<float>(skins * min_skin)) +
                               broadcast(skins * CollisionWorld::skin_per_metre) * max_abs_component(start);
        store(Floats3{start.x - padding, start.y - padding, start.z - padding}, paths.low, row);
        store(Floats3{start.x + padding, start.y + padding, start.z + padding}, paths.high, row);
    }
}

RowSet overlapping_paths(const PathBounds& paths, const Bounds& box) {
    const Floats3 box_low = broadcast3(box.min);
    const Floats3 box_high = broadcast3(box.max);
    RowSet rows;
    for (size_t row = 0; row < paths.count; row += lanes) {
        const Floats3 low = point_at(paths.low, row);
        const Floats3 high = point_at(paths.high, row);
        const Mask starts_before = hn::And(hn::And(low.x <= box_high.x, low.y <= box_high.y), low.z <= box_high.z);
        const Mask ends_after = hn::And(hn::And(high.x >= box_low.x, high.y >= box_low.y), high.z >= box_low.z);
        rows.add(row, mask_bits(hn::And(starts_before, ends_after)));
    }
    if (const size_t last = paths.count / lanes * lanes; last < paths.count)
        rows.remove(last, mask_bits(hn::Not(active_lanes(last, paths.count))));
    return rows;
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(keep_moving_rows);
HWY_EXPORT(broad_phase_static);
HWY_EXPORT(broad_phase_kinematic);
HWY_EXPORT(compute_path_bounds);
HWY_EXPORT(overlapping_paths);

void PathBounds::compute(const StepMotion& motion, double seconds, double min_skin) {
    HWY_DYNAMIC_DISPATCH(compute_path_bounds)(motion, seconds, min_skin, *this);
}

RowSet PathBounds::overlapping(const Bounds& box) const {
    return HWY_DYNAMIC_DISPATCH(overlapping_paths)(*this, box);
}

void keep_moving(const StepMotion& motion, RowSet& rows) {
    HWY_DYNAMIC_DISPATCH(keep_moving_rows)(motion, rows);
}

RowSet broad_phase(const BodyMotion& body_motion, const CollisionWorld& world, const StepMotion& motion,
                   const RowSet& rows, const Column& margin, ValueRange fractions) {
    return HWY_DYNAMIC_DISPATCH(broad_phase_kinematic)(body_motion, world, motion, rows, margin, fractions);
}

RowSet broad_phase(const CollisionWorld& world, const StepMotion& motion, const Column& margin) {
    return HWY_DYNAMIC_DISPATCH(broad_phase_static)(world, motion, margin);
}

}  // namespace plume
#endif
