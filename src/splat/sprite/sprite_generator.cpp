#include "splat/device/state_writer.h"
#include "splat/shutter.h"
#include "splat/splat_generator.h"
#include "splat/sprite/sheet_filter.h"
#include "splat/sprite/sprite_projection.h"
#include "splat/sway_deformer.h"

namespace plume {
namespace {

/// A point sprite is drawn as a disc.
Sprite sprite_of(const Look& look) {
    if (const auto* sprite = std::get_if<Sprite>(&look.draw)) return *sprite;
    return {BuiltInTexture::disc, look.material()};
}

/// The emitter's look. For a point sprite, `size` is replaced by its diameter in this frame's pixels.
Look look_in_frame(const EmitterDrawInfo& info, Size frame) {
    Look look = info.look;
    if (const auto* point_sprite = std::get_if<PointSprite>(&info.look.draw)) {
        const double scale = info.reference_height > 0 ? static_cast<double>(frame.height) / info.reference_height : 1;
        look.size = point_sprite->pixels;
        look.size.min *= scale;
        look.size.max *= scale;
    }
    return look;
}

class SpriteGenerator final : public SplatGenerator {
public:
    SpriteGenerator(const EmitterDrawInfo& info, Size frame, TextureAtlas& atlas)
        : style_(sprite_of(info.look)),
          texture_(atlas.add(style_.texture)),
          is_point_(std::holds_alternative<PointSprite>(info.look.draw)),
          world_appearance_(info.look, info.detail),
          appearance_(look_in_frame(info, frame), info.detail),
          angle_(style_.angle, "angle"),
          spin_(style_.spin, "spin"),
          tumble_(style_.tumble.value_or(0), "tumble"),
          stretch_(style_.stretch.value_or(1), "stretch"),
          state_writer_({SpriteStyle{style_, texture_, is_point_, coverage()}, style_.material}, 1, appearance_,
                        CurveSite::particle) {
        if (info.look.sway) deformer_.emplace(info);
        if (info.sheet_particles > 0) sheet_filter_.emplace(info.sheet_particles);
        declare_state();
    }

    size_t splats_per_particle() const override { return 1; }
    size_t samples_per_particle() const override { return 1; }
    float mean_alpha() const override { return texture_.mean_alpha; }
    SheetFilter* sheet_filter() override { return sheet_filter_ ? &*sheet_filter_ : nullptr; }

    StateWriter& state_writer() override { return state_writer_; }

    void add_density(const ParticleBatch& batch, size_t first_chunk, size_t first_row,
                     DensityGrid& density) const override {
        Scratch& scratch = thread_scratch();
        world_appearance_.evaluate_coverage(batch, scratch.attributes);
        Column covered;
        covered.fill(coverage());
        multiply(covered, scratch.attributes.alpha, batch.count());
        density.add(first_chunk, first_row, deformed_positions(batch, scratch), batch.count(), scratch.attributes.size,
                    covered);
    }

    void generate(const ShadingContext& context, const Simulation::Chunk& chunk,
                  const SplatOutput& rows) const override {
        const ParticleBatch& batch = chunk.batch;
        Scratch& scratch = thread_scratch();
        appearance_.evaluate(batch, scratch.attributes);
        const Column3& positions = deformed_positions(batch, scratch);
        orient(batch, scratch);
        if (style_.material.lit) apply_lighting(context, batch, positions, scratch);
        if (sheet_filter_) sheet_filter_->widen(batch.block, scratch.attributes);
        if (context.color_override.apply) override_color(context.color_override, batch, positions, scratch);
        const bool is_blurred = context.constants.half_shutter > 0;
        if (is_blurred) find_motion(context, chunk, positions, scratch);
        project_sprites(context.constants,
                        {batch, positions, style_, texture_, scratch.attributes, scratch.angle,
                         style_.stretch ? &scratch.stretch : nullptr, style_.tumble ? &scratch.cards : nullptr,
                         is_blurred ? &scratch.motion : nullptr, is_point_},
                        rows);
        if (has_card_poses(batch)) {
            bias_lying_cards(batch.block, scratch.cards, scratch.attributes.size, context.constants.view, rows.splats);
        }
    }

