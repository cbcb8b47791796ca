#include "sim/colliders/screen.h"

#include <bit>
#include <cstring>

#include "sim/colliders/mover.h"
#include "sim/colliders/scenery.h"

#define HWY_TARGET_INCLUDE "sim/colliders/screen.cpp"
#include "sim/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {
namespace {

struct Paths {
    const Columns& from;
    const Columns& to;
    const Column& padding;
    size_t count;
};

/// Position columns are never uniform. Skipping that check saves reloading the column's mask after each store.
HWY_INLINE Floats3 point_at(const Columns& points, size_t row) {
    return {hn::Load(float_tag, &points[0].rows[row]), hn::Load(float_tag, &points[1].rows[row]),
            hn::Load(float_tag, &points[2].rows[row])};
}

/// Whether the interval between `a` and `b`, padded, lies wholly outside [low, high].
HWY_INLINE Mask misses(Floats a, Floats b, Floats padding, Floats low, Floats high) {
    return hn::Or(hn::Min(a, b) - padding > high, hn::Max(a, b) + padding < low);
}

void screen_plane(const Paths& paths, const HalfSpace& plane, RowSet& suspects) {
    const Floats3 normal = all3(plane.normal);
    const Floats offset = all(static_cast<float>(plane.offset));
    for (size_t row = 0; row < paths.count; row += lanes) {
        const Floats start = dot(point_at(paths.from, row), normal);
        const Floats end = dot(point_at(paths.to, row), normal);
        suspects.add(row, bits_of(hn::Not(misses(start, end, load(paths.padding, row), offset, offset))));
    }
}

void screen_globe(const Paths& paths, const Globe& globe, RowSet& suspects) {
    const Floats3 center = all3(globe.center);
    const Floats radius = all(static_cast<float>(globe.radius));
    const Floats rounding = all(static_cast<float>(0x1p-20 * (globe.radius + largest(glm::abs(globe.center)))));
    for (size_t row = 0; row < paths.count; row += lanes) {
        const Floats3 from = point_at(paths.from, row) - center;
        const Floats3 to = point_at(paths.to, row) - center;
        const Floats3 move = to - from;
        const Floats3 nearest = from + move * clamp(hn::Neg(dot(from, move)) / (dot(move, move) + all(1e-30F)), 0, 1);
        const Floats outer = radius + load(paths.padding, row) + rounding;
        const Floats inner = radius - load(paths.padding, row) - rounding;
        const Mask clear = hn::Or(dot(nearest, nearest) > outer * outer,
                                  hn::Max(dot(from, from), dot(to, to)) < inner * hn::Abs(inner));
        suspects.add(row, bits_of(hn::Not(clear)));
    }
}

/// The cell that contains a position, or the nearest one. Unused rows may hold NaN, which gives cell 0.
HWY_INLINE Floats cell_at(Floats place, Floats last) {
    return hn::Floor(hn::Min(hn::IfThenElseZero(place > all(0), place), last));
}

/// The signed field of `bits` bits that starts at bit `first`.
template <int first, int bits>
HWY_INLINE Floats signed_field(Ints word) {
    return hn::ConvertTo(float_tag, hn::ShiftRight<32 - bits>(hn::ShiftLeft<32 - bits - first>(word)));
}

/// Whether a path stays in its cell's ball and outside its slab. Lengths are in cells, from the cell's centre.
HWY_INLINE Mask is_clear(const Floats3& from, const Floats3& to, Floats padding, const int32_t* cell_words) {
    static_assert(sizeof(Guide::Cell) == 8 && std::endian::native == std::endian::little);
    Ints ball;
    Ints slab;
    hn::LoadInterleaved2(int_tag, cell_words, ball, slab);
    const Ints radius = hn::BitCast(int_tag, hn::ShiftRight<24>(hn::BitCast(word_tag, ball)));
    const Floats room = hn::ConvertTo(float_tag, radius) * all(Guide::radius_unit) - padding;
    const Mask in_ball = hn::Max(dot(from, from), dot(to, to)) < room * hn::Abs(room);
    const Floats3 normal{signed_field<0, 8>(ball), signed_field<8, 8>(ball), signed_field<16, 8>(ball)};
    return hn::And(in_ball, misses(dot(from, normal), dot(to, normal), padding * all(Guide::normal_length),
                                   signed_field<0, 16>(slab), signed_field<16, 16>(slab)));
}

HWY_INLINE RowSet near_box(const Paths& paths, const Bounds& box) {
    const Floats3 low = all3(box.low);
    const Floats3 high = all3(box.high);
    RowSet near;
    for (size_t row = 0; row < paths.count; row += lanes) {
        const Floats3 from = point_at(paths.from, row);
        const Floats3 to = point_at(paths.to, row);
        const Floats padding = load(paths.padding, row);
        const Mask outside =
            hn::Or(hn::Or(misses(from.x, to.x, padding, low.x, high.x), misses(from.y, to.y, padding, low.y, high.y)),
                   misses(from.z, to.z, padding, low.z, high.z));
        near.add(row, bits_of(hn::Not(outside)));
    }
    return near;
}

/// Split into several loops, so that the cache misses of a whole block overlap. Scalar loads of whole cells are quicker
/// than gathers.
void screen_zone(const Paths& paths, const Zone& zone, RowSet& suspects) {
    const RowSet near = near_box(paths, zone.tree.bounds());
    const Guide& guide = zone.guide;
    const Floats3 origin = all3(guide.origin());
    const Floats scale = all(static_cast<float>(guide.cells_per_metre()));
    const Floats3 last = all3(guide.counts() - 1);
    const Floats3 strides = all3(glm::ivec3(1, guide.counts().x, guide.counts().x * guide.counts().y));

    struct Lookup {
        Floats3 from;
        Floats3 to;
        size_t row;
    };
    std::array<Lookup, block_capacity / lanes> lookups;
    alignas(64) std::array<int32_t, block_capacity> indices;
    size_t count = 0;
    for (size_t row = 0; row < paths.count; row += lanes) {
        if (near.among(row, lanes) == 0) continue;
        const Floats3 a = (point_at(paths.from, row) - origin) * scale;
        const Floats3 b = (point_at(paths.to, row) - origin) * scale;
        const Floats3 place = (a + b) * all(0.5F);
        const Floats3 cell{cell_at(place.x, last.x), cell_at(place.y, last.y), cell_at(place.z, last.z)};
        const Floats3 middle = cell + all3(Vec3(0.5));
        hn::Store(hn::ConvertTo(int_tag, dot(cell, strides)), int_tag, &indices[count * lanes]);
        lookups[count++] = {a - middle, b - middle, row};
    }
    alignas(64) std::array<int32_t, 2 * block_capacity> words;
    const Guide::Cell* grid = guide.cells().data();
#pragma GCC unroll 4
    for (size_t i = 0; i < count * lanes; ++i) std::memcpy(&words[2 * i], &grid[indices[i]], sizeof(Guide::Cell));
    for (size_t i = 0; i < count; ++i) {
        const auto& [from, to, row] = lookups[i];
        const Mask clear = is_clear(from, to, load(paths.padding, row) * scale, &words[2 * i * lanes]);
        suspects.add(row, near.among(row, lanes) & ~bits_of(clear));
    }
}

RowSet screen_paths(const Scenery& scenery, const Columns& from, const Columns& to, const Column& margin,
                    size_t count) {
    static thread_local Column padding;
    const Paths paths{from, to, padding, count};
    // Over two skins: enough for the largest hit distance, and for the rounding error of these floats.
    const Floats least_padding = all(static_cast<float>(2 * scenery.least_skin()));
    const Floats padding_per_metre = all(8 * Scenery::skin_per_metre);
    for (size_t row = 0; row < paths.count; row += lanes) {
        const Floats coordinate =
            hn::Max(largest_magnitude(point_at(paths.from, row)), largest_magnitude(point_at(paths.to, row)));
        store(load(margin, row) + least_padding + padding_per_metre * coordinate, padding, row);
    }

    RowSet suspects;
    for (const Face& plane : scenery.endless_planes()) screen_plane(paths, plane.plane, suspects);
    for (const Globe& globe : scenery.globes()) screen_globe(paths, globe, suspects);
    for (const Zone& zone : scenery.zones()) screen_zone(paths, zone, suspects);
    return suspects;
}

HWY_INLINE Floats3 in_frame(const Pose& pose, const Floats3& point) {
    const Floats3 offset = point - all3(pose.shift);
    return {dot(offset, all3(pose.rotation[0])), dot(offset, all3(pose.rotation[1])),
            dot(offset, all3(pose.rotation[2]))};
}

}  // namespace

