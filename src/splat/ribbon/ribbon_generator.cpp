#include "splat/device/state_writer.h"
#include "splat/ribbon/centerline.h"
#include "splat/ribbon/ribbon_projection.h"
#include "splat/shutter.h"
#include "splat/splat_generator.h"
#include "splat/sway_deformer.h"

namespace plume {
namespace {

const Ribbon& ribbon_of(const Look& look) {
    const auto* trail = std::get_if<Trail>(&look.draw);
    return trail != nullptr ? trail->ribbon : std::get<Line>(look.draw).ribbon;
}

/// The taper curve, divided by the detail. A ribbon's length is fixed and an opaque one should stay opaque, so only its
/// width compensates for the number of particles.
NumberValue taper_of(const EmitterDrawInfo& info) {
    NumberValue taper = ribbon_of(info.look).taper.value_or(1);
    if (const auto* trail = std::get_if<Trail>(&info.look.draw); trail != nullptr && !trail->ribbon.taper) {
        const Vec3 at_head(trail->length ? 1 : 0);
        taper.curve = Curve{CurveInput::life, {{0, 1.0 - at_head}, {1, at_head}}};
    }
    taper.min /= info.detail;
    taper.max /= info.detail;
    return taper;
}

/// Draws lines and trails, as one splat for each straight segment.
class RibbonGenerator final : public SplatGenerator {
public:
    RibbonGenerator(const EmitterDrawInfo& info, bool has_motion_blur)
        : ribbon_(ribbon_of(info.look)),
          material_(info.look.material()),
          history_(info.look.history()),
          has_tip_(history_ && has_motion_blur),
          appearance_(info.look, 1),
          length_(history_ ? 0 : std::get<Line>(info.look.draw).length, "length"),
          taper_(taper_of(info), "taper"),
          tint_(ribbon_.tint, "tint"),
          fade_(ribbon_.fade, "fade"),
          state_writer_(
              {RibbonStyle{history_.has_value(), has_tip_, projected_fraction()}, material_, splats_per_particle()},
              splats_per_particle() + 1, appearance_, CurveSite::particle) {
        if (info.look.sway) deformer_.emplace(info);
        declare_state();
    }

    size_t splats_per_particle() const override { return segment_count() + (has_tip_ ? 1 : 0); }
    size_t samples_per_particle() const override { return segment_count() + 1; }
    float mean_alpha() const override { return 1; }
    StateWriter& state_writer() override { return state_writer_; }

    /// Each segment adds its area at its first vertex. The tail adds an empty sample, so that the grid lights it too.
    void add_density(const ParticleBatch& batch, size_t first_chunk, size_t first_row,
                     DensityGrid& density) const override {
        const size_t count = batch.count();
        Scratch& scratch = begin_batch(batch);
        const auto make_vertices = [&](size_t index, RibbonVertices& vertices) {
            place_vertices(batch, index, scratch);
            evaluate_vertices(batch, index, scratch, vertices);
        };
        Column coverage;
        const auto add_segment = [&](size_t index, const RibbonVertices& from, const RibbonVertices& to) {
            for (size_t row = 0; row < count; ++row) {
                const auto length = static_cast<float>(glm::distance(from.position.at(row), to.position.at(row)));
                const float width = from.width[row];
                coverage.rows[row] = width > 1e-9F ? projected_fraction() * from.alpha[row] * length / width : 0;
            }
            density.add(first_chunk + index, first_row + index * count, from.position, count, from.width, coverage);
            if (index + 1 < segment_count()) return;
            coverage.fill(0);
            density.add(first_chunk + index + 1, first_row + (index + 1) * count, to.position, count, coverage,
                        coverage);
        };
        for_each_segment(segment_count(), scratch, make_vertices, add_segment);
    }

    void generate(const ShadingContext& context, const Simulation::Chunk& chunk,
                  const SplatOutput& rows) const override {
        const ParticleBatch& batch = chunk.batch;
        Scratch& scratch = begin_batch(batch);
        if (is_blade()) orient_blades(batch, scratch.blade_axis);
        if (material_.lit) appearance_.evaluate_emission(batch, scratch.emission);
        find_flight(context, chunk, scratch);
        const auto make_vertices = [&](size_t number, RibbonVertices& vertices) {
            make_drawn_vertices(context, batch, number, scratch, vertices);
        };
        const auto project = [&](size_t index, const RibbonVertices& from, const RibbonVertices& to) {
            project_segments(context.constants, context.unshadowed,
                             {from, to, batch, material_, history_.has_value(), scratch.emission,
                              is_blade() ? &scratch.blade_axis : nullptr},
                             rows.offset_rows(index));
        };
        for_each_segment(splats_per_particle(), scratch, make_vertices, project);
    }