    void write_state(const ShadingContext& context, const Simulation::Chunk& chunk) override {
        const ParticleBatch& batch = chunk.batch;
        const StateWriter::Rows rows = state_writer_.open(chunk);
        if (batch.count() == 0) return;

        Scratch& scratch = thread_scratch();
        const Column3& positions = deformed_positions(batch, scratch);
        rows.put(ParticleAttribute::position, positions);
        rows.put(ParticleAttribute::velocity, batch.block.velocity);
        if (sheet_filter_) {
            sheet_filter_->measure(batch.block, scratch.density);
            rows.put(ParticleAttribute::sheet_size, scratch.density);
        }
        if (context.constants.half_shutter > 0) {
            find_motion(context, chunk, positions, scratch);
            rows.put(ParticleAttribute::to_open, scratch.motion.to_open);
            rows.put(ParticleAttribute::to_close, scratch.motion.to_close);
        }
        if (!style_.tumble) return;

        orient(batch, scratch);
        rows.put(ParticleAttribute::across, scratch.cards.across);
        rows.put(ParticleAttribute::down, scratch.cards.down);
        measure_flatness(batch.block, scratch.rate);
        rows.put(ParticleAttribute::flatness, scratch.rate);
    }

private:
    struct Scratch {
        Appearance::Attributes attributes;
        SwayDeformer::WindSamples wind_samples;
        CardAxes cards;
        ShutterMotion motion;
        Column3 positions, later_positions, light;
        Column angle, rate, density, stretch, turning_age, before, after;
    };

    static Scratch& thread_scratch() {
        static thread_local Scratch scratch;
        return scratch;
    }

    /// The area that a particle blocks, over its alpha and its squared size.
    float coverage() const {
        if (style_.material.blend != BlendMode::alpha) return 0;
        // Averaged over directions, a tumbling card shows half of its area.
        return texture_.mean_alpha * texture_.aspect_scale.x * texture_.aspect_scale.y * (style_.tumble ? 0.5F : 1);
    }

    void declare_state() {
        using enum ParticleAttribute;
        if (is_point_) state_writer_.declare(LookValue::world_size, world_appearance_.size(), CurveSite::particle);
        if (sheet_filter_) state_writer_.declare(sheet_size);
        for (const ParticleAttribute attribute : {to_open, to_close}) state_writer_.declare_for_blur(attribute);
        if (style_.tumble) {
            for (const ParticleAttribute attribute : {across, down, flatness}) state_writer_.declare(attribute);
            return;
        }
        state_writer_.declare(LookValue::angle, angle_, CurveSite::particle);
        state_writer_.declare(LookValue::spin, spin_, CurveSite::particle);
        state_writer_.declare(LookValue::stretch, stretch_, CurveSite::particle);
        if (style_.stretch) state_writer_.declare(velocity);
    }

    const Column3& deformed_positions(const ParticleBatch& batch, Scratch& scratch) const {
        if (!deformer_) return batch.block.position;
        scratch.positions = batch.block.position;
        deformer_->sample_wind(batch, scratch.wind_samples);
        deformer_->bend(scratch.wind_samples, batch.count(), scratch.positions);
        return scratch.positions;
    }

    bool has_card_poses(const ParticleBatch& batch) const { return style_.tumble && !batch.block.card_pose.empty(); }

