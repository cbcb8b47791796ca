#include "splat/light/unshadowed_light.h"

#define HWY_TARGET_INCLUDE "splat/light/unshadowed_light.cpp"
#include "splat/light/shading-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

void illuminate_unshadowed_simd(const UnshadowedLight& unshadowed, const Column3& positions, size_t count,
                                Column3& albedo) {
    for (Column& channel : albedo) expand_uniform(channel, count);
    for (size_t row = 0; row < count; row += lanes) {
        Floats3 light = broadcast3(unshadowed.sun + unshadowed.ambient);
        for (const SphereLight& sphere_light : unshadowed.sphere_lights)
            light = light + sphere_light_at(sphere_light, load(positions, row));
        store(load(albedo, row) * light, albedo, row);
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(illuminate_unshadowed_simd);

UnshadowedLight::UnshadowedLight(const LightingEnvironment& environment, std::span<const SphereLight> fires)
    : sun(environment.lights.sun.irradiance()),
      to_sun(environment.lights.sun.unit_direction()),
      ambient(environment.lights.sky.rgb + environment.ground_bounce()),
      sphere_lights(environment.point_lights()) {
    sphere_lights.insert(sphere_lights.end(), fires.begin(), fires.end());
}

void UnshadowedLight::illuminate(const Column3& positions, size_t count, Column3& albedo) const {
    HWY_DYNAMIC_DISPATCH(illuminate_unshadowed_simd)(*this, positions, count, albedo);
}

}  // namespace plume
#endif
