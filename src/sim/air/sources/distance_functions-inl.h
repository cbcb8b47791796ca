/// Signed distance functions of the primitive shapes, for SIMD kernels. Include it after core/simd/lanes-inl.h.

#include <algorithm>

#if defined(PLUME_SIM_AIR_DISTANCE_FUNCTIONS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PLUME_SIM_AIR_DISTANCE_FUNCTIONS_INL
#undef PLUME_SIM_AIR_DISTANCE_FUNCTIONS_INL
#else
#define PLUME_SIM_AIR_DISTANCE_FUNCTIONS_INL
#endif

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

HWY_INLINE Floats length_of(const Floats3& vector) {
    return hn::Sqrt(dot(vector, vector));
}
HWY_INLINE Floats length_of(Floats x, Floats y) {
    return hn::Sqrt(x * x + y * y);
}

struct SegmentDistance {
    glm::vec3 from;
    glm::vec3 edge;
    glm::vec3 projector;  ///< The edge over its squared length.

    SegmentDistance(const Vec3& start, const Vec3& end)
        : from(start),
          edge(end - start),
          projector((end - start) / std::max(glm::dot(end - start, end - start), 1e-24)) {}

    HWY_INLINE Floats operator()(const Floats3& point) const {
        const Floats3 offset = point - broadcast3(from);
        return length_of(offset - broadcast3(edge) * clamp(dot(offset, broadcast3(projector)), 0, 1));
    }
};

HWY_INLINE Floats distance_to_box(const Floats3& point, const glm::vec3& half_size) {
    const Floats3 gap = Floats3{hn::Abs(point.x), hn::Abs(point.y), hn::Abs(point.z)} - broadcast3(half_size);
    const Floats zero = broadcast(0);
    return length_of({hn::Max(gap.x, zero), hn::Max(gap.y, zero), hn::Max(gap.z, zero)}) +
           hn::Min(hn::Max(gap.x, hn::Max(gap.y, gap.z)), zero);
}

/// Perpendicular to Y.
HWY_INLINE Floats distance_to_disc(const Floats3& point, float radius) {
    return length_of(hn::Max(length_of(point.x, point.z) - broadcast(radius), broadcast(0)), point.y);
}

HWY_INLINE Floats distance_to_ring(const Floats3& point, const glm::vec3& unit_normal, float radius) {
    const Floats height = dot(point, broadcast3(unit_normal));
    return length_of(length_of(point - broadcast3(unit_normal) * height) - broadcast(radius), height);
}

/// The base is at Y = 0. Without `is_solid` only the side counts.
HWY_INLINE Floats distance_to_cone(const Floats3& point, float radius, float height, bool is_solid) {
    const Floats3 in_section{length_of(point.x, point.z), point.y, broadcast(0)};
    const Floats to_side = SegmentDistance({radius, 0, 0}, {0, height, 0})(in_section);
    if (!is_solid) return to_side;
    const Floats distance = hn::Min(to_side, distance_to_disc(point, radius));
    const Floats beyond_side = in_section.x * broadcast(height) + (point.y - broadcast(height)) * broadcast(radius);
    return hn::IfThenElse(hn::And(point.y > broadcast(0), beyond_side < broadcast(0)), hn::Neg(distance), distance);
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