    void write_state(const ShadingContext& context, const Simulation::Chunk& chunk) override {
        const ParticleBatch& batch = chunk.batch;
        const StateWriter::Rows rows = state_writer_.open(chunk);
        if (batch.count() == 0) return;

        Scratch& scratch = begin_posing(batch);
        const double half_shutter = context.constants.half_shutter;
        find_flight(context, chunk, scratch);
        if (is_blade()) orient_blades(batch, scratch.blade_axis);
        rows.put(ParticleAttribute::across, scratch.blade_axis);

        RibbonVertices& vertices = scratch.vertices[0];
        for (size_t number = 0; number <= splats_per_particle(); ++number) {
            if (sends_lit_profile()) put_lit_profile(batch, number, scratch, rows);
            const size_t index = place_drawn_vertices(batch, number, scratch);
            rows.put(ParticleAttribute::lit_position, scratch.positions, number);
            rows.put(ParticleAttribute::fraction, scratch.fractions, number);
            rows.put_curve_inputs(CurveSite::along, vertex_batch_of(batch, scratch), number);
            if (ribbon_.mottle > 0) find_mottle(batch, index, scratch.bands);
            rows.put(ParticleAttribute::mottle, scratch.bands, number);
            sway_vertices(batch, scratch, vertices.position);
            rows.put(ParticleAttribute::position, vertices.position, number);

            if (half_shutter > 0) find_motion(batch, index, half_shutter, scratch, vertices);
            rows.put(ParticleAttribute::to_open, vertices.motion.to_open, number);
            rows.put(ParticleAttribute::to_close, vertices.motion.to_close, number);
        }
    }

private:
    struct Scratch {
        Appearance::Attributes attributes;
        SwayDeformer::WindSamples wind_samples;
        /// One vertex of each ribbon, posing as a particle of life 1, to evaluate tail-to-head curves. Its position is
        /// without sway.
        Block vertex_block;
        std::array<RibbonVertices, 2> vertices;
        Column3 emission, blade_axis, positions;
        Column seconds, fractions, density, bands;
        Column before, after, vertex_before, vertex_after;  ///< Seconds of flight, for motion blur.
    };

    size_t segment_count() const { return history_ ? history_->segments + 1 : 1; }
    bool is_blade() const { return material_.lit && ribbon_.section == CrossSection::flat; }
    bool sends_lit_profile() const { return has_tip_ && material_.has_shadows(); }

    /// Averaged over directions, a stem shows π/4 of its length and a blade half of its area.
    float projected_fraction() const {
        return material_.blend == BlendMode::add ? 0 : ribbon_.section == CrossSection::flat ? 0.5F : 0.785F;
    }

    void declare_state() {
        using enum ParticleAttribute;
        state_writer_.declare(LookValue::taper, taper_, CurveSite::along);
        state_writer_.declare(LookValue::tint, tint_, CurveSite::along);
        state_writer_.declare(LookValue::fade, fade_, CurveSite::along);
        if (is_blade()) state_writer_.declare(across);
        if (ribbon_.mottle > 0) state_writer_.declare(mottle);
        if (has_tip_ && material_.lit) state_writer_.declare(lit_position);
        if (sends_lit_profile()) {
            for (const ParticleAttribute attribute : {lit_taper, lit_fade}) state_writer_.declare(attribute);
        }
        if (history_) state_writer_.declare_for_blur(fraction);
        if (history_ && !deformer_) return;
        for (const ParticleAttribute attribute : {to_open, to_close}) state_writer_.declare_for_blur(attribute);
    }

    static void orient_blades(const ParticleBatch& batch, Column3& axes) {
        (batch.rng() / "breadth").uniform_cone({0, 1, 0}, 90, axes, 90);
    }

    /// Evaluates what all the vertices of a ribbon share, into this thread's scratch.
    Scratch& begin_batch(const ParticleBatch& batch) const {
        Scratch& scratch = begin_posing(batch);
        appearance_.evaluate(batch, scratch.attributes);
        return scratch;
    }

