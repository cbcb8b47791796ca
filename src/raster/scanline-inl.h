/// Scan conversion of triangles, a SIMD vector of pixels at a time. Extends lanes-inl.h.

#include "core/image/rect.h"
#include "core/simd/lanes-inl.h"
#include "raster/screen_triangle.h"

#if defined(PLUME_RASTER_SCANLINE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PLUME_RASTER_SCANLINE_INL
#undef PLUME_RASTER_SCANLINE_INL
#else
#define PLUME_RASTER_SCANLINE_INL
#endif

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// The pixels of one row from `x` on, sampled at their centres.
struct Fragments {
    int x, row;
    Mask is_covered;
    Floats nearness;
};

/// The first row or column whose centre is at or after `coordinate`, within `low` to `high`.
HWY_INLINE Ints first_centers(Floats coordinate, int low, int high) {
    return truncate_in_range(
        hn::Ceil(clamp(coordinate - broadcast(0.5F), static_cast<float>(low), static_cast<float>(high))));
}

/// Calls `fill(Fragments)` for the pixels of a triangle that are within `area`. A vector may start at the area's right
/// side. Both triangles of an edge walk it from its upper end, so each pixel is in exactly one of them.
template <class Fill>
HWY_INLINE void scan_triangle(const ScreenTriangle& triangle, const Rect& area, const Fill& fill) {
    const glm::vec3 low = triangle.low();
    const glm::vec3 high = triangle.high();
    const int first_row = hn::GetLane(first_centers(broadcast(low.y), area.top, area.bottom));
    const int end_row = hn::GetLane(first_centers(broadcast(high.y), area.top, area.bottom));
    if (first_row == end_row) return;
    const glm::vec2 slope = triangle.slope();

    const auto order = [](glm::vec3& upper, glm::vec3& lower) HWY_ATTR {
        const std::array ends{upper, lower};
        const size_t first = upper.y > lower.y ? 1 : 0;  // as an index, since a branch would mispredict
        upper = ends[first];
        lower = ends[1 - first];
    };
    glm::vec3 top = triangle.a, middle = triangle.b, bottom = triangle.c;
    order(top, middle);
    order(middle, bottom);
    order(top, middle);

    for (int rows = first_row; rows < end_row; rows += lanes) {
        const Floats y = hn::ConvertTo(float_tag, iota(rows)) + broadcast(0.5F);
        const auto edge = [y](const glm::vec3& from, const glm::vec3& to) HWY_ATTR {
            return broadcast(from.x) +
                   (y - broadcast(from.y)) * broadcast((to.x - from.x) / std::max(to.y - from.y, 1e-12F));
        };
        const Floats one = edge(top, bottom);
        const Floats other = hn::IfThenElse(y < broadcast(middle.y), edge(top, middle), edge(middle, bottom));
        HWY_ALIGN int32_t begins[lanes], ends[lanes];
        HWY_ALIGN float at_rows[lanes];
        hn::Store(first_centers(hn::Min(one, other), area.left, area.right), int_tag, begins);
        hn::Store(first_centers(hn::Max(one, other), area.left, area.right), int_tag, ends);
        hn::Store(broadcast(top.z) + (y - broadcast(top.y)) * broadcast(slope.y), float_tag, at_rows);

        for (int row = 0; row < std::min<int>(end_row - rows, lanes); ++row) {
            int x = begins[row];
            do {  // an empty span changes nothing, and a test for it would mispredict
                const Ints columns = iota(x);
                const Floats across = hn::ConvertTo(float_tag, columns) + broadcast(0.5F) - broadcast(top.x);
                fill(Fragments{x, rows + row, hn::RebindMask(float_tag, columns < broadcast_int(ends[row])),
                               clamp(broadcast(at_rows[row]) + across * broadcast(slope.x), low.z, high.z)});
            } while ((x += lanes) < ends[row]);
        }
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
