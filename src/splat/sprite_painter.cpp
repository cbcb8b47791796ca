#include "splat/painter.h"
#include "splat/projection.h"
#include "splat/sway.h"

namespace plume {
namespace {

/// A point sprite is drawn as a disc.
Sprite sprite_of(const Look& look) {
    if (const auto* sprite = std::get_if<Sprite>(&look.draw)) return *sprite;
    return {BuiltInTexture::disc, look.paint()};
}

/// The emitter's look. For a point sprite, `size` is replaced by its diameter in this frame's pixels.
Look drawn_look(const Cast& cast, Size frame) {
    Look look = cast.look;
    if (const auto* dot = std::get_if<Dot>(&cast.look.draw)) {
        const double scale = cast.own_height > 0 ? static_cast<double>(frame.height) / cast.own_height : 1;
        look.size = dot->pixels;
        look.size.min *= scale;
        look.size.max *= scale;
    }
    return look;
}

class SpritePainter final : public Painter {
public:
    SpritePainter(const Cast& cast, Size frame, Atlas& atlas)
        : style_(sprite_of(cast.look)),
          texture_(atlas.add(style_.texture)),
          is_point_(std::holds_alternative<Dot>(cast.look.draw)),
          body_(cast.look, cast.detail),
          appearance_(drawn_look(cast, frame), cast.detail),
          angle_(style_.angle, "angle"),
          spin_(style_.spin, "spin"),
          tumble_(style_.tumble.value_or(0), "tumble"),
          stretch_(style_.stretch.value_or(1), "stretch") {
        if (cast.look.sway) swayer_.emplace(cast);
    }

    size_t splats_each() const override { return 1; }
    size_t motes_each() const override { return 1; }
    float fill() const override { return texture_.fill; }

    void cast_shadows(const Batch& batch, size_t first_part, size_t first_row, Density& density) const override {
        Scratch& scratch = own_scratch();
        body_.evaluate_cover(batch, scratch.traits);
        // Averaged over directions, a tumbling card shows half of its area.
        const float area = texture_.fill * texture_.proportions.x * texture_.proportions.y * (style_.tumble ? 0.5F : 1);
        Column cover;
        cover.fill(style_.paint.blend == Blend::alpha ? area : 0);
        multiply(cover, scratch.traits.alpha, batch.count());
        density.add(first_part, first_row, places_of(batch, scratch), batch.count(), scratch.traits.size, cover);
    }

    void paint(const Easel& easel, const Batch& batch, const SplatRows& rows) const override {
        Scratch& scratch = own_scratch();
        appearance_.evaluate(batch, scratch.traits);
        const Columns& places = places_of(batch, scratch);
        orient(batch, scratch);
        if (style_.paint.lit) light(easel, batch, places, scratch);
        if (easel.recolor) easel.recolor(batch, places, scratch.traits.color);
        project(easel.lens,
                {batch, places, style_, texture_, scratch.traits, scratch.angle,
                 style_.stretch ? &scratch.stretch : nullptr, style_.tumble ? &scratch.cards : nullptr, is_point_},
                rows);
    }

private:
    struct Scratch {
        Appearance::Traits traits;
        Swayer::Gusts gusts;
        Cards cards;
        Columns places, light;
        Column angle, rate, density, stretch;
    };

    static Scratch& own_scratch() {
        static thread_local Scratch scratch;
        return scratch;
    }

    const Columns& places_of(const Batch& batch, Scratch& scratch) const {
        if (!swayer_) return batch.block.position;
        scratch.places = batch.block.position;
        swayer_->feel(batch, scratch.gusts);
        swayer_->bend(scratch.gusts, batch.count(), scratch.places);
        return scratch.places;
    }

    void orient(const Batch& batch, Scratch& scratch) const {
        angle_.evaluate(batch, scratch.angle);
        if (style_.spin != NumberValue(0)) {
            spin_.evaluate(batch, scratch.rate);
            spread(scratch.angle, batch.count());
            for (size_t row = 0; row < batch.count(); ++row)
                scratch.angle.rows[row] += scratch.rate[row] * batch.age[row];
        }
        if (style_.stretch) stretch_.evaluate(batch, scratch.stretch);
        if (!style_.tumble) return;
        tumble_.evaluate(batch, scratch.rate);
        tumble(batch, scratch.angle, scratch.rate, scratch.cards);
    }

    void light(const Easel& easel, const Batch& batch, const Columns& places, Scratch& scratch) const {
        const size_t count = batch.count();
        Columns& color = scratch.traits.color;
        if (style_.tumble) {
            scratch.light.fill(Vec3(1.0));
            easel.illuminate(style_.paint, places, count, scratch.light, scratch.density);
            shade_cards(scratch.cards, places, count, easel.open, easel.lens.view, scratch.light);
            for (int channel = 0; channel < 3; ++channel) multiply(color[channel], scratch.light[channel], count);
        } else {
            easel.illuminate(style_.paint, places, count, color, scratch.density);
        }
        widen_sparse(style_.overlap * texture_.fill, scratch.density, count, scratch.traits);
        if (!appearance_.glows()) return;
        appearance_.evaluate_glow(batch, scratch.light);
        scratch.rate.fill(1);
        add_scaled(color, scratch.rate, scratch.light, count);
    }

    Sprite style_;
    const Texture& texture_;
    bool is_point_;
    Appearance body_;  ///< With sizes in metres even for a point sprite, for the density grid.
    Appearance appearance_;
    Track angle_;
    Track spin_;
    Track tumble_;
    Track stretch_;
    std::optional<Swayer> swayer_;
};

}  // namespace

std::unique_ptr<Painter> make_sprite_painter(const Cast& cast, Size frame, Atlas& atlas) {
    return std::make_unique<SpritePainter>(cast, frame, atlas);
}

}  // namespace plume
