#include "sim/colliders/screen.h"

#include <bit>

#include "sim/colliders/scenery.h"

#define HWY_TARGET_INCLUDE "sim/colliders/screen.cpp"
#include "sim/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {
namespace {

struct Paths {
    Floats3 from;
    Floats3 to;
    Floats padding;
};

HWY_INLINE Floats largest_magnitude(const Floats3& vector) {
    return hn::Max(hn::Max(hn::Abs(vector.x), hn::Abs(vector.y)), hn::Abs(vector.z));
}

/// Whether the span between `a` and `b`, padded, lies wholly outside [low, high].
HWY_INLINE Mask misses(Floats a, Floats b, Floats padding, Floats low, Floats high) {
    return hn::Or(hn::Min(a, b) - padding > high, hn::Max(a, b) + padding < low);
}

HWY_INLINE Mask misses_plane(const Paths& paths, const HalfSpace& plane) {
    const Floats3 normal = all3(plane.normal);
    const Floats offset = all(static_cast<float>(plane.offset));
    return misses(dot(paths.from, normal), dot(paths.to, normal), paths.padding, offset, offset);
}

HWY_INLINE Mask misses_box(const Paths& paths, const Bounds& box) {
    const Floats3 low = all3(box.low);
    const Floats3 high = all3(box.high);
    return hn::Or(hn::Or(misses(paths.from.x, paths.to.x, paths.padding, low.x, high.x),
                         misses(paths.from.y, paths.to.y, paths.padding, low.y, high.y)),
                  misses(paths.from.z, paths.to.z, paths.padding, low.z, high.z));
}

/// The cell that holds the middle of a path, or the nearest one. Unused rows may hold NaN, which gives cell 0.
HWY_INLINE Floats cell_between(Floats from, Floats to, int count) {
    const Floats middle = (from + to) * all(0.5F);
    return hn::Floor(hn::Min(hn::IfThenElseZero(middle > all(0), middle), all(static_cast<float>(count - 1))));
}

/// The signed field of `bits` bits that starts at bit `first`.
template <int first, int bits>
HWY_INLINE Floats signed_field(Ints word) {
    return hn::ConvertTo(float_tag, hn::ShiftRight<32 - bits>(hn::ShiftLeft<32 - bits - first>(word)));
}

HWY_INLINE Mask misses_faces(const Paths& paths, const Guide& guide) {
    static_assert(sizeof(Guide::Cell) == 8 && std::endian::native == std::endian::little);
    const Floats scale = all(static_cast<float>(guide.cells_per_metre()));
    const Floats3 origin = all3(guide.origin());
    const Floats3 from = (paths.from - origin) * scale;
    const Floats3 to = (paths.to - origin) * scale;
    const glm::ivec3& counts = guide.counts();
    const Floats3 cell{cell_between(from.x, to.x, counts.x), cell_between(from.y, to.y, counts.y),
                       cell_between(from.z, to.z, counts.z)};

    const Ints index = hn::ConvertTo(int_tag, dot(cell, all3(2 * glm::ivec3(1, counts.x, counts.x * counts.y))));
    const auto* words = reinterpret_cast<const int32_t*>(guide.cells().data());
    const Ints ball = hn::GatherIndex(int_tag, words, index);
    const Ints slab = hn::GatherIndex(int_tag, words + 1, index);

    const Floats3 middle = cell + all3(Vec3(0.5));
    const Floats3 a = from - middle;
    const Floats3 b = to - middle;
    const Floats padding = paths.padding * scale;
    const Ints radius = hn::BitCast(int_tag, hn::ShiftRight<24>(hn::BitCast(word_tag, ball)));
    const Floats room = hn::ConvertTo(float_tag, radius) * all(Guide::radius_unit) - padding;
    const Mask in_ball = hn::Max(dot(a, a), dot(b, b)) < room * hn::Abs(room);

    const Floats3 normal{signed_field<0, 8>(ball), signed_field<8, 8>(ball), signed_field<16, 8>(ball)};
    return hn::And(in_ball, misses(dot(a, normal), dot(b, normal), padding * all(Guide::normal_length),
                                   signed_field<0, 16>(slab), signed_field<16, 16>(slab)));
}

}  // namespace

size_t screen_rows(const Scenery& scenery, const Flight& flight, const Column& margin, RowList& rows) {
    // Two skins and more: enough for the widest trigger, and for the rounding of these floats.
    const Floats least_padding = all(static_cast<float>(2 * scenery.least_skin()));
    const Floats padding_per_metre = all(8 * Scenery::skin_per_metre);
    const size_t count = flight.batch.count();
    size_t found = 0;
    for (size_t row = 0; row < count; row += lanes) {
        Paths paths{load(flight.batch.block.position, row), load(flight.position, row), load(margin, row)};
        const Floats coordinate = hn::Max(largest_magnitude(paths.from), largest_magnitude(paths.to));
        paths.padding += least_padding + padding_per_metre * coordinate;

        const Mask moving = hn::And(in_use(row, count), load(flight.span, row) > all(0));
        Mask clear = moving;
        for (const Face& plane : scenery.endless_planes()) clear = hn::And(clear, misses_plane(paths, plane.plane));
        for (const Zone& zone : scenery.zones()) {
            const Mask outside = misses_box(paths, zone.tree.bounds());
            if (hn::AllTrue(float_tag, outside)) continue;
            clear = hn::And(clear, hn::Or(outside, misses_faces(paths, zone.guide)));
        }
        const auto suspects = hn::RebindMask(int_tag, hn::AndNot(clear, moving));
        found += hn::CompressStore(hn::Iota(int_tag, 0) + all_ints(static_cast<int32_t>(row)), suspects, int_tag,
                                   rows.data() + found);
    }
    return found;
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(screen_rows);

std::span<const int32_t> screen(const Scenery& scenery, const Flight& flight, const Column& margin, RowList& rows) {
    return {rows.data(), HWY_DYNAMIC_DISPATCH(screen_rows)(scenery, flight, margin, rows)};
}

}  // namespace plume
#endif
