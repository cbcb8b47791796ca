#include "splat/splat_builder.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include <map>
#include "splat/device/state_writer.h"
#include "splat/light/sky_directions.h"
#include "splat/shutter.h"
#include "splat/sprite/sheet_filter.h"
#include "stage/prop_geometry.h"

namespace plume {
namespace {

std::unique_ptr<SplatGenerator> make_generator(const EmitterDrawInfo& info, const RenderScene& scene,
                                               TextureAtlas& atlas) {
    const auto& draw = info.look.draw;
    if (std::holds_alternative<Invisible>(draw) || info.look.mesh() != nullptr) return nullptr;
    if (std::holds_alternative<LightStreak>(draw)) return make_streak_generator(info);
    const bool is_ribbon = std::holds_alternative<Line>(draw) || std::holds_alternative<Trail>(draw);
    return is_ribbon ? make_ribbon_generator(info, scene.camera.shutter > 0)
                     : make_sprite_generator(info, scene.size, atlas);
}

/// Smoke scatters the mean of the light from all sides, so each half of a panorama gives half of its mean radiance.
LightingEnvironment environment_of(const World& world) {
    LightingEnvironment environment{world.lights, world.ground_albedo()};
    if (const PanoramaLight* panorama = world.panorama_light()) {
        const Vec3 mean = 0.5 * (panorama->mean_above + panorama->mean_below);
        environment.lights.sky.rgb = glm::min(0.5 * panorama->mean_above / (1 - horizon_fraction), mean);
        environment.panorama_bounce = mean - environment.lights.sky.rgb;
    }
    return environment;
}

}  // namespace

SplatBuilder::SplatBuilder(const RenderScene& scene, ColorOverride color_override)
    : camera_(scene.camera),
      ground_height_(scene.world.ground_height()),
      loop_seconds_(scene.fps.time_of(scene.loop_frames)),
      half_shutter_(scene.camera.shutter / 720 / scene.fps.per_second()),
      environment_(environment_of(scene.world)),
      unplaced_lights_(environment_.lights),
      color_override_(std::move(color_override)),
      constants_{.view = View(scene.camera, scene.size, 0),
                 .half_shutter = half_shutter_,
                 .near_fade = scene.camera.near_fade,
                 .haze_distance = scene.world.haze ? scene.world.haze->distance : infinity,
                 .haze_color = scene.world.haze_color(),
                 .exposure_scale = scene.post.gain()},
      meshes_(scene.emitters) {
    entries_.reserve(scene.emitters.size());
    for (const EmitterDrawInfo& info : scene.emitters) {
        EmitterEntry& entry = entries_.emplace_back(
            EmitterEntry{make_generator(info, scene, atlas_), info.look.material(), {info.look, info.detail}});
        if (!entry.generator) continue;
        needs_sort_ = needs_sort_ || entry.material.blend == BlendMode::alpha;
        if (entry.material.has_shadows() && !smoke_) smoke_.emplace();
    }
    group_fires(scene);

    volume_props_.volumes = scene.world.volumes;
    const bool has_volumes = !scene.world.volumes.empty() || !scene.simulated_volumes.empty();
    if (smoke_ || has_volumes) environment_.occluders = static_shadow_casters(scene.world);
    if (has_volumes) environment_.moving_occluders = moving_shadow_casters(scene.world);
}

/// Glowing emitters of one effect that are close together share a light.
void SplatBuilder::group_fires(const RenderScene& scene) {
    struct Effect {
        std::vector<EmitterEntry*> entries;
        std::vector<Vec3> positions;
        double spacing = infinity;
    };
    std::map<std::string, Effect> effects;
    for (size_t index = 0; index < entries_.size(); ++index) {
        EmitterEntry& entry = entries_[index];
        const EmitterDrawInfo& info = scene.emitters[index];
        entry.fire_gain = environment_.lights.fire * info.instance.fire_gain;
        if (!entry.generator || !info.look.temperature || entry.fire_gain <= 0) continue;
        const Framing framing(camera_, scene.size, {info.position});
        entry.fire =
            std::make_unique<FireLightAccumulator>(info.look, info.detail, entry.generator->mean_alpha(), framing);
        Effect& effect = effects[info.instance.name];
        effect.entries.push_back(&entry);
        effect.positions.push_back(info.position.bounds().center());
        effect.spacing = std::min(effect.spacing, 0.25 * framing.at(0).image_height);
    }
    for (const auto& [name, effect] : effects) {
        const std::vector<size_t> groups = cluster_positions(effect.positions, effect.spacing);
        for (size_t index = 0; index < groups.size(); ++index)
            effect.entries[index]->fire_group = particle_fires_.size() + groups[index];
        particle_fires_.resize(particle_fires_.size() + std::ranges::max(groups) + 1);
    }
}

DynamicLighting SplatBuilder::dynamic_lighting() const {
    DynamicLighting lighting{view(), fires_};
    for (SphereLight& fire : lighting.fires) fire.intensity *= constants_.exposure_scale;
    if (!sun_shadow_.volumes.empty()) {
        lighting.shadow.emplace(SmokeShadow{sun_shadow_, environment_.lights.smoke.multiple_scattering});
    }
    return lighting;
}

/// Adds a block to its emitter's fire light and to the density grid.
void SplatBuilder::accumulate_chunk(const Simulation::Chunk& chunk) {
    static thread_local Appearance::Attributes attributes;
    const EmitterEntry& entry = entries_[chunk.emitter];
    if (!entry.generator || chunk.batch.count() == 0) return;
    if (entry.fire) {
        entry.appearance.evaluate(chunk.batch, attributes);
        if (entry.material.lit) entry.appearance.evaluate_emission(chunk.batch, attributes.color);
        entry.fire->add(chunk.batch.block, attributes, attributes.color);
    }
    if (!entry.material.has_shadows()) return;
    const size_t samples = entry.generator->samples_per_particle();
    entry.generator->add_density(chunk.batch,
                                 entry.first_sample_chunk + (chunk.index - entry.range.first_chunk) * samples,
                                 entry.first_sample + (chunk.first_row - entry.range.first_row) * samples, density_);
}

/// The first pass over the particles: gathers fire lights and smoke density.
void SplatBuilder::accumulate_particles(const Simulation& simulation, double time) {
    size_t samples = 0;
    size_t sample_chunks = 0;
    for (EmitterEntry& entry : entries_) {
        if (entry.fire) entry.fire->begin(time);
        if (!entry.generator || !entry.material.has_shadows()) continue;
        entry.first_sample =
            std::exchange(samples, samples + entry.range.rows * entry.generator->samples_per_particle());
        entry.first_sample_chunk =
            std::exchange(sample_chunks, sample_chunks + entry.range.chunks * entry.generator->samples_per_particle());
    }
    if (smoke_) density_.begin(sample_chunks, samples);
    simulation.visit_and_cache([this](const Simulation::Chunk& chunk) { accumulate_chunk(chunk); });

    std::fill(particle_fires_.begin(), particle_fires_.end(), SphereLight{});
    for (const EmitterEntry& entry : entries_) {
        if (!entry.fire) continue;
        SphereLight sphere_light = entry.fire->result();
        sphere_light.intensity *= entry.fire_gain;
        particle_fires_[entry.fire_group] = merge_lights(std::array{particle_fires_[entry.fire_group], sphere_light});
    }
}

void SplatBuilder::light_particles() {
    if (!smoke_) return;
    const View first_view(camera_, view().size, 0);
    const double reference_height = first_view.height_at(first_view.target_depth);
    density_.fit(view(), reference_height, static_cast<double>(environment_.lights.smoke.resolution));
    if (is_for_device_) return smoke_->update_shadow_maps(environment_, density_);
    density_.deposit();
    smoke_->update(environment_, density_, view(), fires_, volume_light_.shadows());
}

void SplatBuilder::update_lighting(const Simulation& simulation, double time) {
    environment_.lights = unplaced_lights_.at(time);
    const bool particles_take_part = smoke_ || !particle_fires_.empty();
    if (particles_take_part) accumulate_particles(simulation, time);
    volume_light_.release();
    std::vector<Volume> all_volumes = simulation.volumes();
    const bool may_repeat = all_volumes.empty() && !particles_take_part && !unplaced_lights_.moves();
    std::ranges::move(volume_props_.volumes_at(time), std::back_inserter(all_volumes));
    if (volume_edit_) std::ranges::for_each(all_volumes, volume_edit_);
    volume_light_.prepare(std::move(all_volumes), environment_, view(), may_repeat);

    fires_ = particle_fires_;
    std::ranges::copy(volume_light_.fires(), std::back_inserter(fires_));
    light_particles();

    sun_shadow_ = BeamShadow(environment_.lights.sun.unit_direction());
    if (smoke_) sun_shadow_.volumes = smoke_->sun_shadow().volumes;
    for (const GridVolume& shadow : volume_light_.shadows().sun) {
        if (sun_shadow_.volumes.size() < max_shadow_grids) sun_shadow_.volumes.push_back(shadow);
    }
}

void SplatBuilder::shade_volumes() {
    volume_light_.shade(environment_, time_, particle_fires_,
                        smoke_ ? smoke_->sun_shadow().volumes : std::span<const GridVolume>());
}

/// Shows each `SheetFilter` where its particles are.
void SplatBuilder::measure_sheets(const Simulation& simulation) {
    const auto filter_of = [](const EmitterEntry& entry) {
        return entry.generator ? entry.generator->sheet_filter() : nullptr;
    };
    if (std::ranges::none_of(entries_, filter_of)) return;
    for (const EmitterEntry& entry : entries_) {
        if (SheetFilter* filter = filter_of(entry)) filter->begin(entry.range);
    }
    simulation.visit_and_cache([&](const Simulation::Chunk& chunk) {
        if (SheetFilter* filter = filter_of(entries_[chunk.emitter])) filter->add(chunk.batch.block);
    });
}

/// The second pass: writes a block's splats, and marks its unused rows as empty.
void SplatBuilder::generate_chunk(const ShadingContext& context, const Simulation::Chunk& chunk) {
    const EmitterEntry& entry = entries_[chunk.emitter];
    if (!entry.generator) return;

    const SplatOutput output{splats_.splats.data(), splats_.boxes.data(), splats_.keys.data(),
                             entry.generator->splats_per_particle()};
    const SplatOutput rows = output.offset_rows(entry.first_splat).at_particle(chunk.first_row - entry.range.first_row);
    std::fill(rows.at_particle(chunk.batch.count()).boxes, rows.at_particle(chunk.rows).boxes, PixelBox{});
    if (chunk.batch.count() == 0) return;
    if (color_override_.emitter_colors.empty()) return entry.generator->generate(context, chunk, rows);
    const ColorOverride flat{[&](size_t /*count*/, const Column3& /*positions*/, const Column3& /*later*/,
                                 Column3& color) { color.fill(color_override_.emitter_colors[chunk.emitter]); }};
    entry.generator->generate({context.constants, context.unshadowed, context.smoke_light, flat, context.simulation},
                              chunk, rows);
}

void SplatBuilder::generate_splats(const ShadingContext& context) {
    const size_t rows = splats_.count;
    grow_discarding(splats_.splats, rows);
    grow_discarding(splats_.boxes, rows);
    grow_discarding(splats_.keys, rows);
    context.simulation.visit([&](const Simulation::Chunk& chunk) { generate_chunk(context, chunk); });
    if (splats_.needs_sort) return sorter_.sort({splats_.keys.data(), rows}, splats_.boxes, splats_.order);

    // Additive splats commute, so it is enough to drop the culled ones.
    list_visible({splats_.boxes.data(), rows}, splats_.order);
}

void SplatBuilder::write_states(const ShadingContext& context) {
    for (EmitterEntry& entry : entries_) {
        if (entry.generator)
            entry.generator->state_writer().begin(entry.range, entry.first_splat, constants_.half_shutter > 0);
    }
    context.simulation.visit([&](const Simulation::Chunk& chunk) {
        if (SplatGenerator* generator = entries_[chunk.emitter].generator.get()) generator->write_state(context, chunk);
    });

    DeviceParticles& particles = device_particles_.emplace(DeviceParticles{{}, constants_, context.unshadowed});
    for (EmitterEntry& entry : entries_) {
        if (entry.generator && entry.range.rows > 0)
            particles.emitters.push_back(&entry.generator->state_writer().finish());
    }
    if (context.smoke_light != nullptr)
        particles.smoke.emplace(DeviceSmoke{density_, *context.smoke_light, environment_});
    splats_.device_particles = &particles;
}

void SplatBuilder::assign_rows(const Simulation& simulation) {
    splats_.count = 0;
    for (size_t emitter = 0; emitter < entries_.size(); ++emitter) {
        EmitterEntry& entry = entries_[emitter];
        entry.range = simulation.range_of(emitter);
        entry.first_splat = splats_.count;
        if (entry.generator) splats_.count += entry.range.rows * entry.generator->splats_per_particle();
    }
}

void SplatBuilder::capture(const Simulation& simulation, double time, double speed) {
    time_ = time;
    constants_.half_shutter = half_shutter_ * std::abs(speed);
    const Size size = view().size;
    constants_.view = View(camera_, size, time, ground_height_);
    constants_.shutter_views.reset();
    if (constants_.half_shutter > 0 && !camera_.is_static())
        constants_.shutter_views = shutter_views_at(camera_, size, time, constants_.half_shutter, loop_seconds_);
    assign_rows(simulation);
    update_lighting(simulation, time);
    measure_sheets(simulation);
    meshes_.gather(simulation);

    const UnshadowedLight unshadowed(environment_, fires_);
    const ShadingContext context{constants_, unshadowed, smoke_ && !density_.occupied().empty() ? &*smoke_ : nullptr,
                                 color_override_, simulation};
    splats_.needs_sort = needs_sort_ || !volumes().empty();
    if (is_for_device_) return write_states(context);
    generate_splats(context);
}

}  // namespace plume
