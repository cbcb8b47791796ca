#include <algorithm>
#include <array>
#include <numbers>

#include "splat/appearance.h"
#include "splat/device/state_writer.h"
#include "splat/ribbon/ribbon_projection.h"
#include "splat/splat_generator.h"
#include "splat/sway_deformer.h"

#define HWY_TARGET_INCLUDE "splat/ribbon/streak_generator.cpp"
#include "splat/projection-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// Moves each streak's vertex, at `positions` and `ages`, back to recorded point `point`, but not past the tail.
/// `fractions` run from the tail to the head, and `path_lengths` sum the metres so far.
void step_back_along_streak(const ParticleBatch& batch, const TrailHistory& history, size_t point, Column3& positions,
                            Column& ages, Column& fractions, Column& path_lengths) {
    const Block& block = batch.block;
    const Column* recorded = &block.history[TrailHistory::column_of(point, 0)];
    const auto exposure = static_cast<float>(history.length.value_or(0));
    const Floats interval = broadcast(exposure / static_cast<float>(history.segments));
    for (size_t row = 0; row < block.count; row += lanes) {
        const Floats head_age = load(batch.age, row);
        // The tail catches up with the head as the particle dies, or the whole streak would vanish at once.
        const Floats span = clamp(hn::Min(head_age, load(block.life, row) - head_age), 0, exposure);
        const Floats recorded_age =
            (load(block.history[TrailHistory::latest_column], row) - broadcast(static_cast<float>(point))) * interval;
        const Floats last_age = load(ages, row);
        const Floats age = hn::Max(recorded_age, head_age - span);
        const Floats reach = hn::IfThenElse(
            recorded_age < age, clamp((last_age - age) / hn::Max(last_age - recorded_age, broadcast(1e-20F)), 0, 1),
            broadcast(1));
        const Floats3 last = load(positions, row);
        const Floats3 step =
            (Floats3{load(recorded[0], row), load(recorded[1], row), load(recorded[2], row)} - last) * reach;
        store(last + step, positions, row);
        store(age, ages, row);
        store(clamp(broadcast(1) - (head_age - age) / hn::Max(span, broadcast(1e-20F)), 0, 1), fractions, row);
        store(load(path_lengths, row) + hn::Sqrt(dot(step, step)), path_lengths, row);
    }
}

/// Makes each vertex `pixels` wide, and scales its alpha to keep the light of a ribbon that is `sizes` wide. One that
/// would be brightened by more than `max_gain` stays wider.
void set_streak_widths(const View& view, float pixels, float max_gain, const Column& sizes, size_t count,
                       RibbonVertices& vertices) {
    const ViewTransform transform(view);
    expand_uniform(vertices.alpha, count);
    vertices.width.set_uniform(false);
    for (size_t row = 0; row < count; row += lanes) {
        const Floats scale = transform.pixels_per_metre(transform.point_to_view(load(vertices.position, row)).z);
        const Floats size = load(sizes, row);
        const Floats width = hn::Max(broadcast(pixels) / scale, size * broadcast(1 / max_gain));
        store(width, vertices.width, row);
        store(load(vertices.alpha, row) * size / width, vertices.alpha, row);
    }
}

