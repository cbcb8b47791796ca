#include "splat/sprite/sprite_projection.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <numbers>
#include "splat/defocus.h"

#define HWY_TARGET_INCLUDE "splat/sprite/sprite_projection.cpp"
#include "splat/shutter-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// A screen-space parallelogram about the origin, given by its half-axes in pixels. When it is enlarged, to a minimum
/// size or by motion blur, `intensity_scale` dims it so that its total light is conserved.
struct ScreenQuad {
    Floats2 u_axis, v_axis;
    Floats intensity_scale;
};

struct FootprintTraits {
    /// In pixels. Any smaller, the footprint's sum over pixels would change as it moves, and it would flicker.
    float min_radius;
    /// The variance of a streak of unit length divided by that of the footprint at unit radius.
    float streak_weight;
    bool round;
};

constexpr FootprintTraits traits_of(Footprint footprint) {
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
HWY_INLINE ScreenQuad billboard_quad(const SpriteBatch& sprites, size_t row, Floats radius, const Floats3& velocity) {
    Floats width = radius * broadcast(sprites.texture.aspect_scale.x);
    Floats height = radius * broadcast(sprites.texture.aspect_scale.y);
    Floats2 down{broadcast(0), broadcast(1)};
    if (sprites.stretch != nullptr) {
        const Floats speed = length({velocity.x, velocity.y});
        const Mask is_moving = speed > broadcast(1e-12F);
        const Floats scale = broadcast(-1) / speed;
        down = {hn::IfThenElseZero(is_moving, velocity.x * scale),
                hn::IfThenElse(is_moving, velocity.y * scale, broadcast(1))};
        const Floats foreshortening = hn::IfThenElseZero(is_moving, speed / length({speed, velocity.z}));
        height = height * mix(broadcast(1), load(*sprites.stretch, row), foreshortening);
    }
    const bool rotated = !sprites.angle.is_uniform() || sprites.angle[0] != 0;
    const bool off_axis = rotated || sprites.stretch != nullptr;
    if (rotated) {
        const Floats turns = load(sprites.angle, row) * broadcast(1.F / 360);
        const Floats cosine = cos_turns(turns);
        const Floats sine = sin_turns(turns);
        down = {down.x * cosine + down.y * sine, down.y * cosine - down.x * sine};
    }
    const Floats true_area = width * height;
    // A square one pixel wide conserves its sum only while it is aligned with the pixel grid.
    const float min_radius = std::max(traits_of(sprites.texture.footprint).min_radius, off_axis ? 1.F : 0.F);
    width = hn::Max(width, broadcast(min_radius));
    height = hn::Max(height, broadcast(min_radius));
    return {
        {down.y * width, hn::Neg(down.x) * width}, {down.x * height, down.y * height}, true_area / (width * height)};
}

/// The quad of a card whose unit axes project to the given screen vectors. Seen edge-on it is thickened and dimmed.
HWY_INLINE ScreenQuad card_quad(const SpriteTexture& texture, Floats radius, const Floats3& u_axis,
                                const Floats3& down) {
    const Floats min_radius = broadcast(std::max(traits_of(texture.footprint).min_radius, 1.F));
    const Floats width = radius * broadcast(texture.aspect_scale.x);
    const Floats height = radius * broadcast(texture.aspect_scale.y);
    const Floats2 a{u_axis.x * width + broadcast(1e-9F), u_axis.y * width};
    const Floats2 b{down.x * height, down.y * height};

    // In a basis along and across the longer axis, `major` and `minor` are the rows of the matrix [a b].
    const Mask a_is_longer = dot(a, a) >= dot(b, b);
    const Floats inverse_longest = broadcast(1) / hn::Max(hn::Max(length(a), length(b)), broadcast(1e-12F));
    const Floats2 axis{hn::IfThenElse(a_is_longer, a.x, b.x) * inverse_longest,
                       hn::IfThenElse(a_is_longer, a.y, b.y) * inverse_longest};
    Floats2 major{dot(a, axis), dot(b, axis)};
    Floats2 minor{a.y * axis.x - a.x * axis.y, b.y * axis.x - b.x * axis.y};
    const Floats extent = hn::Max(length(major), broadcast(1e-12F));
    const Floats2 heading{major.x / extent, major.y / extent};
    const Floats thickness = heading.x * minor.y - heading.y * minor.x;

    const Floats new_extent = hn::Max(extent, min_radius);
    const Floats new_thickness = hn::CopySign(hn::Max(hn::Abs(thickness), min_radius), thickness);
    major = {heading.x * new_extent, heading.y * new_extent};
    minor = {minor.x - heading.y * (new_thickness - thickness), minor.y + heading.x * (new_thickness - thickness)};
    return {{axis.x * major.x - axis.y * minor.x, axis.y * major.x + axis.x * minor.x},
            {axis.x * major.y - axis.y * minor.y, axis.y * major.y + axis.x * minor.y},
            extent * thickness / (new_extent * new_thickness)};
}

/// Stretches the quad along a streak, `distance` pixels long, until it has the variance that true motion blur would
/// give it, but no further than the ends of the streak.
HWY_INLINE void stretch_along(ScreenQuad& quad, const Floats2& direction, Floats distance, Footprint footprint) {
    const Floats2 half_extent{dot(quad.u_axis, direction), dot(quad.v_axis, direction)};
    const Floats inverse_variance = broadcast(1) / hn::Max(dot(half_extent, half_extent), broadcast(0.01F));
    Floats stretch_factor =
        hn::Sqrt(broadcast(1) + broadcast(traits_of(footprint).streak_weight) * distance * distance * inverse_variance);
    if (!traits_of(footprint).round) {
        const Floats reach = hn::Max(hn::Abs(half_extent.x) + hn::Abs(half_extent.y), broadcast(0.1F));
        stretch_factor = hn::Min(stretch_factor, broadcast(1) + broadcast(0.5F) * distance / reach);
    }
    const Floats2 growth{direction.x * (stretch_factor - broadcast(1)), direction.y * (stretch_factor - broadcast(1))};
    quad.u_axis = {quad.u_axis.x + half_extent.x * growth.x, quad.u_axis.y + half_extent.x * growth.y};
    quad.v_axis = {quad.v_axis.x + half_extent.y * growth.x, quad.v_axis.y + half_extent.y * growth.y};
    quad.intensity_scale = quad.intensity_scale / stretch_factor;
}

/// The inverse of a quad: from a pixel offset to (u, v).
struct UvMapping {
    Floats2 u, v, sharpness;
    Floats2 half_extent;  ///< Half the size of the bounding box, including the antialiased edge.
};

HWY_INLINE UvMapping uv_mapping_of(ScreenQuad& quad, Footprint footprint) {
    const auto& [a, b, intensity_scale] = quad;
    const Floats signed_area = a.x * b.y - a.y * b.x;  // below 0 for the back of a card
    const Floats area = hn::Abs(signed_area);
    const Floats inverse = broadcast(1) / (traits_of(footprint).round ? area : signed_area);
    if (!traits_of(footprint).round) {
        const Floats2 sharpness{area / length(b), area / length(a)};
        const Floats2 padding{broadcast(1) + broadcast(0.5F) / sharpness.x,
                              broadcast(1) + broadcast(0.5F) / sharpness.y};
        return {{b.y * inverse, hn::Neg(b.x) * inverse},
                {hn::Neg(a.y) * inverse, a.x * inverse},
                sharpness,
                {dot({hn::Abs(a.x), hn::Abs(b.x)}, padding), dot({hn::Abs(a.y), hn::Abs(b.y)}, padding)}};
    }
    // The same ellipse from a triangular matrix (Cholesky), so that v is constant along a row of pixels.
    const Floats2 half_extent{length({a.x, b.x}), length({a.y, b.y})};
    const Floats v_per_row = broadcast(1) / half_extent.y;
    const Floats shear = hn::Neg(a.x * a.y + b.x * b.y) * v_per_row;
    UvMapping mapping{{half_extent.y * inverse, shear * inverse},
                      {broadcast(0), v_per_row},
                      {broadcast(1e9F), broadcast(1e9F)},
                      half_extent};
    if (footprint == Footprint::disc) {
        const Floats sharpness = hn::Max(area / hn::Sqrt(hn::Max(dot(a, a), dot(b, b))), broadcast(1));
        const Floats padding = broadcast(1) + broadcast(0.5F) / sharpness;
        mapping.sharpness = {sharpness, sharpness};
        mapping.half_extent = {half_extent.x * padding, half_extent.y * padding};
        // An antialiased edge adds more area outside the circle than it removes inside.
        quad.intensity_scale = intensity_scale / (broadcast(1) + broadcast(1.F / 12) / (sharpness * sharpness));
    }
    return mapping;
}

/// How a sprite is drawn.
struct SpriteShape {
    UvMapping mapping;
    Floats intensity_scale;
    Floats footprint_bits;
};

HWY_INLINE Floats bits_of(Footprint footprint) {
    return hn::BitCast(float_tag, broadcast_uint(static_cast<uint32_t>(footprint)));
}

HWY_INLINE SpriteShape shape_of(ScreenQuad quad, Footprint footprint) {
    const UvMapping mapping = uv_mapping_of(quad, footprint);
    return {mapping, quad.intensity_scale, bits_of(footprint)};
}

/// An analytic footprint swept along a long streak, as a `square` with wide edges. Along each axis that is a trapezoid:
/// a box of half-width 1, convolved with one as wide as the edge. Both have the variance of the true sweep.
HWY_INLINE SpriteShape swept_shape(const ScreenQuad& quad, const Floats2& direction, Floats distance,
                                   const SpriteTexture& texture) {
    // Splits the quad into a half-width across the streak, a shear, and the half-length that is left along the streak.
    const Floats2 normal{hn::Neg(direction.y), direction.x};
    const Floats2 across{dot(quad.u_axis, normal), dot(quad.v_axis, normal)};
    const Floats2 along{dot(quad.u_axis, direction), dot(quad.v_axis, direction)};
    const Floats width = hn::Max(length(across), broadcast(0.1F));
    const Floats shear = dot(across, along) / (width * width);
    const Floats quarter_area = hn::Abs(across.x * along.y - across.y * along.x);

    // `box` is the half-width of a box with the footprint's variance, at unit radius.
    const bool is_soft = texture.footprint == Footprint::soft;
    const Floats box = broadcast(0.5F / std::sqrt(traits_of(texture.footprint).streak_weight));
    const float edge_fraction = is_soft ? 0.866F : texture.footprint == Footprint::disc ? 0.3F : 0;
    // An edge that is a whole number of pixels wide has the same sum wherever it lies.
    const Floats side_edge = hn::Max(hn::Floor(width * broadcast(edge_fraction)), broadcast(1));
    const Floats edge_variance = (side_edge * side_edge - broadcast(is_soft ? 0 : 1)) * broadcast(0.25F);
    const Floats half_width = hn::Max(hn::Sqrt(hn::Max(width * width * box * box - edge_variance, broadcast(0))),
                                      side_edge * broadcast(0.5F));
    const Floats half_length = hn::Max(distance * broadcast(0.5F), broadcast(0.5F));
    const Floats end_edge = hn::Max(broadcast(2) * box * quarter_area / width, broadcast(1));

    const Floats2 side{normal.x + shear * direction.x, normal.y + shear * direction.y};
    const Floats2 padded{half_width + side_edge * broadcast(0.5F), half_length + end_edge * broadcast(0.5F)};
    const UvMapping mapping{
        {normal.x / half_width, normal.y / half_width},
        {(direction.x - shear * normal.x) / half_length, (direction.y - shear * normal.y) / half_length},
        {half_width / side_edge, half_length / end_edge},
        {dot({hn::Abs(side.x), hn::Abs(direction.x)}, padded), dot({hn::Abs(side.y), hn::Abs(direction.y)}, padded)}};
    return {mapping, quad.intensity_scale * broadcast(texture.mean_alpha) * quarter_area / (half_width * half_length),
            bits_of(Footprint::square)};
}

/// Spreads the quad's light along `streak`, in pixels.
HWY_INLINE SpriteShape blurred_shape(const ScreenQuad& quad, const Floats2& streak, const SpriteTexture& texture) {
    const Floats distance = hn::Max(length(streak), broadcast(1e-6F));
    const Floats2 direction{streak.x / distance, streak.y / distance};
    ScreenQuad stretched = quad;
    stretch_along(stretched, direction, distance, texture.footprint);
    const SpriteShape shape = shape_of(stretched, texture.footprint);
    if (!texture.images.empty()) return shape;

    const Floats2 along{dot(quad.u_axis, direction), dot(quad.v_axis, direction)};
    const Mask is_long = distance * distance > broadcast(max_stretched_streak * max_stretched_streak) *
                                                   hn::Max(dot(along, along), broadcast(0.25F));
    if (hn::AllFalse(float_tag, is_long)) return shape;
    const SpriteShape swept = swept_shape(quad, direction, distance, texture);
    const auto choose = [is_long](const Floats2& if_long, const Floats2& if_short) HWY_ATTR {
        return Floats2{hn::IfThenElse(is_long, if_long.x, if_short.x), hn::IfThenElse(is_long, if_long.y, if_short.y)};
    };
    return {{choose(swept.mapping.u, shape.mapping.u), choose(swept.mapping.v, shape.mapping.v),
             choose(swept.mapping.sharpness, shape.mapping.sharpness),
             choose(swept.mapping.half_extent, shape.mapping.half_extent)},
            hn::IfThenElse(is_long, swept.intensity_scale, shape.intensity_scale),
            hn::IfThenElse(is_long, swept.footprint_bits, shape.footprint_bits)};
}

/// A disc of a few pixels has a sum that depends on where it lies between them, by up to 7%. Returns the factor that
/// makes up for that, which is 1 for a larger one.
HWY_INLINE Floats small_disc_gain(const UvMapping& mapping, const Floats2& center, Floats footprint_bits) {
    const Mask is_small =
        hn::And(hn::Max(mapping.half_extent.x, mapping.half_extent.y) <= broadcast(2),
                hn::RebindMask(float_tag, hn::BitCast(uint_tag, footprint_bits) ==
                                              broadcast_uint(static_cast<uint32_t>(Footprint::disc))));
    if (hn::AllFalse(float_tag, is_small)) return broadcast(1);
    const Floats2 first{hn::Floor(center.x - broadcast(0.5F)) - center.x - broadcast(0.5F),
                        hn::Floor(center.y - broadcast(0.5F)) - center.y - broadcast(0.5F)};
    const Floats sharpness = mapping.sharpness.x;
    Floats sum = broadcast(1e-9F);
    for (int row = 0; row < 4; ++row) {
        for (int column = 0; column < 4; ++column) {
            const Floats2 offset{first.x + broadcast(static_cast<float>(column)),
                                 first.y + broadcast(static_cast<float>(row))};
            const Floats radius = length({dot(offset, mapping.u), dot(offset, mapping.v)});
            sum = sum + clamp((broadcast(1) - radius) * sharpness + broadcast(0.5F), 0, 1);
        }
    }
    const Floats integral = broadcast(std::numbers::pi_v<float>) *
                            (broadcast(1) + broadcast(1.F / 12) / (sharpness * sharpness)) /
                            (mapping.u.x * mapping.v.y);
    return hn::IfThenElse(is_small, integral / sum, broadcast(1));
}

void project_sprites_simd(const ViewConstants& constants, const SpriteBatch& sprites, const SplatOutput& rows) {
    const ViewTransform view(constants.view);
    const ShutterTransform shutter(constants);
    const Size frame = constants.view.size;
    const Block& block = sprites.batch.block;
    // Perspective is linearized about each sprite. Clamping the offset from the centre (in pixels) keeps a sprite that
    // is beside the eye, far outside the frame, from being smeared across the image.
    const auto max_offset = static_cast<float>(std::max(frame.width, frame.height));
    const Floats depth_fade_rate = depth_fade_rate_of(sprites.style.material);
    const bool is_last_pass = constants.view.aperture <= 0 && sprites.texture.images.empty();

    for (size_t row = 0; row < block.count; row += lanes) {
        const Floats3 view_position = view.point_to_view(load(sprites.positions, row));
        const Floats scale = view.pixels_per_metre(view_position.z);

        Floats3 velocity{broadcast(0), broadcast(0), broadcast(0)};
        const auto to_screen = [&](const Floats3& vector) HWY_ATTR {
            const Floats3 rotated = view.direction_to_view(vector);
            const Floats depth_rate = view.perspective ? rotated.z * broadcast(1 / view.focal_length) : broadcast(0);
            return Floats3{rotated.x - clamp(view_position.x * scale, -max_offset, max_offset) * depth_rate,
                           rotated.y - clamp(view_position.y * scale, -max_offset, max_offset) * depth_rate, rotated.z};
        };
        if (sprites.stretch != nullptr) velocity = to_screen(load(block.velocity, row));
        const Floats diameter = load(sprites.attributes.size, row) * (sprites.sized_in_pixels ? broadcast(1) : scale);
        const Floats radius = hn::Min(diameter * broadcast(0.5F), broadcast(1e7F));
        const ScreenQuad quad = sprites.cards == nullptr
                                    ? billboard_quad(sprites, row, radius, velocity)
                                    : card_quad(sprites.texture, radius, to_screen(load(sprites.cards->across, row)),
                                                to_screen(load(sprites.cards->down, row)));
        Streak streak{{broadcast(0), broadcast(0)}, {broadcast(0), broadcast(0)}};
        if (sprites.motion != nullptr) {
            streak = shutter.streak_of(view_position, scale,
                                       shutter.path_of(sprites.batch, sprites.positions, *sprites.motion, row));
        }
        const auto [mapping, intensity_scale, footprint_bits] = sprites.motion != nullptr
                                                                    ? blurred_shape(quad, streak.span, sprites.texture)
                                                                    : shape_of(quad, sprites.texture.footprint);
        const Floats2 center =
            snap_center({view_position.x * scale + streak.center.x, view_position.y * scale + streak.center.y}, frame);

        // Depth of field takes the light from the integral.
        const Floats gain = sprites.texture.footprint == Footprint::disc && constants.view.aperture <= 0
                                ? small_disc_gain(mapping, center, footprint_bits)
                                : broadcast(1);
        const PremultipliedColor color = apply_fade_and_haze(
            constants, sprites.style.material.blend, view_position, load(sprites.attributes.color, row),
            load(sprites.attributes.alpha, row) * intensity_scale * gain);
        const auto& [rgb, alpha] = color;
        const size_t count = std::min(lanes, block.count - row);
        store_splats(
            {center.x, center.y, view_position.z, depth_fade_rate, mapping.u.x, mapping.u.y, mapping.v.x, mapping.v.y,
             rgb.x, rgb.y, rgb.z, alpha, mapping.sharpness.x, mapping.sharpness.y, footprint_bits, broadcast(0)},
            count, rows.at_particle(row), is_last_pass);
        store_boxes(center, mapping.half_extent, frame,
                    hn::And(color.is_visible(), view_position.z > broadcast(view.near_depth)), count,
                    rows.at_particle(row));
        store_sort_keys(view_position.z, count, rows.at_particle(row));
    }
    hwy::FlushStream();
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {
namespace {

HWY_EXPORT(project_sprites_simd);

/// The mip level at which a splat has about one texel per pixel. The fractional part is 0 over most of each octave, so
/// that one lookup is usually enough.
float mip_level(const SpriteTexture& texture, const Splat& splat, bool is_card) {
    const glm::vec2 texel_density = 0.5F * glm::vec2(texture.size.width, texture.size.height) / splat.edge_sharpness;
    // Chosen by its narrow side alone, the level would blur away the outline of a card seen at a slant.
    const float texels_per_pixel =
        is_card ? std::sqrt(texel_density.x * texel_density.y) : std::max(texel_density.x, texel_density.y);
    // A float's bits, read as an integer, are a piecewise linear approximation of its log2.
    const float log2 = std::max(0.F, static_cast<float>(std::bit_cast<int32_t>(texels_per_pixel)) * 0x1p-23F - 127);
    const float level = std::floor(log2) + std::clamp((log2 - std::floor(log2) - 0.2F) * 4, 0.F, 1.F);
    return std::min(level, static_cast<float>(texture.levels - 1));
}

/// Sets each splat's two images: consecutive frames of an animated sprite sheet, or else consecutive mip levels.
void select_atlas_images(const SpriteBatch& sprites, Splat* splats, const PixelBox* boxes) {
    const SpriteTexture& texture = sprites.texture;
    const ParticleBatch& batch = sprites.batch;
    const auto* file = std::get_if<TextureFile>(&sprites.style.texture);
    const size_t cells = texture.cells();
    const double cycles = file != nullptr && cells > 1 ? file->cycles : 0;
    Column fractions;
    (batch.rng() / "cell").uniform(fractions);
    for (size_t row = 0; row < batch.count(); ++row) {
        if (boxes[row].empty() || splats[row].footprint() != texture.footprint) continue;
        const float level = mip_level(texture, splats[row], sprites.cards != nullptr);
        size_t first = 0;
        size_t second = 0;
        double fraction = 0;
        if (cycles > 0) {
            // A sheet that plays once ends on its last cell; one that repeats blends back into its first.
            const double frame = batch.age[row] / batch.block.life[row] * cycles * static_cast<double>(cells);
            const auto cell = static_cast<size_t>(frame);
            const auto nearest_level = static_cast<size_t>(std::lround(level));
            first = cell % cells * texture.levels + nearest_level;
            second = (cycles > 1 ? (cell + 1) % cells : std::min(cell + 1, cells - 1)) * texture.levels + nearest_level;
            fraction = glm::fract(frame);
        } else {
            const auto cell = static_cast<size_t>(double{fractions[row]} * static_cast<double>(cells));
            first = cell * texture.levels + static_cast<size_t>(level);
            fraction = glm::fract(level);
            second = fraction > 0 ? first + 1 : first;
        }
        splats[row].first_image |= texture.images[first] << 8;
        splats[row].second_image = texture.images[second] << 8 | static_cast<uint32_t>(std::lround(fraction * 255));
    }
}

}  // namespace

void project_sprites(const ViewConstants& constants, const SpriteBatch& sprites, const SplatOutput& rows) {
    HWY_DYNAMIC_DISPATCH(project_sprites_simd)(constants, sprites, rows);
    defocus_splats(constants.view, &sprites.texture, sprites.batch.count(), rows);
    if (!sprites.texture.images.empty()) select_atlas_images(sprites, rows.splats, rows.boxes);
}

}  // namespace plume
#endif