void keep_moving_rows(const Flight& flight, RowSet& rows) {
    const size_t count = flight.batch.count();
    for (size_t row = 0; row < count; row += lanes) {
        if (flight.span.uniform() && flight.span[0] > 0 && row + lanes <= count) continue;
        rows.remove(row, bits_of(hn::Not(hn::And(in_use(row, count), load(flight.span, row) > all(0)))));
    }
}

RowSet screen_rows(const Scenery& scenery, const Flight& flight, const Column& margin) {
    RowSet suspects = screen_paths(scenery, flight.batch.block.position, flight.position, margin, flight.batch.count());
    keep_moving_rows(flight, suspects);
    return suspects;
}

RowSet screen_rows_in_frame(const Stretch& stretch, const Scenery& scenery, const Flight& flight, const Column& margin,
                            Extent shares) {
    static thread_local Columns from;
    static thread_local Columns to;
    static thread_local Column reach;
    const size_t count = flight.batch.count();
    const Floats shift =
        all(static_cast<float>(largest(glm::max(glm::abs(stretch.start().shift), glm::abs(stretch.end().shift)))));
    for (size_t row = 0; row < count; row += lanes) {
        const Floats3 start = point_at(flight.batch.block.position, row);
        const Floats3 end = point_at(flight.position, row);
        store(in_frame(stretch.start(), start + (end - start) * all(shares.low)), from, row);
        store(in_frame(stretch.end(), start + (end - start) * all(shares.high)), to, row);
        // Both the skin and the rounding error of the change of frame scale with the world coordinates.
        const Floats coordinate = shift + hn::Max(largest_magnitude(start), largest_magnitude(end));
        store(load(margin, row) + all(8 * Scenery::skin_per_metre) * coordinate, reach, row);
    }
    RowSet suspects = screen_paths(scenery, from, to, reach, count);
    for (size_t row = 0; row < count; row += lanes) {
        suspects.add(row, bits_of(load(flight.batch.age, row) <= all(0)));
        suspects.remove(row, bits_of(hn::Not(in_use(row, count))));
    }
    return suspects;
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(keep_moving_rows);
HWY_EXPORT(screen_rows);
HWY_EXPORT(screen_rows_in_frame);

void keep_moving(const Flight& flight, RowSet& rows) {
    HWY_DYNAMIC_DISPATCH(keep_moving_rows)(flight, rows);
}

RowSet screen(const Stretch& stretch, const Scenery& scenery, const Flight& flight, const Column& margin,
              Extent shares) {
    return HWY_DYNAMIC_DISPATCH(screen_rows_in_frame)(stretch, scenery, flight, margin, shares);
}

RowSet screen(const Scenery& scenery, const Flight& flight, const Column& margin) {
    return HWY_DYNAMIC_DISPATCH(screen_rows)(scenery, flight, margin);
}

}  // namespace plume
#endif