/// Turns the alpha of a streak's head into that of a square dot, with the part of the particle's own disc that the
/// streak is too short to cover.
void set_streak_dots(const Column& sizes, const Column& path_lengths, size_t count, RibbonVertices& head) {
    const auto dot_alpha = [](Floats alpha, Floats width, Floats size, Floats path_length) HWY_ATTR {
        return alpha * hn::Max(size * broadcast(std::numbers::pi_v<float> / 4) - path_length, broadcast(0)) / width;
    };
    map_rows(head.alpha, count, dot_alpha, head.alpha, head.width, sizes, path_lengths);
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {
namespace {

HWY_EXPORT(step_back_along_streak);
HWY_EXPORT(set_streak_widths);
HWY_EXPORT(set_streak_dots);

/// A spark that passes close to the lens would otherwise be a hairline of unbounded brightness.
constexpr float max_streak_gain = 8;

NumberValue fade_of(const LightStreak& streak) {
    if (streak.fade) return *streak.fade;
    NumberValue fade = 1;
    fade.curve = Curve{CurveInput::life, {{0, Vec3(0.0)}, {0.6, Vec3(1.0)}, {0.9, Vec3(1.0)}, {1, Vec3(0.3)}}};
    return fade;
}

/// Draws a particle's recent path as a ribbon of a fixed width on the screen. Each vertex looks as the particle did
/// when it passed there. A last splat is a dot, which keeps a particle at rest in sight.
class StreakGenerator final : public SplatGenerator {
public:
    explicit StreakGenerator(const EmitterDrawInfo& info)
        : streak_(std::get<LightStreak>(info.look.draw)),
          history_(info.look.history().value_or(TrailHistory{})),
          appearance_(info.look, 1),
          fade_(fade_of(streak_), "fade"),
          state_writer_(
              {StreakStyle{static_cast<float>(streak_.pixels), max_gain(), static_cast<float>(1 / info.detail)},
               streak_.material, splats_per_particle()},
              history_.segments + 2, appearance_, CurveSite::past) {
        state_writer_.declare(LookValue::fade, fade_, CurveSite::along);
        state_writer_.declare(ParticleAttribute::path_length);
        state_writer_.declare_for_blur(ParticleAttribute::fraction);
        inverse_detail_.fill(static_cast<float>(1 / info.detail));
        if (info.look.sway) deformer_.emplace(info);
    }

    size_t splats_per_particle() const override { return history_.segments + 2; }
    size_t samples_per_particle() const override { return 0; }
    float mean_alpha() const override { return std::numbers::pi_v<float> / 4; }
    StateWriter& state_writer() override { return state_writer_; }

    /// A streak is never lit, so it has no density.
    void add_density(const ParticleBatch& /*batch*/, size_t /*first_chunk*/, size_t /*first_row*/,
                     DensityGrid& /*density*/) const override {}

    void generate(const ShadingContext& context, const Simulation::Chunk& chunk,
                  const SplatOutput& rows) const override {
        const ParticleBatch& batch = chunk.batch;
        const size_t count = batch.count();
        Scratch& scratch = begin_batch(batch);
        const auto project = [&](const RibbonVertices& from, const RibbonVertices& to, bool joined, size_t index) {
            project_segments(context.constants, context.unshadowed,
                             {from, to, batch, streak_.material, joined, from.light, nullptr}, rows.offset_rows(index));
        };
        evaluate_vertices(context, batch, scratch, scratch.head);
        scratch.head_size = scratch.attributes.size;
        scratch.vertices[1] = scratch.head;
        apply_fade(batch, scratch, scratch.vertices[1]);
        for (size_t point = 0; point <= history_.segments; ++point) {
            step_back(batch, point, scratch);
            RibbonVertices& vertices = scratch.vertices[point % 2];
            evaluate_vertices(context, batch, scratch, vertices);
            apply_fade(batch, scratch, vertices);
            project(scratch.vertices[1 - point % 2], vertices, true, point);
        }
        HWY_DYNAMIC_DISPATCH(set_streak_dots)(scratch.head_size, scratch.path_lengths, count, scratch.head);
        project(scratch.head, scratch.head, false, history_.segments + 1);
    }

    void write_state(const ShadingContext& /*context*/, const Simulation::Chunk& chunk) override {
        const ParticleBatch& batch = chunk.batch;
        const StateWriter::Rows rows = state_writer_.open(chunk);
        if (batch.count() == 0) return;

        Scratch& scratch = begin_batch(batch);
        for (size_t vertex = 0; vertex < history_.segments + 2; ++vertex) {
            if (vertex > 0) step_back(batch, vertex - 1, scratch);
            sway_vertices(scratch, scratch.head.position);
            rows.put(ParticleAttribute::position, scratch.head.position, vertex);
            rows.put(ParticleAttribute::fraction, scratch.fractions, vertex);
            rows.put_curve_inputs(CurveSite::past, {scratch.past, scratch.ages, batch.time, batch.key}, vertex);
            rows.put_curve_inputs(CurveSite::along, fade_batch(batch, scratch), vertex);
        }
        rows.put(ParticleAttribute::path_length, scratch.path_lengths);
    }

private:
    struct Scratch {
        Appearance::Attributes attributes;
        SwayDeformer::WindSamples wind_samples;
        Block past;  ///< The particles as they were at `ages`.
        RibbonVertices head;
        std::array<RibbonVertices, 2> vertices;
        Column ages, fractions, path_lengths, head_size, fade, fade_ages;
    };

    /// Only an AOV blends by alpha, which cannot exceed 1.
    float max_gain() const { return streak_.material.blend == BlendMode::add ? max_streak_gain : 1; }

    void step_back(const ParticleBatch& batch, size_t point, Scratch& scratch) const {
        HWY_DYNAMIC_DISPATCH(step_back_along_streak)
        (batch, history_, point, scratch.past.position, scratch.ages, scratch.fractions, scratch.path_lengths);
    }

    void sway_vertices(const Scratch& scratch, Column3& positions) const {
        positions = scratch.past.position;
        if (deformer_) deformer_->bend(scratch.wind_samples, scratch.past.count, positions);
    }

    /// Puts this thread's scratch at the head of each streak.
    Scratch& begin_batch(const ParticleBatch& batch) const {
        static thread_local Scratch scratch;
        const Block& block = batch.block;
        scratch.past.count = block.count;
        scratch.past.position = block.position;
        scratch.past.velocity = block.velocity;
        scratch.past.life = block.life;
        scratch.past.birth_height = block.birth_height;
        scratch.past.seeds = block.seeds;
        scratch.past.inherited = block.inherited;
        scratch.ages = batch.age;
        scratch.fractions.fill(1);
        scratch.path_lengths.fill(0);
        for (Column* column : {&scratch.ages, &scratch.fractions, &scratch.path_lengths})
            expand_uniform(*column, block.count);
        if (deformer_) deformer_->sample_wind(batch, scratch.wind_samples);
        return scratch;
    }

    void evaluate_vertices(const ShadingContext& context, const ParticleBatch& batch, Scratch& scratch,
                           RibbonVertices& vertices) const {
        const size_t count = batch.count();
        appearance_.evaluate({scratch.past, scratch.ages, batch.time, batch.key}, scratch.attributes);
        sway_vertices(scratch, vertices.position);
        vertices.color = scratch.attributes.color;
        vertices.alpha = scratch.attributes.alpha;
        const bool is_additive = streak_.material.blend == BlendMode::add;
        multiply(is_additive ? vertices.alpha : scratch.attributes.size, inverse_detail_, count);
        HWY_DYNAMIC_DISPATCH(set_streak_widths)
        (context.constants.view, static_cast<float>(streak_.pixels), max_gain(), scratch.attributes.size, count,
         vertices);
        // The path stands still, so only the camera blurs it.
        if (context.color_override.apply)
            context.color_override.apply(count, vertices.position, vertices.position, vertices.color);
        vertices.fraction = scratch.fractions;
        vertices.motion.to_open.fill(Vec3(0.0));
        vertices.motion.to_close.fill(Vec3(0.0));
    }

    /// A curve over `life` divides the age by the life, which leaves the fraction.
    static ParticleBatch fade_batch(const ParticleBatch& batch, Scratch& scratch) {
        scratch.fade_ages = scratch.fractions;
        multiply(scratch.fade_ages, scratch.past.life, batch.count());
        return {scratch.past, scratch.fade_ages, batch.time, batch.key};
    }

    void apply_fade(const ParticleBatch& batch, Scratch& scratch, RibbonVertices& vertices) const {
        fade_.evaluate(fade_batch(batch, scratch), scratch.fade);
        multiply(vertices.alpha, scratch.fade, batch.count());
    }

    Column inverse_detail_;
    LightStreak streak_;
    TrailHistory history_;
    Appearance appearance_;
    ValueEvaluator fade_;
    std::optional<SwayDeformer> deformer_;
    StateWriter state_writer_;
};

}  // namespace

std::unique_ptr<SplatGenerator> make_streak_generator(const EmitterDrawInfo& info) {
    return std::make_unique<StreakGenerator>(info);
}

}  // namespace plume
#endif
