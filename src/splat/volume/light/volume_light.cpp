#include "splat/volume/light/volume_light.h"

#include <functional>
#include <glm/matrix.hpp>

#include "core/parallel.h"
#include "geometry/triangle.h"
#include "splat/volume/light/brick_shading.h"
#include "splat/volume/light/cast_shadow.h"

namespace plume {

/// The dimmest of more fires than this are merged.
constexpr size_t max_other_fires = 6;

/// What one volume keeps from `prepare` to `shade`.
struct VolumeLight::Workspace {
    BrickBuffer extinction, escape;
    VolumeFire fire;
    CastShadow cast_shadow;
    std::array<SolidShadows, 2> solids;  ///< The static ones, and those that move.

    void draw_solids(const LightingEnvironment& environment, const Facets& moving_occluders, const Bounds& bounds) {
        if (solids[0].bounds.min != bounds.min || solids[0].bounds.max != bounds.max)
            solids[0] = {environment.occluders, environment.lights, bounds};
        solids[1] = {moving_occluders, environment.lights, bounds};
    }
};

namespace {

using SweepTasks = std::vector<std::function<void()>>;

void run_tasks(const SweepTasks& tasks) {
    parallel_for(tasks.size(), [&](size_t index) { tasks[index](); });
}

std::vector<float*> channel_of(SparseGrid& grid, int channel) {
    std::vector<float*> bricks(grid.brick_count());
    for (size_t index = 0; index < bricks.size(); ++index) bricks[index] = grid.brick(index, channel).data();
    return bricks;
}

/// Those of the sun and the sky, into the `SweptChannel`s.
void add_distant_sweeps(const SweptMedium& medium, const Lights& lights, LitVolume& lit, SweepTasks& tasks) {
    if (const std::optional<Beam> sun = sun_beam_of(lights)) {
        tasks.emplace_back(
            [&, sun] { sweep_directional(medium, *sun, channel_of(lit.scattered, SweptChannel::sun_optical_depth)); });
    }
    for (const int channel : {SweptChannel::visibility_above, SweptChannel::visibility_below}) {
        tasks.emplace_back([&, channel] {
            sweep_ambient(medium, Hemisphere(medium.voxel_to_world, channel == SweptChannel::visibility_above),
                          ambient_falloff(lights.smoke, lit.volume.material.albedo),
                          channel_of(lit.scattered, channel));
        });
    }
}

bool is_same_volume(const Volume& a, const Volume& b) {
    return a.voxels == b.voxels && a.voxel_to_world == b.voxel_to_world && a.material == b.material;
}

/// False for the AOVs that need no light.
bool has_any_light(const Lights& lights) {
    return max_component(lights.sun.irradiance() + lights.sky.rgb) > 0 || !lights.points.empty() || lights.fire > 0;
}

Vec3 hemisphere_light(const LightingEnvironment& environment, const Hemisphere& hemisphere) {
    const Vec3& sky = environment.lights.sky.rgb;
    Vec3 sum(0.0);
    for (size_t ray = 0; ray < Hemisphere::count; ++ray) {
        const double is_sky = std::clamp(0.5 + hemisphere.to_light[ray].y, 0.0, 1.0);
        sum += double{hemisphere.weights[ray]} *
               glm::mix(environment.ground_bounce() + horizon_fraction * sky, (1 - horizon_fraction) * sky, is_sky);
    }
    return sum;
}

/// Merges lights by how much each gives to a box, so that a distant fire does not move a near one's shadows.
SphereLight merge_as_seen_from(std::vector<SphereLight> sphere_lights, const Bounds& box) {
    for (SphereLight& light : sphere_lights) {
        const Vec3 offset = light.position - glm::clamp(light.position, box.min, box.max);
        const double nearness = 1 / (1 + 16 * glm::dot(offset, offset) / glm::dot(box.size(), box.size()));
        light.intensity *= nearness * nearness;
    }
    return merge_lights(sphere_lights);
}

/// If there are more than `count`, merges the dimmest at the box into one last light, which gives it as much as they
/// do.
void keep_brightest(std::vector<SphereLight>& sphere_lights, size_t count, const Bounds& box) {
    if (sphere_lights.size() <= count) return;
    const auto falloff = [&](const SphereLight& light) {
        return 1 / (squared_length(light.position - box.center()) + light.radius * light.radius);
    };
    std::ranges::stable_sort(sphere_lights, std::greater{},
                             [&](const SphereLight& light) { return luminance(light.intensity) * falloff(light); });
    Vec3 irradiance(0.0);
    const std::span rest = std::span(sphere_lights).subspan(count - 1);
    for (SphereLight& light : rest) irradiance += light.intensity *= falloff(light);
    SphereLight merged = merge_lights(rest);
    merged.intensity = irradiance / falloff(merged);
    sphere_lights.resize(count);
    sphere_lights.back() = merged;
}

/// Whether the shadow of `smoke` may fall on `box`, judged by their bounding spheres.
bool may_shadow(const GridVolume& smoke, const Bounds& box, const Vec3& to_light) {
    const Vec3 offset = 0.5 * Vec3(smoke.low + smoke.high) - box.center();
    const double reach = 0.5 * (glm::length(box.size()) + glm::distance(smoke.low, smoke.high));
    return glm::length(offset - to_light * std::max(glm::dot(offset, to_light), 0.0)) <= reach;
}

/// The whole grid's, which unlike its bricks' does not change as the smoke moves.
Bounds grid_bounds(const Volume& volume) {
    return world_bounds(volume, glm::ivec3(0), volume.voxels->resolution());
}

}  // namespace

VolumeLight::VolumeLight() = default;
VolumeLight::VolumeLight(VolumeLight&&) noexcept = default;
VolumeLight& VolumeLight::operator=(VolumeLight&&) noexcept = default;
VolumeLight::~VolumeLight() = default;

bool VolumeLight::is_unchanged(std::span<const Volume> volumes, const View& view) const {
    return is_shaded_ && is_reusable_ && view_ == view &&
           std::ranges::equal(volumes, lit_, is_same_volume, {}, &LitVolume::volume);
}

void VolumeLight::prepare(std::vector<Volume> volumes, const LightingEnvironment& environment, const View& view,
                          bool may_repeat) {
    std::erase_if(volumes, [](const Volume& volume) { return volume.voxels->brick_count() == 0; });
    if (may_repeat && is_unchanged(volumes, view)) {
        for (size_t index = 0; index < volumes.size(); ++index) lit_[index].volume = std::move(volumes[index]);
        return;
    }
    is_shaded_ = false;
    is_reusable_ = may_repeat && environment.moving_occluders.empty();
    view_ = view;
    for_device_.reset();
    lit_.clear();
    workspaces_.resize(volumes.size());
    for (Volume& volume : volumes) lit_.push_back({std::move(volume)});

    const Lights& lights = environment.lights;
    is_shaded_ = !is_for_device_ && !has_any_light(lights);
    if (is_shaded_) {
        for (LitVolume& lit : lit_) lit.scattered = lit.volume.voxels->with_same_bricks(3);
        return;
    }
    SweepTasks tasks;
    for (size_t index = 0; index < lit_.size(); ++index) add_sweeps(index, lights, tasks);
    run_tasks(tasks);
    gather_fires(lights);
    if (is_for_device_) return;

    densities_.clear();
    sun_shadows_.clear();
    for (const Workspace& work : workspaces_) {
        densities_.push_back(work.cast_shadow.density());
        if (sun_beam_of(lights)) sun_shadows_.push_back(work.cast_shadow.sun_optical_depth());
    }
}

/// Those whose results light or shade the particles and the other volumes.
void VolumeLight::add_sweeps(size_t index, const Lights& lights, SweepTasks& tasks) {
    const Volume& volume = lit_[index].volume;
    const size_t bricks = volume.voxels->brick_count();
    const bool burns = volume.has_fire() && lights.fire > 0;
    if (is_for_device_ && !burns) return;

    Workspace& work = workspaces_[index];
    work.extinction = BrickBuffer(bricks);
    parallel_for(bricks, [&](size_t brick) { compute_extinction(volume, brick, work.extinction[brick]); });
    const SweptMedium medium{*volume.voxels, volume.voxel_to_world, work.extinction.channel()};
    if (burns) {
        work.escape = BrickBuffer(bricks);
        tasks.emplace_back([&, medium] { sweep_escape(medium, work.escape.channel()); });
    }
    if (!is_for_device_)
        tasks.emplace_back([&, medium] { work.cast_shadow.update(volume, medium.extinction, sun_beam_of(lights)); });
}

void VolumeLight::gather_fires(const Lights& lights) {
    std::vector<size_t> burning;

    for (size_t index = 0; index < lit_.size(); ++index) {
        workspaces_[index].fire.clear();
        if (!lit_[index].volume.has_fire() || lights.fire <= 0) continue;
        burning.push_back(index);
    }
    const double unseen_radiance = 1e-3 * luminance(lights.sky.rgb) / std::max(lights.fire, 1e-9);
    fires_.clear();
    for (const size_t index : burning) {
        Workspace& work = workspaces_[index];
        const Volume& volume = lit_[index].volume;
        work.fire.gather(volume, work.extinction.channel(), work.escape.channel(),
                         std::max<size_t>(lights_per_volume / burning.size(), 1), unseen_radiance);
        work.escape = {};
        for (const SphereLight& light : work.fire.lights())
            fires_.push_back(
                {light.position, light.intensity * (lights.fire * volume.instance.fire_gain), light.radius});
    }
}

void VolumeLight::shade(const LightingEnvironment& environment, double time,
                        std::span<const SphereLight> particle_fires, std::span<const GridVolume> particle_shadow) {
    if (is_shaded_ || lit_.empty()) return;
    const Facets moving_occluders = pose_casters(environment.moving_occluders, time);
    if (is_for_device_) for_device_.emplace(DeviceVolumes{environment.lights, *view_});
    for (size_t index = 0; index < lit_.size(); ++index) {
        IncidentLight incident = gather_light(index, environment, particle_fires);
        if (is_for_device_) {
            workspaces_[index].draw_solids(environment, moving_occluders, grid_bounds(lit_[index].volume));
            for_device_->volumes.push_back({lit_[index].volume, std::move(incident)});
        } else {
            shade_volume(index, environment, moving_occluders, std::move(incident), particle_shadow);
        }
        workspaces_[index].extinction = {};
    }
    is_shaded_ = true;
}

void VolumeLight::release() {
    if (is_reusable_) return;
    for_device_.reset();
    lit_.clear();
}

IncidentLight VolumeLight::gather_light(size_t index, const LightingEnvironment& environment,
                                        std::span<const SphereLight> particle_fires) const {
    const Lights& lights = environment.lights;
    const LitVolume& lit = lit_[index];
    const Workspace& work = workspaces_[index];
    IncidentLight incident{.above = hemisphere_light(environment, Hemisphere(lit.volume.voxel_to_world, true)),
                           .below = hemisphere_light(environment, Hemisphere(lit.volume.voxel_to_world, false)),
                           .fire = work.fire,
                           .solids = work.solids};

    std::vector<SphereLight> lamps = environment.point_lights();
    keep_brightest(lamps, max_swept_lamps, grid_bounds(lit.volume));
    for (const SphereLight& lamp : lamps) incident.sphere_lights.push_back({{lamp}, 0, lamp});

    SweptLights fires{.own_count = work.fire.lights().size()};
    std::vector<SphereLight> others;
    for (size_t other = 0; other < lit_.size(); ++other) {
        const double gain = lights.fire * lit_[other].volume.instance.fire_gain;
        for (const SphereLight& light : workspaces_[other].fire.lights())
            (other == index ? fires.lights : others).push_back({light.position, light.intensity * gain, light.radius});
    }
    others.insert(others.end(), particle_fires.begin(), particle_fires.end());
    keep_brightest(others, max_other_fires, grid_bounds(lit.volume));
    fires.lights.insert(fires.lights.end(), others.begin(), others.end());
    fires.merged = merge_as_seen_from(fires.lights, grid_bounds(lit.volume));
    if (max_component(fires.merged.intensity) > 0) incident.sphere_lights.push_back(fires);
    return incident;
}

void VolumeLight::shade_volume(size_t index, const LightingEnvironment& environment, const Facets& moving_occluders,
                               IncidentLight incident, std::span<const GridVolume> particle_shadow) {
    const Lights& lights = environment.lights;
    LitVolume& lit = lit_[index];
    Workspace& work = workspaces_[index];
    lit.scattered = lit.volume.voxels->with_same_bricks(3);
    const size_t bricks = lit.scattered.brick_count();

    SweepTasks tasks;
    const SweptMedium medium{*lit.volume.voxels, lit.volume.voxel_to_world, work.extinction.channel()};
    std::vector<BrickBuffer> point_depths;
    for (SweptLights& swept : incident.sphere_lights) {
        swept.optical_depth = point_depths.emplace_back(bricks).channel();
        tasks.emplace_back(
            [&] { sweep_from_point(medium, swept.sweep_through(lit.volume, lights), swept.optical_depth); });
    }
    add_distant_sweeps(medium, lights, lit, tasks);
    for (const bool is_from_above : {false, true}) {
        if (!work.fire.lights().empty())
            tasks.emplace_back([&, is_from_above] { work.fire.sweep(lit.volume, is_from_above); });
    }
    tasks.emplace_back([&] { work.draw_solids(environment, moving_occluders, grid_bounds(lit.volume)); });
    run_tasks(tasks);

    BeamShadow other_smoke(lights.sun.unit_direction());
    other_smoke.volumes.assign(particle_shadow.begin(), particle_shadow.end());
    for (size_t other = 0; other < sun_shadows_.size(); ++other) {
        if (other != index && may_shadow(sun_shadows_[other], grid_bounds(lit.volume), lights.sun.unit_direction()))
            other_smoke.volumes.push_back(sun_shadows_[other]);
    }
    const ShadingInputs inputs{*view_, lights, incident, other_smoke};
    parallel_for(bricks, [&](size_t brick) { shade_brick(inputs, lit, brick); });
    work.fire.release_glow();
}

}  // namespace plume
