#include "splat/projection.h"

#include <algorithm>
#include <bit>
#include <cstring>

#define HWY_TARGET_INCLUDE "splat/projection.cpp"
#include "splat/projection-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// A screen-space parallelogram about the origin, given by its half-axes in pixels. When it is enlarged, to a minimum
/// size or by motion blur, `intensity_scale` dims it so that its total light is conserved.
struct Outline {
    Floats2 across, along;
    Floats light;
};

struct FootprintRules {
    /// In pixels. Any smaller, the footprint's sum over pixels would change as it moves, and it would flicker.
    float least_radius;
    /// The variance of a streak of unit length divided by that of the footprint at unit radius.
    float streak_weight;
    bool round;
};

constexpr FootprintRules rules_of(Footprint footprint) {
    switch (footprint) {
        case Footprint::soft:
            return {1.55F, 2.F / 3, true};
        case Footprint::disc:
            return {1, 1.F / 3, true};
        case Footprint::square:
            return {0.5F, 1.F / 4, false};
        default:
            return {1, 1.F / 2, false};
    }
}

/// `velocity` is in view space, with the component along the view ray removed from x and y.
HWY_INLINE Outline outline_of(const Sprites& sprites, size_t row, Floats radius, const Floats3& velocity) {
    Floats width = radius * all(sprites.texture.proportions.x);
    Floats height = radius * all(sprites.texture.proportions.y);
    Floats2 down{all(0), all(1)};
    if (sprites.stretch != nullptr) {
        const Floats speed = length({velocity.x, velocity.y});
        const Mask moves = speed > all(1e-12F);
        const Floats scale = all(-1) / speed;
        down = {hn::IfThenElseZero(moves, velocity.x * scale), hn::IfThenElse(moves, velocity.y * scale, all(1))};
        const Floats foreshortening = hn::IfThenElseZero(moves, speed / length({speed, velocity.z}));
        height = height * mix(all(1), load(*sprites.stretch, row), foreshortening);
    }
    const bool turned = !sprites.angle.uniform() || sprites.angle[0] != 0;
    const bool askew = turned || sprites.stretch != nullptr;
    if (turned) {
        const Floats turns = load(sprites.angle, row) * all(1.F / 360);
        const Floats cosine = cos_turns(turns);
        const Floats sine = sin_turns(turns);
        down = {down.x * cosine + down.y * sine, down.y * cosine - down.x * sine};
    }
    const Floats true_area = width * height;
    // A square one pixel wide conserves its sum only while it is aligned with the pixel grid.
    const float least_radius = std::max(rules_of(sprites.texture.footprint).least_radius, askew ? 1.F : 0.F);
    width = hn::Max(width, all(least_radius));
    height = hn::Max(height, all(least_radius));
    return {
        {down.y * width, hn::Neg(down.x) * width}, {down.x * height, down.y * height}, true_area / (width * height)};
}

/// The quad of a card whose unit axes project to the given screen vectors. Seen edge-on it is thickened and dimmed.
HWY_INLINE Outline card_outline(const Texture& texture, Floats radius, const Floats3& across, const Floats3& down) {
    const Floats least = all(std::max(rules_of(texture.footprint).least_radius, 1.F));
    const Floats width = radius * all(texture.proportions.x);
    const Floats height = radius * all(texture.proportions.y);
    const Floats2 a{across.x * width + all(1e-9F), across.y * width};
    const Floats2 b{down.x * height, down.y * height};

    // In a basis along and across the longer axis, `major` and `minor` are the rows of the matrix [a b].
    const Mask first = dot(a, a) >= dot(b, b);
    const Floats per_longest = all(1) / hn::Max(hn::Max(length(a), length(b)), all(1e-12F));
    const Floats2 axis{hn::IfThenElse(first, a.x, b.x) * per_longest, hn::IfThenElse(first, a.y, b.y) * per_longest};
    Floats2 major{dot(a, axis), dot(b, axis)};
    Floats2 minor{a.y * axis.x - a.x * axis.y, b.y * axis.x - b.x * axis.y};
    const Floats extent = hn::Max(length(major), all(1e-12F));
    const Floats2 heading{major.x / extent, major.y / extent};
    const Floats thickness = heading.x * minor.y - heading.y * minor.x;

    const Floats new_extent = hn::Max(extent, least);
    const Floats new_thickness = hn::CopySign(hn::Max(hn::Abs(thickness), least), thickness);
    major = {heading.x * new_extent, heading.y * new_extent};
    minor = {minor.x - heading.y * (new_thickness - thickness), minor.y + heading.x * (new_thickness - thickness)};
    return {{axis.x * major.x - axis.y * minor.x, axis.y * major.x + axis.x * minor.x},
            {axis.x * major.y - axis.y * minor.y, axis.y * major.y + axis.x * minor.y},
            extent * thickness / (new_extent * new_thickness)};
}

