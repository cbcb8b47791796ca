#include "splat/ribbon/ribbon_projection.h"

#define HWY_TARGET_INCLUDE "splat/ribbon/ribbon_projection.cpp"
#include "splat/light/shading-inl.h"
#include "splat/projection-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// In pixels. Any thinner, a slanted line would alias into beads.
constexpr float min_half_width = 0.6F;

/// One end of a segment.
struct SegmentEnd {
    Floats3 position;  ///< In view space.
    Floats width;
    Floats3 color;
    Floats alpha;

    /// Interpolates all attributes a `fraction` of the way to `other`.
    HWY_INLINE SegmentEnd lerp_to(const SegmentEnd& other, Floats fraction) const {
        return {position + (other.position - position) * fraction, mix(width, other.width, fraction),
                color + (other.color - color) * fraction, mix(alpha, other.alpha, fraction)};
    }
};

/// Shading across a ribbon's width: the colour on its centre line times 1 + `slope` × u + `curve` × u².
struct CrossShading {
    Floats3 slope{broadcast(0), broadcast(0), broadcast(0)};
    Floats curve = broadcast(0);
};

/// Lights both ends, foreshortens a flat blade, and fits a parabola to the light across the width.
HWY_INLINE CrossShading shade_segment(const ViewTransform& view, const UnshadowedLight& unshadowed,
                                      const RibbonSegments& segments, size_t row, SegmentEnd& first,
                                      SegmentEnd& second) {
    const Floats3 from = load(segments.from.position, row);
    const Floats3 tangent = safe_normalize(load(segments.to.position, row) - from);
    const Floats3 view_dir = view.view_direction(from);
    const Floats3 side = safe_normalize(cross(view_dir, tangent));  // the direction in which u increases
    Floats3 normal = cross(side, tangent);
    float edge_tilt = 0.85F;
    float translucency = 0;
    if (segments.blade_axis != nullptr) {
        const Floats3 blade_normal = safe_normalize(cross(load(*segments.blade_axis, row), tangent));
        const Floats foreshortening = hn::Max(hn::Abs(dot(blade_normal, normal)), broadcast(0.3F));
        first.width = first.width * foreshortening;
        second.width = second.width * foreshortening;
        normal = blade_normal;
        edge_tilt = 0.3F;
        translucency = thin_translucency;
    }
    normal = face_forward(normal, view_dir);

    const Floats3 first_light = load(segments.from.light, row);
    const Floats3 second_light = load(segments.to.light, row);
    const Floats3 emission = load(segments.emission, row);
    const IncidentLight middle_light(unshadowed, (first_light + second_light) * broadcast(0.5F));
    const Floats3 albedo = (first.color + second.color) * broadcast(0.5F);
    const auto at_edge = [&](float sign) HWY_ATTR {
        return albedo * middle_light.shade(normal * broadcast(std::sqrt(1 - edge_tilt * edge_tilt)) +
                                               side * broadcast(sign * edge_tilt),
                                           translucency) +
               emission;
    };
    const Floats3 low = at_edge(-1);
    const Floats3 high = at_edge(1);
    first.color = first.color * IncidentLight(unshadowed, first_light).shade(normal, translucency) + emission;
    second.color = second.color * IncidentLight(unshadowed, second_light).shade(normal, translucency) + emission;

    // A stem lit from the side is dark in the middle, which would make the relative terms large. Raising the middle
    // towards the mean of the edges keeps them small.
    const Floats3 middle = (first.color + second.color) * broadcast(0.5F);
    const Floats3 shift = ((low + high) * broadcast(0.5F) - middle) * broadcast(0.5F);
    const auto lifted = [&](const Floats3& color) HWY_ATTR {
        return Floats3{color.x + hn::Max(shift.x, broadcast(0)), color.y + hn::Max(shift.y, broadcast(0)),
                       color.z + hn::Max(shift.z, broadcast(0))};
    };
    first.color = lifted(first.color);
    second.color = lifted(second.color);
    const Floats3 base = lifted(middle) + broadcast3(Vec3(1e-12));
    const Floats3 gradient = (high - low) * broadcast(0.5F);
    return {{gradient.x / base.x, gradient.y / base.y, gradient.z / base.z},
            luminance_of(low + high) * broadcast(0.5F) / luminance_of(base) - broadcast(1)};
}

/// Packs a value from -1 to 1 into the signed byte at `index` of a word.
template <int index>
HWY_INLINE Uints pack_snorm8(Floats fraction) {
    const Ints quantized = hn::NearestInt(clamp(fraction, -1, 1) * broadcast(127));
    return hn::ShiftLeft<8 * index>(hn::BitCast(uint_tag, quantized) & broadcast_uint(0xff));
}

/// The slope s for which mean × (1 + s × v) runs from `first` at v = -1 to `second` at v = 1.
HWY_INLINE Floats contrast(Floats first, Floats second) {
    return (second - first) / (first + second + broadcast(1e-30F));
}

