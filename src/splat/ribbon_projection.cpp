#include "splat/ribbon_projection.h"

#define HWY_TARGET_INCLUDE "splat/ribbon_projection.cpp"
#include "splat/light/shading-inl.h"
#include "splat/projection-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// In pixels. Any thinner, a slanted line would alias into beads.
constexpr float least_half_width = 0.6F;

/// One end of a segment.
struct End {
    Floats3 at;  ///< In view space.
    Floats width;
    Floats3 color;
    Floats alpha;

    /// Interpolates all attributes a `fraction` of the way to `other`.
    HWY_INLINE End towards(const End& other, Floats share) const {
        return {at + (other.at - at) * share, mix(width, other.width, share), color + (other.color - color) * share,
                mix(alpha, other.alpha, share)};
    }
};

/// Shading across a ribbon's width: the colour on its centre line times 1 + `slope` × u + `curve` × u².
struct Relief {
    Floats3 slope{all(0), all(0), all(0)};
    Floats curve = all(0);
};

/// Lights both ends, foreshortens a flat blade, and fits a parabola to the light across the width.
HWY_INLINE Relief shade(const Eye& eye, const OpenLight& open, const Segments& segments, size_t row, End& first,
                        End& second) {
    const Floats3 from = load(segments.from.place, row);
    const Floats3 along = unit(load(segments.to.place, row) - from);
    const Floats3 sight = eye.sight(from);
    const Floats3 side = unit(cross(sight, along));  // the direction in which u increases
    Floats3 normal = cross(side, along);
    float bulge = 0.85F;
    float translucency = 0;
    if (segments.breadth != nullptr) {
        const Floats3 blade = unit(cross(load(*segments.breadth, row), along));
        const Floats seen = hn::Max(hn::Abs(dot(blade, normal)), all(0.3F));
        first.width = first.width * seen;
        second.width = second.width * seen;
        normal = blade;
        bulge = 0.3F;
        translucency = thin_translucency;
    }
    normal = facing(normal, sight);

    const Floats3 first_light = load(segments.from.light, row);
    const Floats3 second_light = load(segments.to.light, row);
    const Floats3 glow = load(segments.glow, row);
    const Incident between(open, (first_light + second_light) * all(0.5F));
    const Floats3 albedo = (first.color + second.color) * all(0.5F);
    const auto at_edge = [&](float way) HWY_ATTR {
        return albedo * between.on(normal * all(std::sqrt(1 - bulge * bulge)) + side * all(way * bulge), translucency) +
               glow;
    };
    const Floats3 low = at_edge(-1);
    const Floats3 high = at_edge(1);
    first.color = first.color * Incident(open, first_light).on(normal, translucency) + glow;
    second.color = second.color * Incident(open, second_light).on(normal, translucency) + glow;

    // A stem lit from the side is dark in the middle, which would make the relative terms large. Raising the middle
    // towards the mean of the edges keeps them small.
    const Floats3 middle = (first.color + second.color) * all(0.5F);
    const Floats3 shift = ((low + high) * all(0.5F) - middle) * all(0.5F);
    const auto lifted = [&](const Floats3& color) HWY_ATTR {
        return Floats3{color.x + hn::Max(shift.x, all(0)), color.y + hn::Max(shift.y, all(0)),
                       color.z + hn::Max(shift.z, all(0))};
    };
    first.color = lifted(first.color);
    second.color = lifted(second.color);
    const Floats3 base = lifted(middle) + all3(Vec3(1e-12));
    const Floats3 rise = (high - low) * all(0.5F);
    return {{rise.x / base.x, rise.y / base.y, rise.z / base.z},
            luminance_of(low + high) * all(0.5F) / luminance_of(base) - all(1)};
}

/// Packs a value from -1 to 1 into the signed byte at `index` of a word.
template <int index>
HWY_INLINE Words packed(Floats share) {
    const Ints steps = hn::NearestInt(clamp(share, -1, 1) * all(127));
    return hn::ShiftLeft<8 * index>(hn::BitCast(word_tag, steps) & all_words(0xff));
}

/// The slope s for which mean × (1 + s × v) runs from `first` at v = -1 to `second` at v = 1.
HWY_INLINE Floats contrast(Floats first, Floats second) {
    return (second - first) / (first + second + all(1e-30F));
}

