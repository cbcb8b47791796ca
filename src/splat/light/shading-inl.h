/// SIMD shading of particles that have a normal: cards and ribbons.

#include "sim/lanes-inl.h"
#include "splat/light/open_light.h"

#if defined(PLUME_SPLAT_LIGHT_SHADING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PLUME_SPLAT_LIGHT_SHADING_INL
#undef PLUME_SPLAT_LIGHT_SHADING_INL
#else
#define PLUME_SPLAT_LIGHT_SHADING_INL
#endif

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

HWY_INLINE Floats3 lamp_light(const Lamp& lamp, const Floats3& point) {
    const Floats3 offset = all3(lamp.position) - point;
    return all3(lamp.intensity) * (all(1) / (dot(offset, offset) + all(static_cast<float>(lamp.radius * lamp.radius))));
}

HWY_INLINE Floats luminance_of(const Floats3& light) {
    return dot(light, all3(Vec3(0.2126, 0.7152, 0.0722)));
}

/// Splits the total light at a point into sun and ambient, so that a surface can be shaded by its normal. The light grid
/// stores no direction, so whatever exceeds most of the unshadowed ambient is attributed to the sun.
class Incident {
public:
    HWY_INLINE Incident(const OpenLight& open, const Floats3& light) : towards_sun_(all3(open.towards_sun)) {
        const auto per_sun = static_cast<float>(1 / std::max(luminance(open.sun), 1e-9));
        const Floats excess = luminance_of(light) - all(static_cast<float>(0.7 * luminance(open.ambient)));
        const Floats3 sun = all3(open.sun) * clamp(excess * all(per_sun), 0, 1);
        sun_ = {hn::Min(sun.x, light.x), hn::Min(sun.y, light.y), hn::Min(sun.z, light.z)};
        ambient_ = light - sun_;
    }

    /// `normal` faces the eye. The fraction `translucency` of sunlight on the back face passes through.
    HWY_INLINE Floats3 on(const Floats3& normal, float translucency) const {
        const Floats cosine = dot(normal, towards_sun_);
        return ambient_ * (all(0.8F) + all(0.2F) * normal.y) + sun_ * hn::Max(cosine, cosine * all(-translucency));
    }

private:
    Floats3 towards_sun_, sun_, ambient_;
};

/// The translucency of a leaf, a blade or a flake.
inline constexpr float thin_translucency = 0.8F;

/// Flips `normal`, if necessary, to point against `view_dir`.
HWY_INLINE Floats3 facing(const Floats3& normal, const Floats3& sight) {
    return normal * hn::CopySign(all(1), hn::Neg(dot(normal, sight)));
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
