#include "render/volume/gpu_sweeps.h"

#include "render/shaders.h"
#include "splat/volume/light/brick_shading.h"

namespace plume {
namespace {

void allocate_zeros(gl::TexelPool& pool, size_t words) {
    pool.allocate(words);
    pool.buffer().fill_with_zeros();
}

/// Runs shaders/sweep_hemisphere.comp through a box of `size` cells.
void trace_hemisphere(const gl::Program& program, const gl::Uniforms& uniforms, const glm::ivec3& size,
                      const Hemisphere& hemisphere) {
    std::vector<glm::vec4> rays;
    for (size_t ray = 0; ray < Hemisphere::count; ++ray)
        rays.emplace_back(Hemisphere::steps[ray], hemisphere.lengths[ray], hemisphere.weights[ray]);
    const glm::vec<3, size_t> slices(to_slice_space(size, slice_axes(hemisphere.axis)));
    dispatch_items(
        program,
        uniforms + gl::Uniforms{{"sweep_axis", hemisphere.axis}, {"sweep_sign", hemisphere.sign}, {"rays", rays}},
        Hemisphere::count * (slices.x + slices.z) * (slices.y + slices.z));
}

}  // namespace

GpuSweeps::SunPrograms::SunPrograms(bool is_dense)
    : trace(load_compute_program("sweep_sun.comp", {{"DENSE", is_dense}})),
      resample(load_compute_program("resample_sun.comp", {{"DENSE", is_dense}})) {}

GpuSweeps::GpuSweeps()
    : point_program_(load_compute_program("sweep_point.comp")),
      ambient_program_(load_compute_program("sweep_hemisphere.comp")),
      glow_program_(load_compute_program("sweep_hemisphere.comp", {{"GLOW", true}})) {}

void GpuSweeps::sweep_sheared(const SunPrograms& programs, const gl::Uniforms& uniforms, const VoxelBox& box,
                              size_t cell_count, const Beam& beam) {
    const int axis = sweep_axis(beam.to_light);
    const glm::ivec3 axes = slice_axes(axis);
    const Vec3 to_light = to_slice_space(beam.to_light, axes);
    const glm::ivec3 size = to_slice_space(box.size, axes);
    const Vec2 slope = Vec2(to_light) / to_light.z;
    const auto to_fixed = [](const Vec2& cells) {
        return glm::ivec3(glm::round(std::ldexp(1.0, ray_shift_bits) * cells), 0);
    };

    // Every ray that comes within a cell of the box.
    const Vec2 travel = slope * (size.z - 1.0);
    const glm::ivec2 first_ray(glm::floor(glm::min(-travel, 0.0)) - 3.0);
    const glm::ivec2 ray_count = glm::ivec2(size) + glm::ivec2(glm::abs(travel)) + 7;

    const gl::Uniforms all =
        uniforms + gl::Uniforms{{"sweep_axis", axis},
                                {"sweep_sign", to_light.z > 0 ? -1 : 1},
                                {"first_shift", to_fixed(glm::fract(slope * static_cast<double>(box.low[axis])))},
                                {"shift_per_slice", to_fixed(slope)},
                                {"step_length", static_cast<float>(beam.density_scale / std::abs(to_light.z))},
                                {"first_ray", glm::ivec3(first_ray, 0)},
                                {"rays_per_row", ray_count.x},
                                {"ray_depths", scratch_.image()}};
    dispatch_items(programs.trace, all, static_cast<size_t>(ray_count.x) * ray_count.y);
    dispatch_items(programs.resample, all, cell_count);
}

void GpuSweeps::sweep_sun(const SentVolume& sent, const std::optional<Beam>& sun, gl::TexelPool& depths) {
    if (!sun) return allocate_zeros(depths, sent.voxel_count());
    depths.allocate(sent.voxel_count());
    scratch_.allocate(sent.voxel_count());
    sweep_sheared(sparse_sun_, sent.uniforms + gl::Uniforms{{"results", depths.image()}, {"first_result", 0}}, sent.box,
                  sent.voxel_count(),
                  {glm::inverse(glm::dmat3(sent.volume.voxel_to_world)) * sun->to_light, sun->density_scale});
}

void GpuSweeps::sweep_sun(const LightGrid& grid, const Beam& sun, const gl::TexelPool& grids, const PooledGrid& density,
                          const PooledGrid& depths) {
    const gl::Uniforms uniforms{{"box_size", grid.count},
                                {"extinctions", grids.image()},
                                {"first_extinction", density.first_word()},
                                {"results", grids.image()},
                                {"first_result", depths.first_word()}};
    scratch_.allocate(LightGrid{.count = grid.count + 2}.point_count());
    sweep_sheared(dense_sun_, uniforms, {grid.first, grid.count}, grid.point_count(), sun);
}

void GpuSweeps::sweep_from_points(const SentVolume& sent, const Lights& lights, gl::TexelPool& depths) {
    depths.allocate(sent.incident.sphere_lights.size() * sent.voxel_count());
    if (sent.incident.sphere_lights.empty()) return;

    std::vector<glm::vec4> apexes;
    const Vec3 size(sent.box.size);
    int steps = 0;
    for (const SweptLights& swept : sent.incident.sphere_lights) {
        const PointSweep light = swept.sweep_through(sent.volume, lights);
        const Vec3 apex = light.nudged_position() - Vec3(sent.box.low);
        apexes.emplace_back(apex, 1 / std::max(light.radius, 1e-9));
        steps = std::max(steps, static_cast<int>(max_component(glm::min(glm::max(apex, size - apex) + 1.0, size))));
    }

    // Each light has six pyramids, and each of those the last slice and the current one.
    const auto slice_cells = static_cast<size_t>(max_component(size * Vec3(size.y, size.z, size.x)));
    const size_t cells = 6 * apexes.size() * slice_cells;
    allocate_zeros(scratch_, 2 * cells);
    point_program_.use(sent.uniforms + gl::Uniforms{{"apexes", apexes},
                                                    {"slice_cells", static_cast<int>(slice_cells)},
                                                    {"voxel_count", static_cast<int>(sent.voxel_count())},
                                                    {"shadow_density", static_cast<float>(lights.smoke.shadow_density)},
                                                    {"slices", scratch_.image()},
                                                    {"results", depths.image()}});
    for (int step = 0; step < steps; ++step) dispatch_items(point_program_, {{"sweep_step", step}}, cells);
}

void GpuSweeps::sweep_ambient(const SentVolume& sent, const Lights& lights, bool is_from_above,
                              gl::TexelPool& visibility) const {
    allocate_zeros(visibility, sent.voxel_count());
    const Hemisphere hemisphere(sent.volume.voxel_to_world, is_from_above);
    const DiffuseFalloff falloff = ambient_falloff(lights.smoke, sent.volume.material.albedo);
    const gl::Uniforms uniforms{{"falloff", glm::vec2(falloff.linear, falloff.quadratic)},
                                {"mean_length", hemisphere.mean_length()},
                                {"sums", visibility.image()}};
    trace_hemisphere(ambient_program_, sent.uniforms + uniforms, sent.box.size, hemisphere);
}

void GpuSweeps::sweep_glow(const SentVolume& sent, gl::TexelPool& radiance) const {
    allocate_zeros(radiance, sent.volume.voxels->brick_count() * half_cells);
    const VolumeFire& fire = sent.incident.fire;
    if (fire.lights().empty()) return;

    const GlowSweep glow = fire.glow(sent.volume);
    for (const bool is_from_above : {false, true}) {
        const Hemisphere hemisphere(sent.volume.voxel_to_world, is_from_above);
        const gl::Uniforms uniforms{{"mean_length", hemisphere.half_cell_length()},
                                    {"cool_density_scale", glow.density_scale},
                                    {"fade_per_slice", glow.fade_per_slice(hemisphere)},
                                    {"peak_radiance", fire.peak_radiance()},
                                    {"sums", radiance.image()}};
        trace_hemisphere(glow_program_, sent.uniforms + uniforms, sent.box.size / 2, hemisphere);
    }
}

}  // namespace plume