void project_segments_simd(const ViewConstants& constants, const UnshadowedLight& unshadowed,
                           const RibbonSegments& segments, const SplatOutput& rows) {
    const ViewTransform view(constants.view);
    const ParticleMaterial& material = segments.material;
    for (size_t row = 0; row < segments.count; row += lanes) {
        const auto end_at = [&](const RibbonVertices& vertices) HWY_ATTR {
            return SegmentEnd{view.point_to_view(load(vertices.position, row)), load(vertices.width, row),
                              load(vertices.color, row), load(vertices.alpha, row)};
        };
        SegmentEnd first = end_at(segments.from);
        SegmentEnd second = end_at(segments.to);
        const CrossShading cross_shading =
            material.lit ? shade_segment(view, unshadowed, segments, row, first, second) : CrossShading{};

        // Clip at the near plane, or where the ribbon is nearer than its own width and would cover half the image.
        const Floats clip_depth = view.perspective
                                      ? hn::Max(broadcast(view.near_depth), hn::Max(first.width, second.width))
                                      : broadcast(view.near_depth);
        Mask visible = hn::Max(first.position.z, second.position.z) > clip_depth;
        if (segments.joined)
            visible = hn::And(visible, max_abs_component(first.position - second.position) > broadcast(0));
        const auto clip = [&](const SegmentEnd& end, const SegmentEnd& other) HWY_ATTR {
            return end.lerp_to(other,
                               hn::IfThenElseZero(hn::And(visible, end.position.z < clip_depth),
                                                  (clip_depth - end.position.z) / (other.position.z - end.position.z)));
        };
        first = clip(first, second);
        second = clip(second, first);

        const Floats first_scale = view.pixels_per_metre(first.position.z);
        const Floats second_scale = view.pixels_per_metre(second.position.z);
        const Floats2 start{first.position.x * first_scale, first.position.y * first_scale};
        const Floats2 half{(second.position.x * second_scale - start.x) * broadcast(0.5F),
                           (second.position.y * second_scale - start.y) * broadcast(0.5F)};
        const Floats2 center = snap_center({start.x + half.x, start.y + half.y}, constants.view.size);
        Floats half_length = length(half);
        const Mask has_length = half_length > broadcast(1e-6F);
        const Floats2 tangent{hn::IfThenElseZero(has_length, half.x / half_length),
                              hn::IfThenElse(has_length, half.y / half_length, broadcast(1))};

        const Floats first_radius = hn::Min(first.width * first_scale * broadcast(0.5F), broadcast(1e7F));
        const Floats second_radius = hn::Min(second.width * second_scale * broadcast(0.5F), broadcast(1e7F));
        const Floats first_drawn = hn::Max(first_radius, broadcast(min_half_width));
        const Floats second_drawn = hn::Max(second_radius, broadcast(min_half_width));
        const Floats radius = hn::Max(first_drawn, second_drawn);
        first.alpha = first.alpha * (first_radius / first_drawn);
        second.alpha = second.alpha * (second_radius / second_drawn);

        // Opaque segments overlap, which closes the gaps at their joints. Translucent ones cross-fade.
        Floats end_softness = broadcast(2 * min_half_width);
        if (segments.joined) {
            const Floats opacity =
                material.blend == BlendMode::alpha ? hn::Max(first.alpha, second.alpha) : broadcast(0);
            const Floats solidity = opacity * opacity * opacity * opacity;
            half_length = half_length + solidity * (broadcast(min_half_width) + broadcast(0.3F) * radius);
            end_softness = mix(hn::Max(end_softness, radius), end_softness, solidity);
        } else {
            half_length = hn::Max(half_length, hn::Max(first_radius, second_radius));
        }
        const Floats drawn_length = hn::Max(half_length, broadcast(0.5F) * end_softness);

        const Floats length_ratio = half_length / drawn_length;
        const PremultipliedColor from =
            apply_fade_and_haze(constants, material.blend, first.position, first.color, first.alpha * length_ratio);
        const PremultipliedColor to =
            apply_fade_and_haze(constants, material.blend, second.position, second.color, second.alpha * length_ratio);
        const PremultipliedColor mean{(from.rgb + to.rgb) * broadcast(0.5F), (from.alpha + to.alpha) * broadcast(0.5F)};
        const Uints lengthwise = broadcast_uint(static_cast<uint32_t>(Footprint::ribbon)) |
                                 pack_snorm8<1>((second_drawn - first_drawn) / radius) |
                                 pack_snorm8<2>(contrast(from.alpha, to.alpha)) |
                                 pack_snorm8<3>(contrast(luminance_of(from.rgb), luminance_of(to.rgb)));
        const Uints crosswise = pack_snorm8<0>(cross_shading.slope.x) | pack_snorm8<1>(cross_shading.slope.y) |
                                pack_snorm8<2>(cross_shading.slope.z) | pack_snorm8<3>(cross_shading.curve);

        const Floats depth = (first.position.z + second.position.z) * broadcast(0.5F);
        const size_t count = std::min(lanes, segments.count - row);
        store_splats(
            {center.x, center.y, depth, depth_fade_rate_of(material), hn::Neg(tangent.y) / radius, tangent.x / radius,
             tangent.x / drawn_length, tangent.y / drawn_length, mean.rgb.x, mean.rgb.y, mean.rgb.z, mean.alpha, radius,
             drawn_length / end_softness, hn::BitCast(float_tag, lengthwise), hn::BitCast(float_tag, crosswise)},
            count, rows.at_particle(row));
        const Floats2 padded_half_size{drawn_length + broadcast(0.5F) * end_softness, radius + broadcast(0.5F)};
        const Floats2 half_extent{dot({hn::Abs(tangent.x), hn::Abs(tangent.y)}, padded_half_size),
                                  dot({hn::Abs(tangent.y), hn::Abs(tangent.x)}, padded_half_size)};
        store_boxes(center, half_extent, constants.view.size, hn::And(visible, mean.is_visible()), count,
                    rows.at_particle(row));
        store_sort_keys(depth, count, rows.at_particle(row));
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(project_segments_simd);

void project_segments(const ViewConstants& constants, const UnshadowedLight& unshadowed, const RibbonSegments& segments,
                      const SplatOutput& rows) {
    HWY_DYNAMIC_DISPATCH(project_segments_simd)(constants, unshadowed, segments, rows);
}

}  // namespace plume
#endif
