/// What a volume absorbs and emits at a point. Extends core/simd/lanes-inl.h, and is included in the same way.
/// shaders/emission.glsl does the same in GL.

#include "core/simd/lanes-inl.h"
#include "geometry/volume/volume_material.h"
#include "splat/volume/emission.h"

#if defined(PLUME_SPLAT_VOLUME_EMISSION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PLUME_SPLAT_VOLUME_EMISSION_INL
#undef PLUME_SPLAT_VOLUME_EMISSION_INL
#else
#define PLUME_SPLAT_VOLUME_EMISSION_INL
#endif

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// The extinction of the flame's own soot, per metre. Apply it to interpolated values: the sheet is then thinner than a
/// voxel.
HWY_INLINE Floats sheet_extinction(const VolumeMaterial& material, Floats flame) {
    const Floats depth = clamp(flame * broadcast(1 / material.sheet_width), 0, 1);
    const Floats rest = broadcast(1) - depth;
    return depth * rest * rest * broadcast(6.75F * material.sheet_density);
}

/// The temperature of an optical depth `total`, of which `sheet` is the flame's.
HWY_INLINE Floats glow_temperature(const VolumeMaterial& material, Floats temperature, Floats sheet, Floats total) {
    const Floats lacking = hn::Max(broadcast(material.sheet_temperature) - temperature, broadcast(0));
    return temperature + lacking * (sheet / (total + broadcast(1e-20F)));
}

/// The radiance of opaque gas, by a fit to Planck's law in linear sRGB from 1000 to 4000 K. The emission per metre is
/// this times the extinction of the smoke and the sheet together (Kirchhoff's law).
HWY_INLINE Floats3 glow_radiance(const VolumeMaterial& material, Floats temperature) {
    const Floats kelvin = hn::Max(temperature, broadcast(min_glow_temperature)) + broadcast(ambient_kelvin);
    const Floats red =
        hn::IfThenElseZero(temperature > broadcast(min_glow_temperature),
                           exp2(broadcast(wien_red_stops / unit_glow_kelvin) - broadcast(wien_red_stops) / kelvin));
    const Floats green = red * clamp((kelvin - broadcast(950)) * broadcast(2.4e-4F), 0, 1);
    const Floats blue = red * clamp((kelvin - broadcast(1950)) * broadcast(1.6e-4F), 0, 1);
    return broadcast3(material.glow[0]) * red + broadcast3(material.glow[1]) * green +
           broadcast3(material.glow[2]) * blue;
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