/// Stretches the quad along `streak`, in pixels, until it has the variance that true motion blur would give it.
HWY_INLINE void blur(Outline& outline, const Floats2& streak, float streak_weight) {
    const Floats distance = hn::Max(length(streak), all(1e-6F));
    const Floats2 direction{streak.x / distance, streak.y / distance};
    const Floats2 reach{dot(outline.across, direction), dot(outline.along, direction)};
    const Floats gain =
        hn::Sqrt(all(1) + all(streak_weight) * distance * distance / hn::Max(dot(reach, reach), all(0.01F)));
    const Floats2 growth{direction.x * (gain - all(1)), direction.y * (gain - all(1))};
    outline.across = {outline.across.x + reach.x * growth.x, outline.across.y + reach.x * growth.y};
    outline.along = {outline.along.x + reach.y * growth.x, outline.along.y + reach.y * growth.y};
    outline.light = outline.light / gain;
}

/// The inverse of a quad: from a pixel offset to (u, v).
struct Mapping {
    Floats2 u, v, sharpness;
    Floats2 reach;  ///< Half the size of the bounding box, including the antialiased edge.
};

HWY_INLINE Mapping mapping_of(Outline& outline, Footprint footprint) {
    const auto& [a, b, light] = outline;
    const Floats signed_area = a.x * b.y - a.y * b.x;  // below 0 for the back of a card
    const Floats area = hn::Abs(signed_area);
    const Floats inverse = all(1) / (rules_of(footprint).round ? area : signed_area);
    if (!rules_of(footprint).round) {
        const Floats2 sharpness{area / length(b), area / length(a)};
        const Floats2 rim{all(1) + all(0.5F) / sharpness.x, all(1) + all(0.5F) / sharpness.y};
        return {{b.y * inverse, hn::Neg(b.x) * inverse},
                {hn::Neg(a.y) * inverse, a.x * inverse},
                sharpness,
                {dot({hn::Abs(a.x), hn::Abs(b.x)}, rim), dot({hn::Abs(a.y), hn::Abs(b.y)}, rim)}};
    }
    // The same ellipse from a triangular matrix (Cholesky), so that v is constant along a row of pixels.
    const Floats2 reach{length({a.x, b.x}), length({a.y, b.y})};
    const Floats v_per_row = all(1) / reach.y;
    const Floats shear = hn::Neg(a.x * a.y + b.x * b.y) * v_per_row;
    Mapping mapping{{reach.y * inverse, shear * inverse}, {all(0), v_per_row}, {all(1e9F), all(1e9F)}, reach};
    if (footprint == Footprint::disc) {
        const Floats sharpness = hn::Max(area / hn::Sqrt(hn::Max(dot(a, a), dot(b, b))), all(1));
        const Floats rim = all(1) + all(0.5F) / sharpness;
        mapping.sharpness = {sharpness, sharpness};
        mapping.reach = {reach.x * rim, reach.y * rim};
        // An antialiased edge adds more area outside the circle than it removes inside.
        outline.light = light / (all(1) + all(1.F / 12) / (sharpness * sharpness));
    }
    return mapping;
}

