#include "render/light/gpu_smoke_light.h"

#include "render/shader_constants.h"
#include "render/shaders.h"

namespace plume {

namespace {

void append(std::vector<glm::vec4>& records, std::span<const PooledGrid> grids) {
    for (const PooledGrid& grid : grids) records.insert(records.end(), {grid.placement, grid.extent});
}

gl::Uniforms layout_uniforms(const CascadeLayout& layout) {
    return {{"cascade_apex", layout.apex},
            {"inverse_extent_above", layout.inverse_extent_above},
            {"inverse_extent_below", layout.inverse_extent_below},
            {"depth_gradient", glm::vec4(layout.depth_gradient, layout.scale_at_apex)},
            {"min_cascade_scale", layout.min_scale}};
}

gl::Uniforms scattering_uniforms(const LightingEnvironment& environment) {
    const SmokeScattering& smoke = environment.lights.smoke;
    std::vector<glm::vec4> directions, irradiances;
    for (size_t beam = 0; beam < beam_count; ++beam) {
        const BeamLight light = beam_light(environment, beam);
        directions.emplace_back(BeamShadow(light.to_light).to_light, 0);
        irradiances.emplace_back(light.irradiance, light.is_on() ? 1 : 0);
    }
    return {{"beam_directions", directions},
            {"beam_irradiances", irradiances},
            {"lamp_count", static_cast<int>(environment.lights.points.size())},
            {"has_occluders", !environment.occluders.empty()},
            {"anisotropy", static_cast<float>(smoke.anisotropy)},
            {"multiple_scattering", static_cast<float>(smoke.multiple_scattering)},
            {"shadow_density", static_cast<float>(smoke.shadow_density)}};
}

}  // namespace

GpuSmokeLight::GpuSmokeLight()
    : resolve_program_(load_compute_program("resolve_density.comp")),
      sweep_program_(load_compute_program("sweep_light.comp")),
      scatter_program_(load_compute_program("scatter_light.comp")) {}

void GpuSmokeLight::add_sweep(const PooledGrid& density, const PooledGrid& depth, const Beam& beam,
                              std::vector<glm::vec4>& records) {
    const SweepAxes axes = sweep_axes_for(beam.to_light);
    const Vec3 step = beam.to_light / std::abs(beam.to_light[axes.slices]);
    records.insert(records.end(), {density.extent, glm::vec4(axes.across, axes.rows, axes.slices, depth.extent.w),
                                   glm::vec4(step, 0.5 * glm::length(step) * beam.density_scale)});

    const glm::uvec3 count(density.extent);
    max_slices_ = std::max<size_t>(max_slices_, count[axes.slices]);
    max_slice_points_ = std::max(max_slice_points_, size_t{count[axes.across]} * count[axes.rows]);
    ++sweep_count_;
}

void GpuSmokeLight::add_shadow_maps(const DeviceSmoke& smoke, gl::TexelPool& frame_data) {
    shadow_maps_.clear();
    for (Cascade& cascade : cascades_) {
        std::vector<glm::vec4> records;
        for (const ShadowMap& map : smoke.light.shadow_maps(cascade.index)) shadow_maps_.add(map, records);
        cascade.first_shadow_map = frame_data.add(std::move(records));
    }
    shadow_maps_.send(false);
}

gl::Uniforms GpuSmokeLight::begin(const DeviceSmoke& smoke, const PooledVolumeShadows& volumes,
                                  gl::TexelPool& frame_data) {
    for (gl::TexelPool* pool : {&sums_, &grids_, &light_}) pool->clear();
    cascades_.clear();
    point_count_ = max_slices_ = max_slice_points_ = sweep_count_ = 0;

    // The densities come first in their pool, so a point has the same index there, in the sums and in the light.
    std::vector<PooledGrid> densities;
    // Three texels for each cascade, as shaders/cascades.glsl reads them.
    std::vector<glm::vec4> cascade_records(3 * size_t{CascadeLayout::count}, glm::vec4(0));
    for (size_t index = 0; index < CascadeLayout::count; ++index)
        cascade_records[3 * index + 2].y = smoke.density.layout().inverse_limits[index];
    for (const int index : smoke.density.occupied()) {
        const DensityGrid::Cascade& cascade = smoke.density.cascade(index);
        const PooledGrid& grid = densities.emplace_back(PooledGrid::reserve(cascade.grid, grids_));
        const std::span record = std::span(cascade_records).subspan(3 * static_cast<size_t>(index));
        record[0] = grid.placement;
        record[1] = grid.extent;
        record[2].x = static_cast<float>(cascade.nominal_cell_size / cascade.grid.cell_size);
        cascades_.push_back({index, cascade.grid.point_count()});
        point_count_ += cascade.grid.point_count();
    }
    sums_.reserve(2 * point_count_);
    light_.reserve(point_count_);

    std::array<std::vector<PooledGrid>, beam_count> depths;
    std::vector<glm::vec4> sweep_records;
    for (size_t beam = 0; beam < beam_count; ++beam) {
        const BeamLight light = beam_light(smoke.environment, beam);
        for (size_t index = 0; index < cascades_.size() && light.is_on(); ++index) {
            depths[beam].push_back(PooledGrid::reserve(smoke.density.cascade(cascades_[index].index).grid, grids_));
            add_sweep(densities[index], depths[beam].back(),
                      {light.to_light, smoke.environment.lights.smoke.shadow_density}, sweep_records);
        }
    }
    const size_t volume_words = volumes.pool != nullptr ? volumes.pool->size() : 0;
    const int first_volume_word = grids_.reserve(volume_words);
    for (const PooledGrid& grid : volumes.densities) densities.push_back(grid.moved_by(first_volume_word));
    for (const PooledGrid& grid : volumes.sun) depths[sun_beam].push_back(grid.moved_by(first_volume_word));

    // Lists of grids: one for each beam, and then the densities.
    std::vector<glm::vec4> grid_records, grid_lists;
    for (size_t list = 0; list <= beam_count; ++list) {
        const std::vector<PooledGrid>& grids = list < beam_count ? depths[list] : densities;
        grid_lists.emplace_back(grid_records.size(), grids.size(), 0, 0);
        append(grid_records, grids);
    }
    add_shadow_maps(smoke, frame_data);
    for (gl::TexelPool* pool : {&sums_, &grids_, &light_}) pool->send();
    sums_.buffer().fill_with_zeros();
    if (volumes.pool != nullptr)
        grids_.buffer().copy_from(volumes.pool->buffer().name(), 0, first_volume_word * sizeof(float),
                                  volume_words * sizeof(float));

    sun_shadow_ = {grids_.texture(), depths[sun_beam],
                   BeamShadow(beam_light(smoke.environment, sun_beam).to_light).to_light,
                   smoke.environment.lights.smoke.multiple_scattering};
    uniforms_ = scattering_uniforms(smoke.environment) +
                gl::Uniforms{{"first_sweep_texel", frame_data.add(std::move(sweep_records))},
                             {"first_grid_texel", frame_data.add(std::move(grid_records))},
                             {"grid_lists", grid_lists},
                             {"grid_image", grids_.image()},
                             {"grid_words", grids_.texture()},
                             {"light_image", light_.image()},
                             {"shadow_maps", shadow_maps_.texture()}};
    return layout_uniforms(smoke.density.layout()) +
           gl::Uniforms{{"first_cascade_texel", frame_data.add(std::move(cascade_records))},
                        {"density_sums", sums_.image()},
                        {"light_texels", light_.texture()}};
}

void GpuSmokeLight::finish(const gl::Uniforms& frame_uniforms) const {
    const gl::Uniforms uniforms = frame_uniforms + uniforms_;
    dispatch_items(resolve_program_, uniforms, point_count_);

    // A slice needs the one before, so each is a dispatch, for all beams and cascades at once.
    sweep_program_.use(uniforms);
    for (size_t step = 0; step < max_slices_; ++step)
        gl::dispatch(sweep_program_, {{"sweep_step", static_cast<int>(step)}},
                     groups_for(max_slice_points_, group_size), sweep_count_);

    scatter_program_.use(uniforms);
    for (int own = 0; const Cascade& cascade : cascades_)
        dispatch_items(scatter_program_, {{"own_grid", own++}, {"first_shadow_map_texel", cascade.first_shadow_map}},
                       cascade.point_count);
}

}  // namespace plume
