/// The lighting of volumes; docs/internals/volume-lighting.md has the model. Light is swept through the bricks
/// (sweeps.h), fire is reduced to a glow and a few lights (volume_fire.h), and each voxel then sums what reaches it
/// (brick_shading.h).

#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "splat/device/device_volumes.h"
#include "splat/light/light_grid.h"
#include "splat/light/lighting_environment.h"
#include "splat/volume/lit_volume.h"
#include "stage/view.h"

namespace plume {

/// Lights the volumes of a scene. Volumes and particles light and shade each other, so each frame calls `prepare`, then
/// lights the particles, then calls `shade`. The environment must be the same in every call.
class VolumeLight {
public:
    VolumeLight();
    VolumeLight(VolumeLight&&) noexcept;
    VolumeLight& operator=(VolumeLight&&) noexcept;
    ~VolumeLight();

    /// Leaves the sweeps, the shadows and the shading to compute shaders. Only the fires are then reduced to lights.
    void light_on_device() { is_for_device_ = true; }

    /// With `may_repeat`, volumes that have not changed keep their lighting, so no particle may light or shade them.
    void prepare(std::vector<Volume> volumes, const LightingEnvironment& environment, const View& view,
                 bool may_repeat);
    /// `particle_shadow` holds the particles' optical depth towards the sun.
    void shade(const LightingEnvironment& environment, double time, std::span<const SphereLight> particle_fires,
               std::span<const GridVolume> particle_shadow);

    /// Frees the `volumes`, unless the next frame may keep their lighting.
    void release();

    /// With `lights.fire` applied.
    std::span<const SphereLight> fires() const { return fires_; }
    VolumeShadows shadows() const { return {densities_, sun_shadows_}; }
    /// Those that have any bricks. Complete only after `shade`.
    std::span<const LitVolume> volumes() const { return lit_; }
    /// In place of their `scattered` light and their shadows, after `shade`. Null if no device is to light any.
    const DeviceVolumes* for_device() const { return for_device_ ? &*for_device_ : nullptr; }

private:
    struct Workspace;

    bool is_unchanged(std::span<const Volume> volumes, const View& view) const;
    void add_sweeps(size_t index, const Lights& lights, std::vector<std::function<void()>>& tasks);
    void gather_fires(const Lights& lights);
    IncidentLight gather_light(size_t index, const LightingEnvironment& environment,
                               std::span<const SphereLight> particle_fires) const;
    void shade_volume(size_t index, const LightingEnvironment& environment, const Facets& moving_occluders,
                      IncidentLight incident, std::span<const GridVolume> particle_shadow);

    bool is_for_device_ = false;
    std::optional<DeviceVolumes> for_device_;
    std::vector<LitVolume> lit_;
    std::vector<Workspace> workspaces_;  ///< One for each of `lit_`.
    std::optional<View> view_;
    bool is_reusable_ = false;
    bool is_shaded_ = false;
    std::vector<SphereLight> fires_;
    std::vector<GridVolume> densities_, sun_shadows_;
};

}  // namespace plume
