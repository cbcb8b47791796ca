#include "splat/splat_builder.h"

#include <algorithm>
#include <utility>

namespace plume {
namespace {

std::unique_ptr<SplatGenerator> make_generator(const EmitterDrawInfo& info, Size frame, TextureAtlas& atlas) {
    const auto& draw = info.look.draw;
    if (std::holds_alternative<Invisible>(draw)) return nullptr;
    const bool is_ribbon = std::holds_alternative<Line>(draw) || std::holds_alternative<Trail>(draw);
    return is_ribbon ? make_ribbon_generator(info) : make_sprite_generator(info, frame, atlas);
}

}  // namespace

SplatBuilder::SplatBuilder(FrameView frame_view)
    : frame_view_(std::move(frame_view)),
      constants_{.view = View(frame_view_.camera, frame_view_.size, 0),
                 .shutter_seconds = frame_view_.camera.shutter / 360 / frame_view_.fps.per_second(),
                 .near_fade = frame_view_.camera.near_fade,
                 .haze_distance = frame_view_.haze_distance,
                 .haze_color = frame_view_.haze_color,
                 .exposure_scale = frame_view_.exposure_scale} {
    std::vector<VectorValue> lit_positions;
    double fire_spacing = infinity;
    std::vector<EmitterEntry*> fire_entries;
    std::vector<Vec3> fire_positions;
    entries_.reserve(frame_view_.emitters.size());
    for (const EmitterDrawInfo& info : frame_view_.emitters) {
        EmitterEntry& entry = entries_.emplace_back(EmitterEntry{
            make_generator(info, frame_view_.size, atlas_), info.look.material(), {info.look, info.detail}});
        if (!entry.generator) continue;
        needs_sort_ = needs_sort_ || entry.material.blend == BlendMode::alpha;
        if (entry.material.has_shadows()) lit_positions.push_back(info.position);
        if (info.look.temperature && frame_view_.environment.lights.fire > 0) {
            const Framing framing(frame_view_.camera, frame_view_.size, {info.position});
            entry.fire =
                std::make_unique<FireLightAccumulator>(info.look, info.detail, entry.generator->mean_alpha(), framing);
            fire_spacing = std::min(fire_spacing, 0.25 * framing.at(0).image_height);
            fire_entries.push_back(&entry);
            fire_positions.push_back(info.position.bounds().center());
        }
    }

    const std::vector<size_t> groups = cluster_positions(fire_positions, fire_spacing);
    for (size_t index = 0; index < groups.size(); ++index) {
        fire_entries[index]->fire_group = groups[index];
        fires_.resize(std::max(fires_.size(), groups[index] + 1));
    }
    if (lit_positions.empty()) return;
    const Framing& framing = smoke_framing_.emplace(frame_view_.camera, frame_view_.size, lit_positions);
    smoke_.emplace(frame_view_.environment, framing.region(), smoke_cell_size(framing.at(0)));
}

double SplatBuilder::smoke_cell_size(const Framing::Snapshot& snapshot) const {
    return snapshot.image_height / static_cast<double>(frame_view_.environment.lights.smoke.resolution);
}

DynamicLighting SplatBuilder::dynamic_lighting() const {
    DynamicLighting lighting{view(), fires_};
    for (SphereLight& fire : lighting.fires) fire.intensity *= frame_view_.exposure_scale;
    if (!has_smoke_ || !smoke_ || smoke_->sun_optical_depth().empty()) return lighting;
    const Lights& lights = frame_view_.environment.lights;
    const Vec3 to_sun = lights.sun.unit_direction();
    const Vec3 epsilon(1e-6);
    lighting.shadow.emplace(SmokeShadow{smoke_->grid(), smoke_->sun_optical_depth(),
                                        glm::mix(to_sun, epsilon, glm::lessThan(glm::abs(to_sun), epsilon)),
                                        lights.smoke.multiple_scattering});
    return lighting;
}

/// Adds a block to its emitter's fire light and to the density grid.
void SplatBuilder::accumulate_block(const Simulation::Chunk& block_view) {
    static thread_local Appearance::Attributes attributes;
    const EmitterEntry& entry = entries_[block_view.emitter];
    if (!entry.generator || block_view.batch.count() == 0) return;
    if (entry.fire) {
        entry.appearance.evaluate(block_view.batch, attributes);
        if (entry.material.lit) entry.appearance.evaluate_emission(block_view.batch, attributes.color);
        entry.fire->add(block_view.batch.block, attributes, attributes.color);
    }
    if (!entry.material.has_shadows()) return;
    const size_t samples = entry.generator->samples_per_particle();
    entry.generator->add_density(
        block_view.batch, entry.first_sample_chunk + (block_view.index - entry.range.first_chunk) * samples,
        entry.first_sample + (block_view.first_row - entry.range.first_row) * samples, density_);
}

/// The first pass over the particles: gathers fire lights and smoke density, then lights the grid.
void SplatBuilder::update_lighting(const Simulation& simulation, double time) {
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
    simulation.visit_and_cache([this](const Simulation::Chunk& block_view) { accumulate_block(block_view); });

    std::fill(fires_.begin(), fires_.end(), SphereLight{});
    for (const EmitterEntry& entry : entries_) {
        if (!entry.fire) continue;
        SphereLight sphere_light = entry.fire->result();
        sphere_light.intensity *= frame_view_.environment.lights.fire;
        fires_[entry.fire_group] = merge_lights(std::array{fires_[entry.fire_group], sphere_light});
    }
    if (!smoke_) return;
    const Framing::Snapshot snapshot = smoke_framing_->at(time);
    has_smoke_ = density_.finish(snapshot.window, smoke_cell_size(snapshot));
    if (has_smoke_) smoke_->update(density_, view(), fires_);
}

/// The second pass: writes a block's splats, and marks its unused rows as empty.
void SplatBuilder::generate_block(const ShadingContext& context, const Simulation::Chunk& block_view) {
    const EmitterEntry& entry = entries_[block_view.emitter];
    if (!entry.generator) return;
    const SplatOutput output{splats_.splats.data(), splats_.boxes.data(), keys_.data(),
                             entry.generator->splats_per_particle()};
    const SplatOutput rows =
        output.offset_rows(entry.first_splat).at_particle(block_view.first_row - entry.range.first_row);
    std::fill(rows.at_particle(block_view.batch.count()).boxes, rows.at_particle(block_view.rows).boxes, PixelBox{});
    if (block_view.batch.count() > 0) entry.generator->generate(context, block_view.batch, rows);
}

void SplatBuilder::build(const Simulation& simulation, double time) {
    constants_.view = View(frame_view_.camera, frame_view_.size, time);
    constants_.shutter_close_view.reset();
    if (!frame_view_.camera.is_static())
        constants_.shutter_close_view = View(frame_view_.camera, frame_view_.size, time + constants_.shutter_seconds);
    size_t rows = 0;
    for (size_t emitter = 0; emitter < entries_.size(); ++emitter) {
        EmitterEntry& entry = entries_[emitter];
        entry.range = simulation.range_of(emitter);
        entry.first_splat = rows;
        if (entry.generator) rows += entry.range.rows * entry.generator->splats_per_particle();
    }
    if (smoke_ || !fires_.empty()) update_lighting(simulation, time);

    grow_discarding(splats_.splats, rows);
    grow_discarding(splats_.boxes, rows);
    grow_discarding(keys_, rows);
    const UnshadowedLight unshadowed(frame_view_.environment, fires_);
    const ShadingContext context{constants_, unshadowed, smoke_ && has_smoke_ ? &*smoke_ : nullptr,
                                 frame_view_.color_override};
    simulation.visit([&](const Simulation::Chunk& block_view) { generate_block(context, block_view); });

    if (needs_sort_) return sorter_.sort({keys_.data(), rows}, splats_.boxes, splats_.order);
    // Additive splats commute, so it is enough to drop the culled ones.
    splats_.order.resize(rows);
    size_t visible_count = 0;
    for (size_t row = 0; row < rows; ++row) {
        splats_.order[visible_count] = static_cast<uint32_t>(row);
        visible_count += splats_.boxes[row].empty() ? 0 : 1;
    }
    splats_.order.resize(visible_count);
}

}  // namespace plume
