#pragma once

#include "splat/volume/light/incident_light.h"
#include "splat/volume/lit_volume.h"
#include "stage/view.h"

namespace plume {

/// Until it is shaded, `LitVolume::scattered` holds the results of these sweeps.
struct SweptChannel {
    enum : int { sun_optical_depth, visibility_above, visibility_below };
};

struct ShadingInputs {
    const View& view;
    const Lights& lights;
    const IncidentLight& incident;
    const BeamShadow& other_smoke;  ///< In sunlight: particles and other volumes.
};

/// How much brighter multiple scattering is in the depths of white smoke than in a wisp.
inline constexpr float multiple_scattering_buildup = 2.2F;
/// A voxel's optical depth is 0 or within these limits, which keep sums finite, and products clear of slow subnormal
/// numbers.
inline constexpr float min_voxel_depth = 1e-7F;
inline constexpr float max_voxel_depth = 50;

/// Smoke scatters four times its true share of the other lights, so that it is as bright as a surface would be. So it
/// does of the glow, short of outshining the fire.
inline float glow_scale(const VolumeMaterial& material, const Lights& lights) {
    return static_cast<float>(lights.fire / std::max(max_component(material.albedo), 0.25));
}

/// What `sweep_ambient` needs to match the falloff of the other lights.
DiffuseFalloff ambient_falloff(const SmokeScattering& smoke, const glm::vec3& albedo);

/// The extinction of smoke and flame together, per metre.
void compute_extinction(const Volume& volume, size_t brick, float* extinction);

/// Replaces one brick's `SweptChannel`s with the light that it scatters to the eye.
void shade_brick(const ShadingInputs& inputs, LitVolume& lit, size_t brick);

}  // namespace plume