void project_rows(const Lens& lens, const Sprites& sprites, const SplatRows& rows) {
    const Eye eye(lens.view);
    const Eye later_eye(lens.later_view.value_or(lens.view));
    const Size frame = lens.view.size;
    const Block& block = sprites.batch.block;
    const Footprint footprint = sprites.texture.footprint;
    const auto shutter = static_cast<float>(lens.shutter_seconds);
    // Perspective is linearized about each sprite. Clamping the offset from the centre (in pixels) keeps a sprite that
    // is beside the eye, far outside the frame, from being smeared across the image.
    const auto furthest = static_cast<float>(std::max(frame.width, frame.height));
    const Floats fade_rate = fade_rate_of(sprites.style.paint);
    const Floats kind = hn::BitCast(float_tag, all_words(static_cast<uint32_t>(footprint)));

    for (size_t row = 0; row < block.count; row += lanes) {
        const Floats3 at = eye.see(load(sprites.places, row));
        const Floats scale = eye.pixels_per_metre(at.z);
        const Floats2 center = center_at({at.x * scale, at.y * scale}, frame);

        Floats3 velocity{all(0), all(0), all(0)};
        const auto on_screen = [&](const Floats3& vector) HWY_ATTR {
            const Floats3 turned = eye.turn(vector);
            const Floats recession = eye.perspective ? turned.z * all(1 / eye.focal_length) : all(0);
            return Floats3{turned.x - clamp(at.x * scale, -furthest, furthest) * recession,
                           turned.y - clamp(at.y * scale, -furthest, furthest) * recession, turned.z};
        };
        if (shutter > 0 || sprites.stretch != nullptr) velocity = on_screen(load(block.velocity, row));
        const Floats diameter = load(sprites.traits.size, row) * (sprites.sized_in_pixels ? all(1) : scale);
        const Floats radius = hn::Min(diameter * all(0.5F), all(1e7F));
        Outline outline = sprites.cards == nullptr
                              ? outline_of(sprites, row, radius, velocity)
                              : card_outline(sprites.texture, radius, on_screen(load(sprites.cards->across, row)),
                                             on_screen(load(sprites.cards->down, row)));
        if (shutter > 0) {
            Floats2 streak{velocity.x * scale * all(shutter), velocity.y * scale * all(shutter)};
            if (lens.later_view) {
                const Floats3 later = later_eye.see(load(sprites.places, row));
                const Floats later_scale = later_eye.pixels_per_metre(later.z);
                streak.x = streak.x + (later.x * later_scale - at.x * scale);
                streak.y = streak.y + (later.y * later_scale - at.y * scale);
            }
            blur(outline, {clamp(streak.x, -1e4F, 1e4F), clamp(streak.y, -1e4F, 1e4F)},
                 rules_of(footprint).streak_weight);
        }
        const Mapping mapping = mapping_of(outline, footprint);

        const Pigment pigment = pigment_of(lens, sprites.style.paint.blend, at, load(sprites.traits.color, row),
                                           load(sprites.traits.alpha, row) * outline.light);
        const auto& [light, alpha] = pigment;
        const size_t count = std::min(lanes, block.count - row);
        store_splats({center.x, center.y, at.z, fade_rate, mapping.u.x, mapping.u.y, mapping.v.x, mapping.v.y, light.x,
                      light.y, light.z, alpha, mapping.sharpness.x, mapping.sharpness.y, kind, all(0)},
                     count, rows.from(row));
        store_boxes(center, mapping.reach, frame, hn::And(pigment.shows(), at.z > all(eye.near_depth)), count,
                    rows.from(row));
        store_keys(at.z, count, rows.from(row));
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {
namespace {

HWY_EXPORT(project_rows);

/// The mip level at which a splat has about one texel per pixel. The fractional part is 0 over most of each octave, so
/// that one lookup is usually enough.
float mip_level(const Texture& texture, const Splat& splat, bool is_card) {
    const glm::vec2 density = 0.5F * glm::vec2(texture.size.width, texture.size.height) / splat.edge_sharpness;
    // Chosen by its narrow side alone, the level would blur away the outline of a card seen at a slant.
    const float texels_per_pixel = is_card ? std::sqrt(density.x * density.y) : std::max(density.x, density.y);
    // A float's bits, read as an integer, are a piecewise linear approximation of its log2.
    const float log2 = std::max(0.F, static_cast<float>(std::bit_cast<int32_t>(texels_per_pixel)) * 0x1p-23F - 127);
    const float level = std::floor(log2) + std::clamp((log2 - std::floor(log2) - 0.2F) * 4, 0.F, 1.F);
    return std::min(level, static_cast<float>(texture.levels - 1));
}

/// Sets each splat's two images: consecutive frames of an animated sprite sheet, or else consecutive mip levels.
void choose_images(const Sprites& sprites, Splat* splats, const PixelBox* boxes) {
    const Texture& texture = sprites.texture;
    const Batch& batch = sprites.batch;
    const auto* file = std::get_if<TextureFile>(&sprites.style.texture);
    const size_t cells = texture.cells();
    const double cycles = file != nullptr && cells > 1 ? file->cycles : 0;
    Column shares;
    (batch.dice() / "cell").roll(shares);
    for (size_t row = 0; row < batch.count(); ++row) {
        if (boxes[row].empty()) continue;
        const float level = mip_level(texture, splats[row], sprites.cards != nullptr);
        size_t first = 0;
        size_t second = 0;
        double share = 0;
        if (cycles > 0) {
            // A sheet that plays once ends on its last cell; one that repeats blends back into its first.
            const double frame = batch.age[row] / batch.block.life[row] * cycles * static_cast<double>(cells);
            const auto cell = static_cast<size_t>(frame);
            const auto nearest_level = static_cast<size_t>(std::lround(level));
            first = cell % cells * texture.levels + nearest_level;
            second = (cycles > 1 ? (cell + 1) % cells : std::min(cell + 1, cells - 1)) * texture.levels + nearest_level;
            share = glm::fract(frame);
        } else {
            const auto cell = static_cast<size_t>(double{shares[row]} * static_cast<double>(cells));
            first = cell * texture.levels + static_cast<size_t>(level);
            share = glm::fract(level);
            second = share > 0 ? first + 1 : first;
        }
        splats[row].first_image |= texture.images[first] << 8;
        splats[row].second_image = texture.images[second] << 8 | static_cast<uint32_t>(std::lround(share * 255));
    }
}

}  // namespace

void project(const Lens& lens, const Sprites& sprites, const SplatRows& rows) {
    HWY_DYNAMIC_DISPATCH(project_rows)(lens, sprites, rows);
    if (!sprites.texture.images.empty()) choose_images(sprites, rows.splats, rows.boxes);
}

}  // namespace plume
#endif