    void find_motion(const ShadingContext& context, const Simulation::Chunk& chunk, const Column3& positions,
                     Scratch& scratch) const {
        const ParticleBatch& batch = chunk.batch;
        const double half_shutter = context.constants.half_shutter;
        scratch.before.fill(static_cast<float>(half_shutter));
        scratch.after.fill(static_cast<float>(half_shutter));
        context.simulation.clip_flight(chunk.emitter, batch, scratch.before, scratch.after);
        set_straight_motion(batch.block.velocity, scratch.before, scratch.after, batch.count(), scratch.motion);
        if (!deformer_) return;
        scratch.later_positions = batch.block.position;
        deformer_->bend_later(batch, half_shutter, scratch.later_positions);
        add_drift(positions, scratch.later_positions, batch.count(), scratch.motion);
    }

    void override_color(const ColorOverride& color_override, const ParticleBatch& batch, const Column3& positions,
                        Scratch& scratch) const {
        scratch.after.fill(static_cast<float>(color_override.look_ahead));
        scratch.later_positions = batch.block.position;
        add_scaled(scratch.later_positions, scratch.after, batch.block.velocity, batch.count());
        if (deformer_) deformer_->bend_later(batch, color_override.look_ahead, scratch.later_positions);
        color_override.apply(batch.count(), positions, scratch.later_positions, scratch.attributes.color);
    }

    void orient(const ParticleBatch& batch, Scratch& scratch) const {
        const bool has_poses = has_card_poses(batch);
        if (has_poses) compute_turning_ages(batch, scratch.turning_age);
        const ParticleBatch turning{batch.block, has_poses ? scratch.turning_age : batch.age, batch.time, batch.key};
        angle_.evaluate(batch, scratch.angle);
        if (style_.spin != NumberValue(0)) {
            spin_.evaluate(turning, scratch.rate);
            expand_uniform(scratch.angle, batch.count());
            for (size_t row = 0; row < batch.count(); ++row)
                scratch.angle.rows[row] += scratch.rate[row] * turning.age[row];
        }
        if (style_.stretch) stretch_.evaluate(batch, scratch.stretch);
        if (!style_.tumble) return;
        tumble_.evaluate(turning, scratch.rate);
        orient_cards(turning, scratch.angle, scratch.rate, scratch.cards);
        if (has_poses) lay_cards_on_surfaces(batch.block, scratch.cards);
    }

    void apply_lighting(const ShadingContext& context, const ParticleBatch& batch, const Column3& positions,
                        Scratch& scratch) const {
        const size_t count = batch.count();
        Column3& color = scratch.attributes.color;
        if (style_.tumble) {
            scratch.light.fill(Vec3(1.0));
            context.illuminate(style_.material, positions, count, scratch.light, scratch.density);
            shade_cards(scratch.cards, positions, count, context.unshadowed, context.constants.view, scratch.light);
            for (int channel = 0; channel < 3; ++channel) multiply(color[channel], scratch.light[channel], count);
        } else {
            context.illuminate(style_.material, positions, count, color, scratch.density);
        }
        widen_sparse(style_.overlap * texture_.mean_alpha, scratch.density, count, scratch.attributes);
        if (!appearance_.is_emissive()) return;
        appearance_.evaluate_emission(batch, scratch.light);
        scratch.rate.fill(1);
        add_scaled(color, scratch.rate, scratch.light, count);
    }

    Sprite style_;
    const SpriteTexture& texture_;
    bool is_point_;
    Appearance world_appearance_;  ///< With sizes in metres even for a point sprite, for the density grid.
    Appearance appearance_;
    ValueEvaluator angle_;
    ValueEvaluator spin_;
    ValueEvaluator tumble_;
    ValueEvaluator stretch_;
    std::optional<SwayDeformer> deformer_;
    std::optional<SheetFilter> sheet_filter_;
    StateWriter state_writer_;
};

}  // namespace

std::unique_ptr<SplatGenerator> make_sprite_generator(const EmitterDrawInfo& info, Size frame, TextureAtlas& atlas) {
    return std::make_unique<SpriteGenerator>(info, frame, atlas);
}

}  // namespace plume