    /// The same without the look.
    Scratch& begin_posing(const ParticleBatch& batch) const {
        static thread_local Scratch scratch;
        length_.evaluate(batch, scratch.seconds);
        if (deformer_) deformer_->sample_wind(batch, scratch.wind_samples);
        scratch.vertex_block.count = batch.count();
        scratch.vertex_block.life.fill(1);
        scratch.vertex_block.seeds = batch.block.seeds;
        scratch.vertex_block.velocity = batch.block.velocity;
        scratch.vertex_block.birth_height = batch.block.birth_height;
        return scratch;
    }

    /// From head to tail, calls `make_vertices(index, vertices)` for each vertex and `on_segment(index, from, to)` for
    /// each segment.
    template <class MakeVertices, class OnSegment>
    static void for_each_segment(size_t segments, Scratch& scratch, const MakeVertices& make_vertices,
                                 const OnSegment& on_segment) {
        for (size_t index = 0; index <= segments; ++index) {
            RibbonVertices& vertices = scratch.vertices[index % 2];
            make_vertices(index, vertices);
            if (index > 0) on_segment(index - 1, scratch.vertices[1 - index % 2], vertices);
        }
    }

    /// Sets the scratch's vertex positions and fractions.
    void place_vertices(const ParticleBatch& batch, size_t index, Scratch& scratch) const {
        if (history_) return trail_vertices(batch, *history_, index, scratch.vertex_block.position, scratch.fractions);
        line_vertices(batch, scratch.seconds, index, scratch.vertex_block.position, scratch.fractions);
    }

    /// The placed vertices, as particles whose age is their fraction.
    static ParticleBatch vertex_batch_of(const ParticleBatch& batch, const Scratch& scratch) {
        return {scratch.vertex_block, scratch.fractions, batch.time, batch.key};
    }

    /// Sends the taper and the fade that `add_density` sees, without the cut for motion blur. The tip adds no density.
    void put_lit_profile(const ParticleBatch& batch, size_t number, Scratch& scratch,
                         const StateWriter::Rows& rows) const {
        if (number == 0) return;
        RibbonVertices& vertices = scratch.vertices[0];
        place_vertices(batch, number - 1, scratch);
        taper_.evaluate(vertex_batch_of(batch, scratch), vertices.width);
        fade_.evaluate(vertex_batch_of(batch, scratch), vertices.alpha);
        rows.put(ParticleAttribute::lit_taper, vertices.width, number);
        rows.put(ParticleAttribute::lit_fade, vertices.alpha, number);
    }

    /// Gives the placed vertices their width, colour and alpha, and sways them.
    void evaluate_vertices(const ParticleBatch& batch, size_t index, Scratch& scratch, RibbonVertices& vertices) const {
        const size_t count = batch.count();
        const ParticleBatch vertex_batch = vertex_batch_of(batch, scratch);
        taper_.evaluate(vertex_batch, vertices.width);
        tint_.evaluate(vertex_batch, vertices.color);
        fade_.evaluate(vertex_batch, vertices.alpha);
        multiply(vertices.width, scratch.attributes.size, count);
        multiply(vertices.alpha, scratch.attributes.alpha, count);
        for (int channel = 0; channel < 3; ++channel)
            multiply(vertices.color[channel], scratch.attributes.color[channel], count);
        if (ribbon_.mottle > 0) {
            find_mottle(batch, index, scratch.bands);
            for (Column& channel : vertices.color) multiply(channel, scratch.bands, count);
        }
        sway_vertices(batch, scratch, vertices.position);
    }

    void sway_vertices(const ParticleBatch& batch, const Scratch& scratch, Column3& positions) const {
        positions = scratch.vertex_block.position;
        if (deformer_) deformer_->bend(scratch.wind_samples, batch.count(), positions);
    }

    /// `number` counts from the head, including the tip if there is one. Returns the vertex's index without the tip.
    size_t place_drawn_vertices(const ParticleBatch& batch, size_t number, Scratch& scratch) const {
        const size_t index = has_tip_ && number > 0 ? number - 1 : number;
        place_vertices(batch, index, scratch);
        if (!has_tip_) return index;

        // The light grid is valid only where `add_density` put the vertices, so they are lit before they move.
        if (material_.lit) sway_vertices(batch, scratch, scratch.positions);
        blur_trail_head(batch, *history_, scratch.before, scratch.after, number == 0, scratch.vertex_block.position,
                        scratch.fractions);
        return index;
    }

