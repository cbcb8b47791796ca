/// The splat module turns particles into splats: depth-sorted, shaded screen-space quads (splat.h) that the GL and CPU
/// rasterizers draw alike. Start at `SplatBuilder::build`. It lights the frame (light/), has one `SplatGenerator` for
/// each emitter shade and project its particles (sprite/, ribbon/, with textures from atlas/), and sorts the result.

#pragma once

#include "sim/simulation.h"
#include "splat/depth_sort.h"
#include "splat/device/particle_state.h"
#include "splat/light/dynamic_lighting.h"
#include "splat/mesh/mesh_particles.h"
#include "splat/splat_generator.h"
#include "splat/volume/light/volume_light.h"
#include "stage/render_scene.h"

namespace plume {

/// Turns particles into sorted splats: evaluates looks, lights, projects and culls. Keeps its buffers between frames.
class SplatBuilder {
public:
    explicit SplatBuilder(const RenderScene& scene, ColorOverride color_override = {});

    void set_camera(const Camera& camera) { camera_ = camera; }
    /// Leaves the particles' looks, lighting, projection and sort to compute shaders, and the volumes' lighting.
    void build_for_device() {
        is_for_device_ = true;
        volume_light_.light_on_device();
    }
    /// `edit` is applied to each volume before it is lit, for AOVs.
    void set_volume_edit(std::function<void(Volume&)> edit) { volume_edit_ = std::move(edit); }
    /// Builds the splats and the lighting for `time`, to which the simulation must have been advanced.
    /// `speed` is that of a retimed clip, and scales the shutter.
    void build(const Simulation& simulation, double time, double speed = 1) {
        capture(simulation, time, speed);
        shade_volumes();
    }

    /// The two parts of `build`. The second does not read the simulation, which may move on meanwhile.
    void capture(const Simulation& simulation, double time, double speed);
    void shade_volumes();
    /// Frees their memory for later stages, unless a device is yet to light them. `volumes` means nothing after it.
    void release_volumes() {
        if (!is_for_device_) volume_light_.release();
    }

    const Splats& splats() const { return splats_; }
    const TextureAtlas& atlas() const { return atlas_; }
    const View& view() const { return constants_.view; }
    const ViewConstants& constants() const { return constants_; }
    /// The simulated volumes and the props', less those that are empty. If there is any, the splats are depth sorted.
    std::span<const LitVolume> volumes() const { return volume_light_.volumes(); }
    const DeviceVolumes* device_volumes() const { return volume_light_.for_device(); }
    DynamicLighting dynamic_lighting() const;
    /// The particles that are solids, and so make no splats.
    const MeshParticles& meshes() const { return meshes_; }

private:
    struct EmitterEntry {
        std::unique_ptr<SplatGenerator> generator;  ///< Null for an emitter that is not drawn.
        ParticleMaterial material;
        Appearance appearance;
        std::unique_ptr<FireLightAccumulator> fire;
        size_t fire_group = 0;  ///< An index into `particle_fires_`.
        double fire_gain = 1;

        // The emitter's offsets in this frame's arrays.
        Simulation::EmitterRange range;

        size_t first_splat = 0;
        size_t first_sample = 0;
        size_t first_sample_chunk = 0;
    };

    void group_fires(const RenderScene& scene);
    void accumulate_chunk(const Simulation::Chunk& chunk);
    void accumulate_particles(const Simulation& simulation, double time);
    void update_lighting(const Simulation& simulation, double time);
    void assign_rows(const Simulation& simulation);
    void light_particles();
    void generate_splats(const ShadingContext& context);
    void write_states(const ShadingContext& context);
    void measure_sheets(const Simulation& simulation);
    void generate_chunk(const ShadingContext& context, const Simulation::Chunk& chunk);

    Camera camera_;
    double time_ = 0;
    std::optional<double> ground_height_;
    double loop_seconds_;  ///< 0 for no loop.
    double half_shutter_;  ///< In seconds of the clip.
    LightingEnvironment environment_;
    Lights unplaced_lights_;  ///< As in `environment_`, with their attachments.
    ColorOverride color_override_;
    std::function<void(Volume&)> volume_edit_;
    ViewConstants constants_;
    TextureAtlas atlas_;
    std::vector<EmitterEntry> entries_;
    bool needs_sort_ = false;
    MeshParticles meshes_;

    DensityGrid density_;
    std::optional<SmokeLight> smoke_;
    std::vector<SphereLight> particle_fires_;
    World volume_props_;  ///< Holds only the world's `volumes`.
    VolumeLight volume_light_;

    // Of particles and volumes together.
    std::vector<SphereLight> fires_;
    BeamShadow sun_shadow_;

    Splats splats_;
    std::optional<DeviceParticles> device_particles_;
    bool is_for_device_ = false;
    DepthSort sorter_;
};

}  // namespace plume
