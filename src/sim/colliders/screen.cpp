#include "sim/colliders/screen.h"

#include <bit>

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

/// The columns of a position are never uniform, and not asking saves reading the mask again after each store.
HWY_INLINE Floats3 point_at(const Columns& points, size_t row) {
    return {hn::Load(float_tag, &points[0].rows[row]), hn::Load(float_tag, &points[1].rows[row]),
            hn::Load(float_tag, &points[2].rows[row])};
}

/// Whether the span between `a` and `b`, padded, lies wholly outside [low, high].
HWY_INLINE Mask misses(Floats a, Floats b, Floats padding, Floats low, Floats high) {
    return hn::Or(hn::Min(a, b) - padding > high, hn::Max(a, b) + padding < low);
}

HWY_INLINE void suspect_unless(Mask clear, Column& suspect, size_t row) {
    store(hn::IfThenElse(clear, load(suspect, row), all(1)), suspect, row);
}

void screen_plane(const Paths& paths, const HalfSpace& plane, Column& suspect) {
    const Floats3 normal = all3(plane.normal);
    const Floats offset = all(static_cast<float>(plane.offset));
    for (size_t row = 0; row < paths.count; row += lanes) {
        const Floats start = dot(point_at(paths.from, row), normal);
        const Floats end = dot(point_at(paths.to, row), normal);
        suspect_unless(misses(start, end, load(paths.padding, row), offset, offset), suspect, row);
    }
}

/// The cell that holds a place, or the nearest one. Unused rows may hold NaN, which gives cell 0.
HWY_INLINE Floats cell_at(Floats place, Floats last) {
    return hn::Floor(hn::Min(hn::IfThenElseZero(place > all(0), place), last));
}

/// The signed field of `bits` bits that starts at bit `first`.
template <int first, int bits>
HWY_INLINE Floats signed_field(Ints word) {
    return hn::ConvertTo(float_tag, hn::ShiftRight<32 - bits>(hn::ShiftLeft<32 - bits - first>(word)));
}

/// A vector of paths on its way through the guide. Lengths are in cells, from the middle of each one's cell.
struct Lookup {
    Floats3 from;
    Floats3 to;
    Floats padding;
    Ints ball;
    Ints slab;
    Mask outside;
    size_t row;

    HWY_INLINE Mask clear() const {
        const Ints radius = hn::BitCast(int_tag, hn::ShiftRight<24>(hn::BitCast(word_tag, ball)));
        const Floats room = hn::ConvertTo(float_tag, radius) * all(Guide::radius_unit) - padding;
        const Mask in_ball = hn::Max(dot(from, from), dot(to, to)) < room * hn::Abs(room);
        const Floats3 normal{signed_field<0, 8>(ball), signed_field<8, 8>(ball), signed_field<16, 8>(ball)};
        const Mask off_slab = misses(dot(from, normal), dot(to, normal), padding * all(Guide::normal_length),
                                     signed_field<0, 16>(slab), signed_field<16, 16>(slab));
        return hn::Or(outside, hn::And(in_ball, off_slab));
    }
};

