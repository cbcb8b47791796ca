#include "render/volume/gpu_volume_light.h"

#include "render/shader_constants.h"
#include "render/shaders.h"
#include "render/world/light_table.h"
#include "splat/volume/light/brick_shading.h"

namespace plume {
namespace {

gl::Uniforms scene_light_uniforms(const Lights& lights) {
    return {{"towards_sun", BeamShadow(lights.sun.unit_direction()).to_light},
            {"sun_irradiance", glm::vec3(lights.sun.irradiance())},
            {"anisotropy", static_cast<float>(lights.smoke.anisotropy)},
            {"multiple_scattering", static_cast<float>(lights.smoke.multiple_scattering)}};
}

bool has_moving_solids(const SentVolume& sent) {
    const SolidShadows& moving = sent.incident.solids.back();
    return moving.sun || !moving.sky.empty();
}

}  // namespace

GpuVolumeLight::GpuVolumeLight()
    : deposit_program_(load_compute_program("deposit_volume.comp")),
      resolve_program_(load_compute_program("resolve_density.comp")),
      shade_program_(load_compute_program("shade_volume.comp")),
      pack_program_(load_compute_program("pack_volume.comp")) {}

const PooledVolumeShadows& GpuVolumeLight::cast_shadows(const DeviceVolumes& volumes) {
    volumes_ = &volumes;
    sent_ = voxels_.send(volumes.volumes);
    const std::optional<Beam> sun = sun_beam_of(volumes.lights);

    // The densities come first in their pool, so a point has the same index there and in the sums.
    grids_.clear();
    shadows_ = {&grids_};
    std::vector<LightGrid> grids;
    for (const SentVolume& sent : sent_)
        shadows_.densities.push_back(PooledGrid::reserve(grids.emplace_back(fit_shadow_grid(sent.volume)), grids_));
    const size_t point_count = grids_.size();
    for (size_t index = 0; sun && index < grids.size(); ++index)
        shadows_.sun.push_back(PooledGrid::reserve(grids[index], grids_));
    grids_.send();
    sums_.allocate(2 * point_count);
    sums_.buffer().fill_with_zeros();

    const gl::Uniforms pools{{"density_sums", sums_.image()}, {"grid_image", grids_.image()}};
    for (size_t index = 0; index < sent_.size(); ++index) {
        const SentVolume& sent = sent_[index];
        const gl::Uniforms target{{"grid_placement", shadows_.densities[index].placement},
                                  {"grid_extent", shadows_.densities[index].extent},
                                  {"deposit_scale", deposit_scale(sent.volume, grids[index])}};
        dispatch_items(deposit_program_, sent.uniforms + pools + target,
                       sent.volume.voxels->brick_count() * half_cells);
    }
    dispatch_items(resolve_program_, pools, point_count);
    for (size_t index = 0; sun && index < grids.size(); ++index)
        sweeps_.sweep_sun(grids[index], *sun, grids_, shadows_.densities[index], shadows_.sun[index]);
    return shadows_;
}

PooledShadow GpuVolumeLight::sun_shadow() const {
    const Lights& lights = volumes_->lights;
    return {grids_.texture(), shadows_.sun, BeamShadow(lights.sun.unit_direction()).to_light,
            lights.smoke.multiple_scattering};
}

gl::Uniforms GpuVolumeLight::add_light_records(size_t index, const PooledShadow& smoke) {
    const SentVolume& sent = sent_[index];
    const IncidentLight& incident = sent.incident;

    std::vector<SphereLight> spheres;
    std::vector<glm::vec4> ranges, merged;
    for (const SweptLights& swept : incident.sphere_lights) {
        ranges.emplace_back(spheres.size(), spheres.size() + swept.own_count, spheres.size() + swept.lights.size(), 0);
        merged.emplace_back(swept.merged.position, swept.merged.radius);
        spheres.insert(spheres.end(), swept.lights.begin(), swept.lights.end());
    }

    std::vector<glm::vec4> other_grids;
    for (size_t grid = 0; grid < smoke.grids.size(); ++grid) {
        if (smoke.grids.size() - grid != sent_.size() - index)
            other_grids.insert(other_grids.end(), {smoke.grids[grid].placement, smoke.grids[grid].extent});
    }

    std::vector<glm::vec4> maps;
    glm::ivec3 map_counts(0);
    for (const SolidShadows& solids : incident.solids) {
        if (!solids.sun) continue;
        shadow_maps_.add(*solids.sun, maps);
        ++map_counts.x;
    }
    for (const SolidShadows& solids : incident.solids) {
        for (const ShadowMap& map : solids.sky) shadow_maps_.add(map, maps);
        map_counts.y += static_cast<int>(solids.sky.size());
    }

    const float glow = incident.fire.lights().empty() ? 0 : incident.fire.peak_radiance();
    return {{"light_above", glm::vec3(incident.above)},
            {"light_below", glm::vec3(incident.below)},
            {"peak_glow", incident.fire.color() * glow},
            {"glow_gain", glow_scale(sent.volume.material, volumes_->lights)},
            {"swept_count", static_cast<int>(ranges.size())},
            {"swept_ranges", ranges},
            {"swept_spheres", merged},
            {"first_light_texel", records_.add(sphere_light_texels(spheres))},
            {"other_grid_count", static_cast<int>(other_grids.size() / 2)},
            {"first_grid_texel", records_.add(std::move(other_grids))},
            {"sun_map_count", map_counts.x},
            {"sky_map_count", map_counts.y},
            {"first_shadow_map_texel", records_.add(std::move(maps))}};
}

gl::Uniforms GpuVolumeLight::add_pack_records(const ViewVolume& volume, const SentVolume& sent) {
    std::vector<glm::ivec4> bricks;
    for (const OccupiedBox& box : volume.packed.boxes)
        bricks.emplace_back((box.low - sent.box.low) / brick_side, box.is_fire);
    return {{"packed_count", static_cast<int>(bricks.size())},
            {"first_packed_texel", records_.add(std::move(bricks))},
            {"depth_scale", static_cast<float>(volume.step * volume.material.density_scale)}};
}

void GpuVolumeLight::shade(const SentVolume& sent, const gl::Uniforms& uniforms) {
    const Lights& lights = volumes_->lights;
    sweeps_.sweep_sun(sent, sun_beam_of(lights), swept_[SweptChannel::sun_optical_depth]);
    sweeps_.sweep_ambient(sent, lights, true, swept_[SweptChannel::visibility_above]);
    sweeps_.sweep_ambient(sent, lights, false, swept_[SweptChannel::visibility_below]);
    sweeps_.sweep_from_points(sent, lights, point_depths_);
    sweeps_.sweep_glow(sent, glow_);

    const gl::Uniforms results{{"sun_depths", swept_[SweptChannel::sun_optical_depth].image()},
                               {"visibility_above", swept_[SweptChannel::visibility_above].image()},
                               {"visibility_below", swept_[SweptChannel::visibility_below].image()},
                               {"point_depths", point_depths_.texture()},
                               {"glow_sums", glow_.texture()},
                               {"voxel_count", static_cast<int>(sent.voxel_count())}};
    dispatch_items(shade_program_, sent.uniforms + uniforms + results, sent.volume.voxels->brick_count() * group_size);
}

void GpuVolumeLight::fill(const VolumeFrame& frame, const PooledShadow& smoke, const VolumeAtlas& atlas) {
    struct Job {
        const SentVolume& sent;
        gl::Uniforms light, pack;
        size_t brick_count;
    };
    records_.clear();
    shadow_maps_.clear();
    std::vector<Job> jobs;
    for (size_t index = 0; const ViewVolume& volume : frame.volumes()) {
        while (&sent_[index].volume != volume.source) ++index;
        jobs.push_back({sent_[index], add_light_records(index, smoke), add_pack_records(volume, sent_[index]),
                        volume.packed.boxes.size()});
    }
    records_.send();
    shadow_maps_.send(std::ranges::any_of(sent_, has_moving_solids));

    const gl::Uniforms shared =
        scene_light_uniforms(volumes_->lights) + camera_uniforms(volumes_->view) +
        gl::Uniforms{
            {"frame_data", records_.texture()}, {"grid_words", smoke.words}, {"shadow_maps", shadow_maps_.texture()}};
    const glm::ivec3 grid = atlas.grid();
    size_t first_place = 0;
    for (const Job& job : jobs) {
        shade(job.sent, shared + job.light);
        // A filter may touch the next brick with no weight, so the last volume also clears the unused places.
        const size_t places =
            &job == &jobs.back() ? static_cast<size_t>(grid.x) * grid.y * grid.z - first_place : job.brick_count;
        const gl::Uniforms target{{"scattered_red", swept_[0].texture()},
                                  {"scattered_green", swept_[1].texture()},
                                  {"scattered_blue", swept_[2].texture()},
                                  {"gain", static_cast<float>(frame.constants().exposure_scale)},
                                  {"atlas_image", gl::ImageBinding{&atlas.bricks()}},
                                  {"atlas_grid", grid},
                                  {"first_place", static_cast<int>(first_place)}};
        dispatch_items(pack_program_, job.sent.uniforms + shared + job.pack + target,
                       places * PackedBrick::voxel_count);
        first_place += places;
    }
}

}  // namespace plume
