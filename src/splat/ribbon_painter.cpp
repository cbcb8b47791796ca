#include "splat/painter.h"
#include "splat/ribbon_projection.h"
#include "splat/spine.h"
#include "splat/sway.h"

namespace plume {
namespace {

const Ribbon& ribbon_of(const Look& look) {
    const auto* trail = std::get_if<Trail>(&look.draw);
    return trail != nullptr ? trail->ribbon : std::get<Line>(look.draw).ribbon;
}

/// The taper curve, divided by the detail. A ribbon's length is fixed and an opaque one should stay opaque, so only its
/// width compensates for the number of particles.
NumberValue taper_of(const Cast& cast) {
    NumberValue taper = ribbon_of(cast.look).taper.value_or(1);
    if (const auto* trail = std::get_if<Trail>(&cast.look.draw); trail != nullptr && !trail->ribbon.taper) {
        const Vec3 at_head(trail->length ? 1 : 0);
        taper.curve = Curve{Over::life, {{0, 1.0 - at_head}, {1, at_head}}};
    }
    taper.min /= cast.detail;
    taper.max /= cast.detail;
    return taper;
}

/// Draws lines and trails, as one splat for each straight segment.
class RibbonPainter final : public Painter {
public:
    explicit RibbonPainter(const Cast& cast)
        : ribbon_(ribbon_of(cast.look)),
          paint_(cast.look.paint()),
          history_(cast.look.history()),
          appearance_(cast.look, 1),
          length_(history_ ? 0 : std::get<Line>(cast.look.draw).length, "length"),
          taper_(taper_of(cast), "taper"),
          tint_(ribbon_.tint, "tint"),
          fade_(ribbon_.fade, "fade") {
        if (cast.look.sway) swayer_.emplace(cast);
    }

    size_t splats_each() const override { return history_ ? history_->segments + 1 : 1; }
    size_t motes_each() const override { return splats_each() + 1; }
    float fill() const override { return 1; }

    /// Each segment adds its area at its first vertex. The tail adds an empty sample, so that the grid lights it too.
    void cast_shadows(const Batch& batch, size_t first_part, size_t first_row, Density& density) const override {
        const size_t count = batch.count();
        // Averaged over directions, a stem shows π/4 of its length and a blade half of its area.
        const float shown = paint_.blend == Blend::add ? 0 : ribbon_.section == Section::flat ? 0.5F : 0.785F;
        Column cover;
        walk(
            batch, [](Knots& /*knots*/) {},
            [&](size_t index, const Knots& from, const Knots& to) {
                for (size_t row = 0; row < count; ++row) {
                    const auto length = static_cast<float>(glm::distance(from.place.at(row), to.place.at(row)));
                    const float width = from.width[row];
                    cover.rows[row] = width > 1e-9F ? shown * from.alpha[row] * length / width : 0;
                }
                density.add(first_part + index, first_row + index * count, from.place, count, from.width, cover);
                if (index + 1 < splats_each()) return;
                cover.fill(0);
                density.add(first_part + index + 1, first_row + (index + 1) * count, to.place, count, cover, cover);
            });
    }

    void paint(const Easel& easel, const Batch& batch, const SplatRows& rows) const override {
        Scratch& scratch = own_scratch();
        const bool is_flat = paint_.lit && ribbon_.section == Section::flat;
        if (is_flat) (batch.dice() / "breadth").roll_directions({0, 1, 0}, 90, scratch.breadth, 90);
        if (paint_.lit) appearance_.evaluate_glow(batch, scratch.glow);
        const auto light = [&](Knots& knots) {
            if (easel.recolor) easel.recolor(batch, knots.place, knots.color);
            if (!paint_.lit) return;
            knots.light.fill(Vec3(1.0));
            easel.illuminate(paint_, knots.place, batch.count(), knots.light, scratch.density);
        };
        walk(batch, light, [&](size_t index, const Knots& from, const Knots& to) {
            project(easel.lens, easel.open,
                    {from, to, batch.count(), paint_, history_.has_value(), scratch.glow,
                     is_flat ? &scratch.breadth : nullptr},
                    rows.shifted(index));
        });
    }

private:
    struct Scratch {
        Appearance::Traits traits;
        Swayer::Gusts gusts;
        Block point;  ///< One vertex of each ribbon, posing as a particle of life 1, to evaluate tail-to-head curves.
        std::array<Knots, 2> knots;
        Columns glow, breadth;
        Column seconds, shares, density, bands;
    };