    void make_drawn_vertices(const ShadingContext& context, const ParticleBatch& batch, size_t number, Scratch& scratch,
                             RibbonVertices& vertices) const {
        const size_t index = place_drawn_vertices(batch, number, scratch);
        evaluate_vertices(batch, index, scratch, vertices);
        if (has_tip_ && number == 0) vertices.alpha.fill(0);
        if (material_.lit) {
            vertices.light.fill(Vec3(1.0));
            context.illuminate(material_, has_tip_ ? scratch.positions : vertices.position, batch.count(),
                               vertices.light, scratch.density);
        }
        if (context.color_override.apply) override_color(context.color_override, batch, scratch, vertices);
        if (context.constants.half_shutter > 0)
            find_motion(batch, index, context.constants.half_shutter, scratch, vertices);
    }

    /// Finds for how long each particle flies freely before and after now. A line's tail needs more of the past.
    void find_flight(const ShadingContext& context, const Simulation::Chunk& chunk, Scratch& scratch) const {
        const auto half_shutter = static_cast<float>(context.constants.half_shutter);
        // A retimed clip that stands still has no blur, but its trails keep their tips, which read these times.
        if (context.constants.half_shutter <= 0 && !has_tip_) return;
        scratch.before.set_uniform(false);
        for (size_t row = 0; row < chunk.batch.count(); ++row)
            scratch.before.rows[row] = half_shutter + scratch.seconds[row];
        scratch.after.fill(half_shutter);
        context.simulation.clip_flight(chunk.emitter, chunk.batch, scratch.before, scratch.after);
    }

    /// A line moves with its particle. A trail's vertices move only by their sway.
    void find_motion(const ParticleBatch& batch, size_t index, double half_shutter, Scratch& scratch,
                     RibbonVertices& vertices) const {
        if (history_) {
            vertices.fraction = scratch.fractions;
            vertices.motion.to_open.fill(Vec3(0.0));
            vertices.motion.to_close.fill(Vec3(0.0));
        } else {
            line_vertex_times(batch, scratch.seconds, index, static_cast<float>(half_shutter), scratch.before,
                              scratch.after, scratch.vertex_before, scratch.vertex_after);
            set_straight_motion(batch.block.velocity, scratch.vertex_before, scratch.vertex_after, batch.count(),
                                vertices.motion);
        }
        if (!deformer_) return;
        scratch.positions = scratch.vertex_block.position;
        deformer_->bend_later(batch, half_shutter, scratch.positions);
        add_drift(vertices.position, scratch.positions, batch.count(), vertices.motion);
    }

    void override_color(const ColorOverride& color_override, const ParticleBatch& batch, Scratch& scratch,
                        RibbonVertices& vertices) const {
        scratch.positions = scratch.vertex_block.position;
        if (!history_) {
            scratch.vertex_after.fill(static_cast<float>(color_override.look_ahead));
            add_scaled(scratch.positions, scratch.vertex_after, batch.block.velocity, batch.count());
        }
        if (deformer_) deformer_->bend_later(batch, color_override.look_ahead, scratch.positions);
        color_override.apply(batch.count(), vertices.position, scratch.positions, vertices.color);
    }

    /// Darkens vertices at random. The hash takes the vertex's number since birth, so bands stay put as a trail grows.
    void find_mottle(const ParticleBatch& batch, size_t index, Column& bands) const {
        for (size_t row = 0; row < batch.count(); ++row) {
            const float latest = history_ ? batch.block.history[TrailHistory::latest_column][row] : 1;
            const auto vertex_number =
                static_cast<uint64_t>(std::max(latest - static_cast<float>(std::max<size_t>(index, 1) - 1), 0.F));
            const double random = (batch.key / batch.block.seeds[row] / vertex_number).unit();
            bands.rows[row] = static_cast<float>(1 - ribbon_.mottle * random * random);
        }
    }

    Ribbon ribbon_;
    ParticleMaterial material_;
    std::optional<TrailHistory> history_;  ///< Empty for a line.
    bool has_tip_;                         ///< Whether an extra segment blurs the head; see `blur_trail_head`.
    Appearance appearance_;
    ValueEvaluator length_;
    ValueEvaluator taper_;
    ValueEvaluator tint_;
    ValueEvaluator fade_;
    std::optional<SwayDeformer> deformer_;
    StateWriter state_writer_;
};

}  // namespace

std::unique_ptr<SplatGenerator> make_ribbon_generator(const EmitterDrawInfo& info, bool has_motion_blur) {
    return std::make_unique<RibbonGenerator>(info, has_motion_blur);
}

}  // namespace plume