void project_segments(const Lens& lens, const OpenLight& open, const Segments& segments, const SplatRows& rows) {
    const Eye eye(lens.view);
    const Paint& paint = segments.paint;
    for (size_t row = 0; row < segments.count; row += lanes) {
        const auto end_at = [&](const Knots& knots) HWY_ATTR {
            return End{eye.see(load(knots.place, row)), load(knots.width, row), load(knots.color, row),
                       load(knots.alpha, row)};
        };
        End first = end_at(segments.from);
        End second = end_at(segments.to);
        const Relief relief = paint.lit ? shade(eye, open, segments, row, first, second) : Relief{};

        // Clip at the near plane, or where the ribbon is nearer than its own width and would cover half the image.
        const Floats nearest =
            eye.perspective ? hn::Max(all(eye.near_depth), hn::Max(first.width, second.width)) : all(eye.near_depth);
        Mask seen = hn::Max(first.at.z, second.at.z) > nearest;
        if (segments.joined) seen = hn::And(seen, largest_magnitude(first.at - second.at) > all(0));
        const auto cut = [&](const End& end, const End& other) HWY_ATTR {
            return end.towards(other, hn::IfThenElseZero(hn::And(seen, end.at.z < nearest),
                                                         (nearest - end.at.z) / (other.at.z - end.at.z)));
        };
        first = cut(first, second);
        second = cut(second, first);

        const Floats first_scale = eye.pixels_per_metre(first.at.z);
        const Floats second_scale = eye.pixels_per_metre(second.at.z);
        const Floats2 start{first.at.x * first_scale, first.at.y * first_scale};
        const Floats2 half{(second.at.x * second_scale - start.x) * all(0.5F),
                           (second.at.y * second_scale - start.y) * all(0.5F)};
        const Floats2 center = center_at({start.x + half.x, start.y + half.y}, lens.view.size);
        Floats half_length = length(half);
        const Mask has_length = half_length > all(1e-6F);
        const Floats2 along{hn::IfThenElseZero(has_length, half.x / half_length),
                            hn::IfThenElse(has_length, half.y / half_length, all(1))};

        const Floats first_radius = hn::Min(first.width * first_scale * all(0.5F), all(1e7F));
        const Floats second_radius = hn::Min(second.width * second_scale * all(0.5F), all(1e7F));
        const Floats first_drawn = hn::Max(first_radius, all(least_half_width));
        const Floats second_drawn = hn::Max(second_radius, all(least_half_width));
        const Floats radius = hn::Max(first_drawn, second_drawn);
        first.alpha = first.alpha * (first_radius / first_drawn);
        second.alpha = second.alpha * (second_radius / second_drawn);

        // Opaque segments overlap, which closes the gaps at their joints. Translucent ones cross-fade.
        Floats blur = all(2 * least_half_width);
        if (segments.joined) {
            const Floats opacity = paint.blend == Blend::alpha ? hn::Max(first.alpha, second.alpha) : all(0);
            const Floats solidity = opacity * opacity * opacity * opacity;
            half_length = half_length + solidity * (all(least_half_width) + all(0.3F) * radius);
            blur = mix(hn::Max(blur, radius), blur, solidity);
        } else {
            half_length = hn::Max(half_length, hn::Max(first_radius, second_radius));
        }
        const Floats drawn_length = hn::Max(half_length, all(0.5F) * blur);

        const Floats spread = half_length / drawn_length;
        const Pigment from = pigment_of(lens, paint.blend, first.at, first.color, first.alpha * spread);
        const Pigment to = pigment_of(lens, paint.blend, second.at, second.color, second.alpha * spread);
        const Pigment mean{(from.light + to.light) * all(0.5F), (from.alpha + to.alpha) * all(0.5F)};
        const Words lengthwise = all_words(static_cast<uint32_t>(Footprint::ribbon)) |
                                 packed<1>((second_drawn - first_drawn) / radius) |
                                 packed<2>(contrast(from.alpha, to.alpha)) |
                                 packed<3>(contrast(luminance_of(from.light), luminance_of(to.light)));
        const Words crosswise =
            packed<0>(relief.slope.x) | packed<1>(relief.slope.y) | packed<2>(relief.slope.z) | packed<3>(relief.curve);

        const Floats depth = (first.at.z + second.at.z) * all(0.5F);
        const size_t count = std::min(lanes, segments.count - row);
        store_splats(
            {center.x, center.y, depth, fade_rate_of(paint), hn::Neg(along.y) / radius, along.x / radius,
             along.x / drawn_length, along.y / drawn_length, mean.light.x, mean.light.y, mean.light.z, mean.alpha,
             radius, drawn_length / blur, hn::BitCast(float_tag, lengthwise), hn::BitCast(float_tag, crosswise)},
            count, rows.from(row));
        const Floats2 rim{drawn_length + all(0.5F) * blur, radius + all(0.5F)};
        const Floats2 reach{dot({hn::Abs(along.x), hn::Abs(along.y)}, rim),
                            dot({hn::Abs(along.y), hn::Abs(along.x)}, rim)};
        store_boxes(center, reach, lens.view.size, hn::And(seen, mean.shows()), count, rows.from(row));
        store_keys(depth, count, rows.from(row));
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(project_segments);

void project(const Lens& lens, const OpenLight& open, const Segments& segments, const SplatRows& rows) {
    HWY_DYNAMIC_DISPATCH(project_segments)(lens, open, segments, rows);
}

}  // namespace plume
#endif