/// In three loops, so that the gathers of a whole block wait for memory together.
void screen_zone(const Paths& paths, const Zone& zone, Column& suspect) {
    static_assert(sizeof(Guide::Cell) == 8 && std::endian::native == std::endian::little);
    const Guide& guide = zone.guide;
    const Floats3 low = all3(zone.tree.bounds().low);
    const Floats3 high = all3(zone.tree.bounds().high);
    const Floats3 origin = all3(guide.origin());
    const Floats scale = all(static_cast<float>(guide.cells_per_metre()));
    const Floats3 last = all3(guide.counts() - 1);
    const Floats3 strides = all3(2 * glm::ivec3(1, guide.counts().x, guide.counts().x * guide.counts().y));

    std::array<Lookup, block_capacity / lanes> storage;
    size_t count = 0;
    for (size_t row = 0; row < paths.count; row += lanes) {
        const Floats3 from = point_at(paths.from, row);
        const Floats3 to = point_at(paths.to, row);
        const Floats padding = load(paths.padding, row);
        const Mask outside =
            hn::Or(hn::Or(misses(from.x, to.x, padding, low.x, high.x), misses(from.y, to.y, padding, low.y, high.y)),
                   misses(from.z, to.z, padding, low.z, high.z));
        if (hn::AllTrue(float_tag, outside)) continue;
        const Floats3 a = (from - origin) * scale;
        const Floats3 b = (to - origin) * scale;
        const Floats3 place = (a + b) * all(0.5F);
        const Floats3 cell{cell_at(place.x, last.x), cell_at(place.y, last.y), cell_at(place.z, last.z)};
        const Floats3 middle = cell + all3(Vec3(0.5));
        const Ints word = hn::ConvertTo(int_tag, dot(cell, strides));
        storage[count++] = {a - middle, b - middle, padding * scale, word, word, outside, row};
    }
    const std::span lookups(storage.data(), count);
    const auto* words = reinterpret_cast<const int32_t*>(guide.cells().data());
    for (Lookup& lookup : lookups) lookup.ball = hn::GatherIndex(int_tag, words, lookup.ball);
    for (Lookup& lookup : lookups) {
        lookup.slab = hn::GatherIndex(int_tag, words + 1, lookup.slab);
        suspect_unless(lookup.clear(), suspect, lookup.row);
    }
}

}  // namespace

bool screen_rows(const Scenery& scenery, const Flight& flight, const Column& margin, Column& suspect) {
    Column padding;
    const Paths paths{flight.batch.block.position, flight.position, padding, flight.batch.count()};
    // Two skins and more: enough for the widest trigger, and for the rounding of these floats.
    const Floats least_padding = all(static_cast<float>(2 * scenery.least_skin()));
    const Floats padding_per_metre = all(8 * Scenery::skin_per_metre);
    for (size_t row = 0; row < paths.count; row += lanes) {
        const Floats coordinate =
            hn::Max(largest_magnitude(point_at(paths.from, row)), largest_magnitude(point_at(paths.to, row)));
        store(load(margin, row) + least_padding + padding_per_metre * coordinate, padding, row);
        store(all(0), suspect, row);
    }
    suspect.set_uniform(false);

    for (const Face& plane : scenery.endless_planes()) screen_plane(paths, plane.plane, suspect);
    for (const Zone& zone : scenery.zones()) screen_zone(paths, zone, suspect);

    Floats any = all(0);
    for (size_t row = 0; row < paths.count; row += lanes) {
        const Mask moving = hn::And(in_use(row, paths.count), load(flight.span, row) > all(0));
        const Floats flags = hn::IfThenElseZero(moving, load(suspect, row));
        store(flags, suspect, row);
        any += flags;
    }
    return !hn::AllFalse(float_tag, any > all(0));
}

size_t list_rows(const Column& suspect, size_t count, RowList& rows) {
    size_t found = 0;
    for (size_t row = 0; row < count; row += lanes) {
        const Ints indices = hn::Iota(int_tag, 0) + all_ints(static_cast<int32_t>(row));
        found +=
            hn::CompressStore(indices, hn::RebindMask(int_tag, load(suspect, row) > all(0)), int_tag, &rows[found]);
    }
    return found;
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(screen_rows);
HWY_EXPORT(list_rows);

bool screen(const Scenery& scenery, const Flight& flight, const Column& margin, Column& suspect) {
    return HWY_DYNAMIC_DISPATCH(screen_rows)(scenery, flight, margin, suspect);
}

std::span<const int32_t> list_suspects(const Column& suspect, size_t count, RowList& rows) {
    return {rows.data(), HWY_DYNAMIC_DISPATCH(list_rows)(suspect, count, rows)};
}

}  // namespace plume
#endif
