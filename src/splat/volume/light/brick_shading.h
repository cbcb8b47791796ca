#pragma once

#include "splat/volume/light/solid_shadows.h"
#include "splat/volume/light/volume_fire.h"
#include "splat/volume/lit_volume.h"
#include "stage/view.h"

namespace plume {

/// Until it is shaded, `LitVolume::scattered` holds the results of these sweeps.
struct SweptChannel {
    enum : int { sun_optical_depth, visibility_above, visibility_below };
};

/// Sphere lights that share one shadow.
struct SweptLights {
    std::vector<SphereLight> lights;
    /// The first few may be the volume's own fire, which fades out where its glow takes over.
    size_t own_count = 0;
    SphereLight merged;
    BrickChannel optical_depth;
};

struct ShadingInputs {
    const View& view;
    const Lights& lights;
    /// The light from each `Hemisphere` on smoke that nothing shades.
    Vec3 above, below;
    const BeamShadow& other_smoke;  ///< In sunlight: particles and other volumes.
    std::span<const SolidShadows> solids;
    std::span<const SweptLights> sphere_lights;
    const VolumeFire& fire;
};

/// What `sweep_ambient` needs to match the falloff of the other lights.
DiffuseFalloff ambient_falloff(const SmokeScattering& smoke, const glm::vec3& albedo);

/// The extinction of smoke and flame together, per metre.
void compute_extinction(const Volume& volume, size_t brick, float* extinction);

/// Replaces one brick's `SweptChannel`s with the light that it scatters to the eye.
void shade_brick(const ShadingInputs& inputs, LitVolume& lit, size_t brick);

}  // namespace plume
