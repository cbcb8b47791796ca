#include "job/analysis/resource_estimate.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <tuple>

#include "core/errors.h"
#include "core/image/footage.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "geometry/triangle_mesh.h"
#include "job/analysis/light_grid_memory.h"
#include "job/analysis/output_memory.h"
#include "job/analysis/trial_run.h"
#include "job/analysis/volume_memory.h"
#include "render/renderer.h"
#include "scene/check/face_counts.h"
#include "scene/check/volumes.h"
#include "scene/describe.h"
#include "scene/scene.h"
#include "sim/air/check.h"
#include "sim/air/limits.h"
#include "sim/simulation.h"
#include "stage/prop_lods.h"
#include "stage/view.h"

namespace plume {
namespace {

// Measured with scripts/measure-memory as the peak resident size on llvmpipe, where OpenGL's buffers are in main
// memory too.
constexpr double base_bytes = 37e6;
constexpr double opengl_bytes = 72e6;
constexpr double bytes_per_pixel = 8;
/// More on a first run, before the driver has cached the world's shaders.
constexpr double world_bytes = 40e6;
constexpr double shadow_map_bytes = 30e6;
constexpr double hearth_shadow_map_bytes = 14e6;
constexpr double lod_error_pixels = 0.1;
constexpr double gbuffer_bytes_per_pixel = 32;
constexpr double glass_bytes_per_pixel = 12;
constexpr double aov_bytes_per_pixel = 28;
constexpr double six_way_bytes_per_pixel = 62;
constexpr double bytes_per_snow_cell = 20;
constexpr double bytes_per_drawn_snow_cell = 30;
constexpr double bytes_per_mesh_triangle = 55;
constexpr double bytes_per_simplified_triangle = 110;
constexpr double bytes_per_collision_face = 520;
constexpr double bytes_per_drawn_face = 220;
constexpr double bytes_per_shadow_casting_face = 400;
constexpr double bytes_per_splat = 108;
constexpr double bytes_per_density_sample = 20;
constexpr double bytes_per_image_texel = sizeof(glm::vec4);
constexpr double bytes_per_gl_texel = 20;
constexpr double bytes_per_atlas_texel = 11;
/// While a sprite's image is packed into the atlas: a copy of it and the atlas's growth, and one cell's mip levels.
constexpr double packing_bytes_per_texel = 19;
constexpr double packing_bytes_per_cell_texel = 26;
/// Allows for particle blocks that are not quite full.
constexpr double block_overhead = 1.1;

/// How many frames' splats and lighting are held at once.
double captured_frames() {
    return pays_to_capture_ahead(thread_count()) ? 2 : 1;
}

bool has_pass(const Scene& scene, Pass aov) {
    return std::ranges::count(scene.output.passes, aov) > 0;
}

double bytes_per_particle(const Scene& scene, const SimulationSetup& setup, size_t index, Workload workload) {
    const Emitter& emitter = setup.emitters[index];
    const Look& look = scene.emitters[index].look;
    const double simulated = block_overhead * static_cast<double>(block_bytes(setup, emitter)) / block_capacity;
    if (workload == Workload::simulate || std::holds_alternative<Invisible>(look.draw)) return simulated;
    const double copies = scene.output.passes.empty() ? 1 : 2;  // an AOV has splats of its own
    const double drawn = copies * bytes_per_splat + (casts_shadows(scene, look) ? bytes_per_density_sample : 0);
    // A streak has one more splat for its dot, and a blurred trail for its tip.
    const size_t tip =
        std::holds_alternative<LightStreak>(look.draw) || (look.history() && scene.camera.shutter > 0) ? 1 : 0;
    return simulated + captured_frames() * drawn * static_cast<double>(setup.particle_cost(emitter) + tip);
}

/// A model's vertices, and each texture that is not yet `seen`, as read and in GL with its mipmaps.
double model_bytes(const Model& model, std::set<const void*>& seen) {
    constexpr double bytes_per_triangle = 150;
    constexpr double bytes_per_texel = 4 + 4 * 4.0 / 3;
    double bytes = bytes_per_triangle * static_cast<double>(model.triangle_count());
    for (const ModelMaterial& material : model.materials) {
        for (const auto& map :
             {material.base_color_map, material.emission_map, material.metallic_roughness_map, material.normal_map})
            bytes += map && seen.insert(map.get()).second ? bytes_per_texel * static_cast<double>(map->size.area()) : 0;
    }
    return bytes;
}

/// The images, meshes and models as they were loaded, each counted once.
double asset_bytes(Scene scene) {
    std::set<const void*> seen;
    double bytes = 0;
    for_each_leaf(slot(scene), "", [&](const Slot& leaf, const std::string& /*path*/) {
        const auto* image = std::get_if<ImageSlot>(&leaf.kind);
        const auto* mesh = std::get_if<MeshSlot>(&leaf.kind);
        if (image != nullptr && seen.insert(image->value->image.get()).second) {
            bytes += bytes_per_image_texel * static_cast<double>(image->value->image->pixels.size());
        } else if (mesh != nullptr && seen.insert(mesh->value->mesh.get()).second) {
            bytes += bytes_per_mesh_triangle * static_cast<double>(mesh->value->mesh->triangles.size());
        } else if (const auto* model = std::get_if<ModelSlot>(&leaf.kind);
                   model != nullptr && seen.insert(model->value->model.get()).second) {
            bytes += model_bytes(*model->value->model, seen);
        }
    });
    return bytes;
}

/// What any run holds besides its particles.
double simulation_bytes(const Scene& scene, const SimulationSetup& setup) {
    const double snow_cells = setup.snow ? std::pow(setup.snow->cells, 2) : 0;
    return base_bytes + asset_bytes(scene) + air_cell_count(setup) * air::bytes_per_cell +
           count_faces(scene).collision * bytes_per_collision_face + snow_cells * bytes_per_snow_cell;
}

/// The renderer's memory besides splats, light grids and outputs, by how long it is held.
struct RendererBytes {
    double throughout = 0;
    double at_start = 0;  ///< Freed before the first frame.
    double in_frames = 0;
};

void add_sprite_textures(const Scene& scene, RendererBytes& bytes) {
    std::set<std::tuple<const LinearImage*, int64_t, int64_t>> seen;
    double texels = 0;
    for (const SceneEmitter& entry : scene.emitters) {
        const auto* sprite = std::get_if<Sprite>(&entry.look.draw);
        const auto* texture = sprite != nullptr ? std::get_if<TextureFile>(&sprite->texture) : nullptr;
        if (texture == nullptr || !seen.emplace(texture->file.image.get(), texture->columns, texture->rows).second) {
            continue;
        }
        const auto count = static_cast<double>(texture->file.image->pixels.size());
        const auto cells = static_cast<double>(texture->columns * texture->rows);
        bytes.at_start =
            std::max(bytes.at_start, count * (packing_bytes_per_texel + packing_bytes_per_cell_texel / cells));
        texels += count;
    }
    bytes.throughout += texels * bytes_per_atlas_texel;
    // An AOV packs an atlas of its own, from white copies of the images.
    if (!scene.output.passes.empty()) {
        bytes.in_frames += texels * (bytes_per_image_texel + bytes_per_atlas_texel) + bytes.at_start;
    }
}

std::optional<Vec3> rough_center(const Prop& prop) {
    if (const auto* sphere = std::get_if<Sphere>(&prop.geometry)) return sphere->center;
    if (const auto* rock = std::get_if<Rock>(&prop.geometry)) return rock->center;
    if (const auto* mesh = std::get_if<Mesh>(&prop.geometry)) return mesh->position;
    return {};
}

double prop_bytes(const Scene& scene, const RenderScene& seen) {
    const PropLods lods(seen.world.props);
    const View view(seen.camera, seen.size, 0);
    size_t drawn = 0;
    for (const Prop& prop : seen.world.props) {
        const double distance = glm::distance(rough_center(prop).value_or(view.target()), view.eye);
        drawn += lods.facet_count(prop, lod_error_pixels * view.height_at(distance) / seen.size.height);
    }
    const size_t fixed = lods.facet_count(lods.affordable_error());
    const bool is_lit = std::ranges::any_of(
        scene.emitters, [&](const SceneEmitter& entry) { return casts_shadows(scene, entry.look); });
    size_t largest_mesh = 0;
    for (const Prop& prop : seen.world.props) {
        const auto* mesh = std::get_if<Mesh>(&prop.geometry);
        if (mesh != nullptr) largest_mesh = std::max(largest_mesh, mesh->file.mesh->triangles.size());
    }
    return static_cast<double>(std::max(drawn, fixed)) * bytes_per_drawn_face +
           static_cast<double>(is_lit ? fixed : 0) * bytes_per_shadow_casting_face +
           static_cast<double>(largest_mesh) * bytes_per_simplified_triangle;
}

void add_world(const Scene& scene, const RenderScene& seen, RendererBytes& bytes) {
    const World& world = seen.world;
    const auto texels_of = [](const auto& part) {
        return part && part->file ? static_cast<double>(part->file->image->pixels.size()) : 0;
    };
    const auto is_glass = [](const Prop& prop) { return std::holds_alternative<GlassMaterial>(prop.material); };
    const bool has_glass = std::ranges::any_of(world.props, is_glass);
    bytes.throughout +=
        world_bytes + prop_bytes(scene, seen) + (texels_of(world.sky) + texels_of(world.ground)) * bytes_per_gl_texel;
    if (!std::ranges::all_of(world.props, is_glass)) {
        bytes.throughout += shadow_map_bytes + hearth_shadow_map_bytes *
                                                   std::min(static_cast<double>(world.lights.hearths().size()),
                                                            2 + static_cast<double>(world.lights.hearths().size()) / 8);
    }
    if (scene.snow) bytes.in_frames += std::pow(scene.snow->snow.cells, 2) * bytes_per_drawn_snow_cell;
    bytes.in_frames +=
        static_cast<double>(seen.size.area()) * (gbuffer_bytes_per_pixel + (has_glass ? glass_bytes_per_pixel : 0));
}

RendererBytes renderer_bytes(const Scene& scene) {
    const auto pixels = static_cast<double>(scene.output.size.area());
    RendererBytes bytes{.throughout = opengl_bytes, .in_frames = pixels * bytes_per_pixel};
    if (!scene.output.passes.empty()) {
        bytes.in_frames += pixels * (has_pass(scene, Pass::six_way) ? six_way_bytes_per_pixel : aov_bytes_per_pixel);
    }
    // A frame's passes have a copy of the G-buffer, and their channels wait in the encoders' queue.
    if (!scene.output.flipbook && !scene.output.passes.empty())
        bytes.in_frames += pixels * (gbuffer_bytes_per_pixel + 40 * static_cast<double>(scene.output.passes.size()));
    if (scene.world.plate)
        bytes.in_frames += static_cast<double>(scene.world.plate->file.footage->size().area()) *
                           (2 * bytes_per_image_texel + bytes_per_gl_texel);
    add_sprite_textures(scene, bytes);
    if (const RenderScene seen = to_render_scene(scene); seen.has_world()) add_world(scene, seen, bytes);
    return bytes;
}

/// The peak resident size. `frame_bytes` is what the particles, their lighting and the outputs take.
double peak_bytes(const Scene& scene, const SimulationSetup& setup, Workload workload, double frame_bytes) {
    const RendererBytes renderer = workload == Workload::render ? renderer_bytes(scene) : RendererBytes{};
    return simulation_bytes(scene, setup) + renderer.throughout +
           std::max(renderer.at_start, renderer.in_frames + frame_bytes);
}

/// Whether the emitter's particle count follows from its settings, without simulating.
bool has_analytic_count(const SimulationSetup& setup, const Emitter& emitter) {
    return emitter.population || (!emitter.parent && !emitter.flicker && !setup.may_kill(emitter));
}

ResourceEstimate estimate_for_counts(const Scene& scene, const SimulationSetup& setup, Workload workload,
                                     const std::function<double(size_t)>& count_of) {
    ResourceEstimate sum;
    for (size_t index = 0; index < setup.emitters.size(); ++index) {
        const double count = count_of(index);
        sum.particles += count;
        sum.bytes += count * bytes_per_particle(scene, setup, index, workload);
    }
    return sum;
}

/// Rounded to two significant digits, with thousands separators.
std::string rounded_count_text(double count) {
    const double unit = std::pow(10.0, std::max(std::floor(std::log10(std::max(count, 1.0))) - 1, 0.0));
    const std::string digits = fmt::format("{:.0f}", std::round(count / unit) * unit);
    std::string text;
    for (size_t index = 0; index < digits.size(); ++index) {
        if (index > 0 && (digits.size() - index) % 3 == 0) text += ',';
        text += digits[index];
    }
    return text;
}

}  // namespace

std::string ResourceEstimate::text() const {
    const std::string count = fmt::format("about {} particle{} at once{}, and ", rounded_count_text(particles),
                                          std::round(particles) == 1 ? "" : "s",
                                          ignores_collisions ? " if no collider kills or spawns any" : "");
    return fmt::format("{}{}{} to render{}", has_only_volumes ? "" : count,
                       is_bound           ? "at most "
                       : has_only_volumes ? "about "
                                          : "",
                       format_bytes(bytes),
                       mp4_bytes > 0 ? " an image or " + format_bytes(mp4_bytes) + " for an MP4" : "");
}

ResourceEstimate estimate_resources(const Scene& scene, std::span<const Destination> outputs) {
    const SimulationSetup setup = to_simulation_setup(scene);
    ResourceEstimate peak;
    const auto update_peak = [&](const TrialFrame& frame) {
        const ResourceEstimate now = estimate_for_counts(scene, setup, Workload::render, [&](size_t emitter) {
            return static_cast<double>(frame.simulation.range_of(emitter).rows) * frame.weights[emitter];
        });
        peak = {std::max(peak.particles, now.particles), std::max(peak.bytes, now.bytes)};
        return true;
    };
    const bool is_analytic =
        std::ranges::all_of(setup.emitters, [&](const Emitter& emitter) { return has_analytic_count(setup, emitter); });
    if (is_analytic || !run_trial(scene, update_peak)) {
        peak = estimate_for_counts(scene, setup, Workload::render, [&](size_t emitter) {
            return expected_particles(setup, setup.emitters[emitter], scene.end_time());
        });
        peak.ignores_collisions = !is_analytic && !setup.colliders.empty();
    }
    const VolumeMemory volumes = volume_memory(scene, scene.end_time(), GasExtent::by_trial);
    peak.is_bound = volumes.is_bound;
    peak.has_only_volumes = scene.emitters.empty() && has_volume(scene);
    const double particles_and_light =
        peak.bytes + volumes.to_simulate + captured_frames() * (light_grid_bytes(scene) + volumes.to_render);
    const auto bytes_with = [&](std::span<const Destination> files) {
        return peak_bytes(scene, setup, Workload::render, particles_and_light + output_bytes(scene, files));
    };
    peak.bytes = outputs.empty() ? bytes_with(std::array{Destination("image.png")}) : bytes_with(outputs);
    if (outputs.empty() && !scene.output.flipbook && !scene.output.transparent) {
        peak.mp4_bytes = bytes_with(std::array{Destination("video.mp4")});
    }
    return peak;
}

void require_enough_memory(const Scene& scene, double end_time, Workload workload, double available_bytes,
                           std::span<const Destination> outputs) {
    const SimulationSetup setup = to_simulation_setup(scene);
    const ResourceEstimate lower_bound = estimate_for_counts(scene, setup, workload, [&](size_t index) {
        const Emitter& emitter = setup.emitters[index];
        return has_analytic_count(setup, emitter) ? expected_particles(setup, emitter, end_time) : 0;
    });
    const double encoders = workload == Workload::render ? output_bytes(scene, outputs) : 0;
    const double bytes = peak_bytes(scene, setup, workload, lower_bound.bytes + encoders);
    // The estimate may be too high, so a borderline case is left to the check at each large allocation.
    constexpr double safety_factor = 0.8;
    const double already_held = base_bytes + asset_bytes(scene) + volume_memory(scene, 0, GasExtent::none).to_simulate;
    const auto fits = [&](double needed) { return safety_factor * (needed - already_held) <= available_bytes; };
    const auto with_volumes = [&](const VolumeMemory& volumes) {
        return bytes + volumes.to_simulate + (workload == Workload::render ? volumes.to_render : 0);
    };
    if (fits(with_volumes(volume_memory(scene, end_time, GasExtent::whole_box)))) return;
    if (fits(bytes)) {
        VolumeMemory volumes = volume_memory(scene, end_time, GasExtent::by_trial);
        if (volumes.is_bound) volumes = volume_memory(scene, end_time, GasExtent::none);
        if (fits(with_volumes(volumes))) return;
        throw MachineError(
            fmt::format("out of memory: the scene needs about {} and {} is free; the largest volume is that of {}, so "
                        "use larger voxels",
                        format_bytes(with_volumes(volumes)), format_bytes(available_bytes), volumes.largest));
    }
    throw MachineError(fmt::format("out of memory: the scene needs about {} and {} is free; lower --detail{}",
                                   format_bytes(bytes), format_bytes(available_bytes),
                                   workload == Workload::render ? " or --size" : ""));
}

}  // namespace plume
