#pragma once

#include <glm/matrix.hpp>

#include "splat/volume/light/solid_shadows.h"
#include "splat/volume/light/volume_fire.h"

namespace plume {

/// A sweep is costly, so the dimmest of any more lamps than this share one. All fires share one more.
inline constexpr size_t max_swept_lamps = 4;

/// Empty if the sun is off.
inline std::optional<Beam> sun_beam_of(const Lights& lights) {
    if (max_component(lights.sun.irradiance()) <= 0) return std::nullopt;
    return Beam{lights.sun.unit_direction(), lights.smoke.shadow_density};
}

/// Sphere lights that share one shadow.
struct SweptLights {
    std::vector<SphereLight> lights;
    /// The first few may be the volume's own fire, which fades out where its glow takes over.
    size_t own_count = 0;
    SphereLight merged;
    BrickChannel optical_depth;  ///< Only on the CPU.

    PointSweep sweep_through(const Volume& volume, const Lights& scene_lights) const {
        return {glm::inverse(volume.voxel_to_world) * glm::dvec4(merged.position, 1), merged.radius,
                scene_lights.smoke.shadow_density};
    }
};

/// What lights and shades one volume in a frame, besides the sun and the particles.
struct IncidentLight {
    /// The light from each `Hemisphere` on smoke that nothing shades.
    Vec3 above, below;
    std::vector<SweptLights> sphere_lights;
    const VolumeFire& fire;                ///< Its own.
    std::span<const SolidShadows> solids;  ///< Of the static ones, and of those that move.
};

}  // namespace plume