    static Scratch& own_scratch() {
        static thread_local Scratch scratch;
        return scratch;
    }

    /// From head to tail, calls `on_vertex(vertices)` for each vertex and `on_segment(index, from, to)` for each segment.
    template <class Finish, class Take>
    void walk(const Batch& batch, const Finish& finish, const Take& take) const {
        Scratch& scratch = own_scratch();
        appearance_.evaluate(batch, scratch.traits);
        length_.evaluate(batch, scratch.seconds);
        if (swayer_) swayer_->feel(batch, scratch.gusts);
        scratch.point.count = batch.count();
        scratch.point.life.fill(1);
        scratch.point.lots = batch.block.lots;
        scratch.point.velocity = batch.block.velocity;
        scratch.point.birth_height = batch.block.birth_height;
        for (size_t index = 0; index <= splats_each(); ++index) {
            Knots& knots = scratch.knots[index % 2];
            tie(batch, index, scratch, knots);
            finish(knots);
            if (index > 0) take(index - 1, scratch.knots[1 - index % 2], knots);
        }
    }

    void tie(const Batch& batch, size_t index, Scratch& scratch, Knots& knots) const {
        const size_t count = batch.count();
        if (history_) {
            trail_point(batch, *history_, index, scratch.point.position, scratch.shares);
        } else {
            line_point(batch, scratch.seconds, index, scratch.point.position, scratch.shares);
        }
        const Batch point{scratch.point, scratch.shares, batch.time, batch.key};
        taper_.evaluate(point, knots.width);
        tint_.evaluate(point, knots.color);
        fade_.evaluate(point, knots.alpha);
        multiply(knots.width, scratch.traits.size, count);
        multiply(knots.alpha, scratch.traits.alpha, count);
        for (int channel = 0; channel < 3; ++channel)
            multiply(knots.color[channel], scratch.traits.color[channel], count);
        if (ribbon_.mottle > 0) mottle(batch, index, scratch.bands, knots.color);
        knots.place = scratch.point.position;
        if (swayer_) swayer_->bend(scratch.gusts, count, knots.place);
    }

    /// Darkens vertices at random. The hash takes the vertex's number since birth, so bands stay put as a trail grows.
    void mottle(const Batch& batch, size_t index, Column& bands, Columns& color) const {
        for (size_t row = 0; row < batch.count(); ++row) {
            const float latest = history_ ? batch.block.history[History::latest_column][row] : 1;
            const auto number =
                static_cast<uint64_t>(std::max(latest - static_cast<float>(std::max<size_t>(index, 1) - 1), 0.F));
            const double chance = (batch.key / batch.block.lots[row] / number).unit();
            bands.rows[row] = static_cast<float>(1 - ribbon_.mottle * chance * chance);
        }
        for (Column& channel : color) multiply(channel, bands, batch.count());
    }

    Ribbon ribbon_;
    Paint paint_;
    std::optional<History> history_;  ///< Empty for a line.
    Appearance appearance_;
    Track length_;
    Track taper_;
    Track tint_;
    Track fade_;
    std::optional<Swayer> swayer_;
};

}  // namespace

std::unique_ptr<Painter> make_ribbon_painter(const Cast& cast) {
    return std::make_unique<RibbonPainter>(cast);
}

}  // namespace plume
