/// SIMD shading of particles that have a normal: cards and ribbons.

#include "core/simd/lanes-inl.h"
#include "splat/light/unshadowed_light.h"

#if defined(PLUME_SPLAT_LIGHT_SHADING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PLUME_SPLAT_LIGHT_SHADING_INL
#undef PLUME_SPLAT_LIGHT_SHADING_INL
#else
#define PLUME_SPLAT_LIGHT_SHADING_INL
#endif

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

HWY_INLINE Floats3 sphere_light_at(const SphereLight& sphere_light, const Floats3& point) {
    const Floats3 offset = broadcast3(sphere_light.position) - point;
    return broadcast3(sphere_light.intensity) *
           (broadcast(1) /
            (dot(offset, offset) + broadcast(static_cast<float>(sphere_light.radius * sphere_light.radius))));
}

HWY_INLINE Floats luminance_of(const Floats3& light) {
    return dot(light, broadcast3(Vec3(0.2126, 0.7152, 0.0722)));
}

/// Splits the total light at a point into sun and ambient, so that a surface can be shaded by its normal. The light
/// grid stores no direction, so whatever exceeds most of the unshadowed ambient is attributed to the sun.
class IncidentLight {
public:
    HWY_INLINE IncidentLight(const UnshadowedLight& unshadowed, const Floats3& light)
        : to_sun_(broadcast3(unshadowed.to_sun)) {
        const auto inverse_sun_luminance = static_cast<float>(1 / std::max(luminance(unshadowed.sun), 1e-9));
        const Floats excess = luminance_of(light) - broadcast(static_cast<float>(0.7 * luminance(unshadowed.ambient)));
        const Floats3 sun = broadcast3(unshadowed.sun) * clamp(excess * broadcast(inverse_sun_luminance), 0, 1);
        sun_ = {hn::Min(sun.x, light.x), hn::Min(sun.y, light.y), hn::Min(sun.z, light.z)};
        ambient_ = light - sun_;
    }

    /// `normal` faces the eye. The fraction `translucency` of sunlight on the back face passes through.
    HWY_INLINE Floats3 shade(const Floats3& normal, float translucency) const {
        const Floats cosine = dot(normal, to_sun_);
        return ambient_ * (broadcast(0.8F) + broadcast(0.2F) * normal.y) +
               sun_ * hn::Max(cosine, cosine * broadcast(-translucency));
    }

private:
    Floats3 to_sun_, sun_, ambient_;
};

/// Flips `normal`, if necessary, to point against `view_dir`.
HWY_INLINE Floats3 face_forward(const Floats3& normal, const Floats3& view_dir) {
    return normal * hn::CopySign(broadcast(1), hn::Neg(dot(normal, view_dir)));
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
