#include "splat/ribbon/centerline.h"
#include "splat/ribbon/ribbon_projection.h"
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
    explicit RibbonGenerator(const EmitterDrawInfo& info)
        : ribbon_(ribbon_of(info.look)),
          material_(info.look.material()),
          history_(info.look.history()),
          appearance_(info.look, 1),
          length_(history_ ? 0 : std::get<Line>(info.look.draw).length, "length"),
          taper_(taper_of(info), "taper"),
          tint_(ribbon_.tint, "tint"),
          fade_(ribbon_.fade, "fade") {
        if (info.look.sway) deformer_.emplace(info);
    }

    size_t splats_per_particle() const override { return history_ ? history_->segments + 1 : 1; }
    size_t samples_per_particle() const override { return splats_per_particle() + 1; }
    float mean_alpha() const override { return 1; }

    /// Each segment adds its area at its first vertex. The tail adds an empty sample, so that the grid lights it too.
    void add_density(const ParticleBatch& batch, size_t first_chunk, size_t first_row,
                     DensityGrid& density) const override {
        const size_t count = batch.count();
        // Averaged over directions, a stem shows π/4 of its length and a blade half of its area.
        const float projected_fraction = material_.blend == BlendMode::add       ? 0
                                         : ribbon_.section == CrossSection::flat ? 0.5F
                                                                                 : 0.785F;
        Column coverage;
        for_each_segment(
            batch, [](RibbonVertices& /*vertices*/) {},
            [&](size_t index, const RibbonVertices& from, const RibbonVertices& to) {
                for (size_t row = 0; row < count; ++row) {
                    const auto length = static_cast<float>(glm::distance(from.position.at(row), to.position.at(row)));
                    const float width = from.width[row];
                    coverage.rows[row] = width > 1e-9F ? projected_fraction * from.alpha[row] * length / width : 0;
                }
                density.add(first_chunk + index, first_row + index * count, from.position, count, from.width, coverage);
                if (index + 1 < splats_per_particle()) return;
                coverage.fill(0);
                density.add(first_chunk + index + 1, first_row + (index + 1) * count, to.position, count, coverage,
                            coverage);
            });
    }

    void generate(const ShadingContext& context, const ParticleBatch& batch, const SplatOutput& rows) const override {
        Scratch& scratch = thread_scratch();
        const bool is_flat = material_.lit && ribbon_.section == CrossSection::flat;
        if (is_flat) (batch.rng() / "breadth").uniform_cone({0, 1, 0}, 90, scratch.blade_axis, 90);
        if (material_.lit) appearance_.evaluate_emission(batch, scratch.emission);
        const auto shade_vertices = [&](RibbonVertices& vertices) {
            if (context.color_override) context.color_override(batch, vertices.position, vertices.color);
            if (!material_.lit) return;
            vertices.light.fill(Vec3(1.0));
            context.illuminate(material_, vertices.position, batch.count(), vertices.light, scratch.density);
        };
        for_each_segment(batch, shade_vertices,
                         [&](size_t index, const RibbonVertices& from, const RibbonVertices& to) {
                             project_segments(context.constants, context.unshadowed,
                                              {from, to, batch.count(), material_, history_.has_value(),
                                               scratch.emission, is_flat ? &scratch.blade_axis : nullptr},
                                              rows.offset_rows(index));
                         });
    }

private:
    struct Scratch {
        Appearance::Attributes attributes;
        SwayDeformer::WindSamples wind_samples;
        /// One vertex of each ribbon, posing as a particle of life 1, to evaluate tail-to-head curves.
        Block vertex_block;
        std::array<RibbonVertices, 2> vertices;
        Column3 emission, blade_axis;
        Column seconds, fractions, density, bands;
    };

    static Scratch& thread_scratch() {
        static thread_local Scratch scratch;
        return scratch;
    }

    /// From head to tail, calls `on_vertex(vertices)` for each vertex and `on_segment(index, from, to)` for each
    /// segment.
    template <class OnVertex, class OnSegment>
    void for_each_segment(const ParticleBatch& batch, const OnVertex& on_vertex, const OnSegment& on_segment) const {
        Scratch& scratch = thread_scratch();
        appearance_.evaluate(batch, scratch.attributes);
        length_.evaluate(batch, scratch.seconds);
        if (deformer_) deformer_->sample_wind(batch, scratch.wind_samples);
        scratch.vertex_block.count = batch.count();
        scratch.vertex_block.life.fill(1);
        scratch.vertex_block.seeds = batch.block.seeds;
        scratch.vertex_block.velocity = batch.block.velocity;
        scratch.vertex_block.birth_height = batch.block.birth_height;
        for (size_t index = 0; index <= splats_per_particle(); ++index) {
            RibbonVertices& vertices = scratch.vertices[index % 2];
            evaluate_vertices(batch, index, scratch, vertices);
            on_vertex(vertices);
            if (index > 0) on_segment(index - 1, scratch.vertices[1 - index % 2], vertices);
        }
    }

    void evaluate_vertices(const ParticleBatch& batch, size_t index, Scratch& scratch, RibbonVertices& vertices) const {
        const size_t count = batch.count();
        if (history_) {
            trail_vertices(batch, *history_, index, scratch.vertex_block.position, scratch.fractions);
        } else {
            line_vertices(batch, scratch.seconds, index, scratch.vertex_block.position, scratch.fractions);
        }
        const ParticleBatch vertex_batch{scratch.vertex_block, scratch.fractions, batch.time, batch.key};
        taper_.evaluate(vertex_batch, vertices.width);
        tint_.evaluate(vertex_batch, vertices.color);
        fade_.evaluate(vertex_batch, vertices.alpha);
        multiply(vertices.width, scratch.attributes.size, count);
        multiply(vertices.alpha, scratch.attributes.alpha, count);
        for (int channel = 0; channel < 3; ++channel)
            multiply(vertices.color[channel], scratch.attributes.color[channel], count);
        if (ribbon_.mottle > 0) apply_mottle(batch, index, scratch.bands, vertices.color);
        vertices.position = scratch.vertex_block.position;
        if (deformer_) deformer_->bend(scratch.wind_samples, count, vertices.position);
    }

    /// Darkens vertices at random. The hash takes the vertex's number since birth, so bands stay put as a trail grows.
    void apply_mottle(const ParticleBatch& batch, size_t index, Column& bands, Column3& color) const {
        for (size_t row = 0; row < batch.count(); ++row) {
            const float latest = history_ ? batch.block.history[TrailHistory::latest_column][row] : 1;
            const auto vertex_number =
                static_cast<uint64_t>(std::max(latest - static_cast<float>(std::max<size_t>(index, 1) - 1), 0.F));
            const double random = (batch.key / batch.block.seeds[row] / vertex_number).unit();
            bands.rows[row] = static_cast<float>(1 - ribbon_.mottle * random * random);
        }
        for (Column& channel : color) multiply(channel, bands, batch.count());
    }

    Ribbon ribbon_;
    ParticleMaterial material_;
    std::optional<TrailHistory> history_;  ///< Empty for a line.
    Appearance appearance_;
    ValueEvaluator length_;
    ValueEvaluator taper_;
    ValueEvaluator tint_;
    ValueEvaluator fade_;
    std::optional<SwayDeformer> deformer_;
};

}  // namespace

std::unique_ptr<SplatGenerator> make_ribbon_generator(const EmitterDrawInfo& info) {
    return std::make_unique<RibbonGenerator>(info);
}

}  // namespace plume
