#include "splat/ribbon/ribbon_projection.h"
#include "splat/defocus.h"

#define HWY_TARGET_INCLUDE "splat/ribbon/ribbon_projection.cpp"
#include "splat/light/shading-inl.h"
#include "splat/shutter-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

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

/// A segment on the screen, in pixels from the frame's centre.
struct ScreenSegment {
    Floats2 center;
    Floats2 tangent;  ///< A unit vector from the first end to the second.
    Floats half_length;
    Floats first_radius, second_radius;

    HWY_INLINE Floats2 normal() const { return {hn::Neg(tangent.y), tangent.x}; }
    HWY_INLINE void slide(Floats pixels) { center = {center.x + tangent.x * pixels, center.y + tangent.y * pixels}; }
};

HWY_INLINE ScreenSegment segment_between(const Floats2& start, const Floats2& end, Floats first_diameter,
                                         Floats second_diameter) {
    const Floats2 half{(end.x - start.x) * broadcast(0.5F), (end.y - start.y) * broadcast(0.5F)};
    const Floats half_length = length(half);
    const Mask has_length = half_length > broadcast(1e-6F);
    return {{start.x + half.x, start.y + half.y},
            {hn::IfThenElseZero(has_length, half.x / half_length),
             hn::IfThenElse(has_length, half.y / half_length, broadcast(1))},
            half_length,
            hn::Min(first_diameter * broadcast(0.5F), broadcast(1e7F)),
            hn::Min(second_diameter * broadcast(0.5F), broadcast(1e7F))};
}

/// Motion blur as box filters across and along a segment, after a shear. Together they have the covariance of the
/// sweep.
struct SegmentBlur {
    Floats across;  ///< The filters' widths, in pixels.
    Floats along;
    Floats shear;  ///< Pixels along the segment for each pixel across it.
    /// Multiplies the difference between the ends. It is below 1 if the blur is longer than the segment.
    Floats contrast;
};

/// Not default member initializers: GCC compiles an implicit constructor without the target's instructions.
HWY_INLINE SegmentBlur no_blur() {
    return {broadcast(0), broadcast(0), broadcast(0), broadcast(1)};
}

/// Finds the blur from the streaks of the two ends, and adjusts the segment to it.
HWY_INLINE SegmentBlur blur_segment(ScreenSegment& segment, const Floats2& first_span, const Floats2& second_span) {
    const Floats2 along{dot(first_span, segment.tangent), dot(second_span, segment.tangent)};
    const Floats2 across{dot(first_span, segment.normal()), dot(second_span, segment.normal())};
    const auto mean_magnitude = [](const Floats2& ends)
                                    HWY_ATTR { return (hn::Abs(ends.x) + hn::Abs(ends.y)) * broadcast(0.5F); };
    const Floats mean_radius = (segment.first_radius + segment.second_radius) * broadcast(0.5F);
    const Floats width = broadcast(2) * hn::Max(mean_radius, broadcast(min_half_width));
    const Floats covariance = (along.x + along.y) * (across.x + across.y) * broadcast(0.25F);

    SegmentBlur blur = no_blur();
    blur.across = mean_magnitude(across);
    blur.shear = covariance / (blur.across * blur.across + width * width);
    blur.along =
        hn::Sqrt(hn::Max(mean_magnitude(along) * mean_magnitude(along) - blur.shear * covariance, broadcast(0)));
    const Floats full_length = hn::Max(broadcast(2) * segment.half_length, width);
    blur.contrast = full_length / hn::Max(blur.along, full_length);
    segment.first_radius = mix(mean_radius, segment.first_radius, blur.contrast);
    segment.second_radius = mix(mean_radius, segment.second_radius, blur.contrast);
    // Both ends get the mean blur. This keeps the end that moves less from reaching past its own streak.
    segment.slide((hn::Abs(along.y) - hn::Abs(along.x)) * broadcast(0.25F));
    return blur;
}

/// Opaque segments that faded into each other would be translucent at their joints. This lengthens one by its blur at
/// each joint, but not past the ends of its trail. The fractions are those of its ends, from the trail's tail.
HWY_INLINE void overlap_blurred_joints(ScreenSegment& segment, const SegmentBlur& blur, Floats solidity,
                                       Floats first_fraction, Floats second_fraction) {
    const Floats trail_length =
        broadcast(2) * segment.half_length / hn::Max(first_fraction - second_fraction, broadcast(1e-3F));
    // A trail that is shorter than its blur is translucent everywhere.
    const Floats cover = trail_length / hn::Max(hn::Max(blur.along, trail_length), broadcast(1e-6F));
    const Floats weight = solidity * cover * cover * cover * cover;
    const Floats half_blur = blur.along * broadcast(0.5F);
    const Floats headward = weight * hn::Min(half_blur, (broadcast(1) - first_fraction) * trail_length);
    const Floats tailward = weight * hn::Min(half_blur, second_fraction * trail_length);
    segment.half_length = segment.half_length + (headward + tailward) * broadcast(0.5F);
    segment.slide((tailward - headward) * broadcast(0.5F));
}

/// The width with which a segment is drawn, in pixels.
struct DrawnWidth {
    Floats radius;  ///< At the wider end.
    Floats taper;   ///< The second radius minus the first, over `radius`.
    Floats edge;    ///< The width of the antialiased or blurred edge.
};

/// A segment that is thinner all along than the minimum, or than its blur, is drawn that wide, with fainter ends. Any
/// other keeps its true taper and its alpha, and the rasterizer widens and fades only its thin part.
HWY_INLINE DrawnWidth widen_thin(const ScreenSegment& segment, const SegmentBlur& blur, SegmentEnd& first,
                                 SegmentEnd& second) {
    const Floats true_radius = hn::Max(segment.first_radius, segment.second_radius);
    const Floats radius = hn::Max(hn::Max(true_radius, blur.across * broadcast(0.5F)), broadcast(min_half_width));
    const Floats inverse_radius = broadcast(1) / radius;
    const Mask is_thin = true_radius < radius;
    first.alpha = hn::IfThenElse(is_thin, first.alpha * segment.first_radius * inverse_radius, first.alpha);
    second.alpha = hn::IfThenElse(is_thin, second.alpha * segment.second_radius * inverse_radius, second.alpha);
    const Floats edge =
        hn::IfThenElse(is_thin, hn::Min(segment.first_radius + segment.second_radius, blur.across), blur.across);
    return {radius, hn::IfThenZeroElse(is_thin, (segment.second_radius - segment.first_radius) * inverse_radius),
            hn::Max(edge, broadcast(1))};
}

/// The fractions of the way to the other end at which each end is clipped: at the near plane, or where the ribbon is
/// nearer than its own width and would cover half the image. The second is of what the first leaves.
struct NearClip {
    Floats first, second;
    Mask visible;
};

HWY_INLINE NearClip clip_near(const ViewTransform& view, SegmentEnd& first, SegmentEnd& second) {
    const Floats clip_depth = view.perspective ? hn::Max(broadcast(view.near_depth), hn::Max(first.width, second.width))
                                               : broadcast(view.near_depth);
    const Mask visible = hn::Max(first.position.z, second.position.z) > clip_depth;
    const auto clip = [&](SegmentEnd& end, const SegmentEnd& other) HWY_ATTR {
        const Floats fraction = hn::IfThenElseZero(hn::And(visible, end.position.z < clip_depth),
                                                   (clip_depth - end.position.z) / (other.position.z - end.position.z));
        end = end.lerp_to(other, fraction);
        return fraction;
    };
    const Floats first_fraction = clip(first, second);
    return {first_fraction, clip(second, first), visible};
}

/// Projects the clipped ends. With motion blur each is put in the middle of its streak, and `blur` is set.
template <bool is_blurred>
HWY_INLINE ScreenSegment project_ends(const ViewTransform& view, const ShutterTransform& shutter,
                                      const RibbonSegments& segments, size_t row, const SegmentEnd& first,
                                      const SegmentEnd& second, const NearClip& clip, SegmentBlur& blur) {
    const Floats first_scale = view.pixels_per_metre(first.position.z);
    const Floats second_scale = view.pixels_per_metre(second.position.z);
    const Floats2 start{first.position.x * first_scale, first.position.y * first_scale};
    const Floats2 end{second.position.x * second_scale, second.position.y * second_scale};
    if constexpr (is_blurred) {
        const ViewPath from = shutter.path_of(segments.batch, segments.from.position, segments.from.motion, row);
        const ViewPath to = shutter.path_of(segments.batch, segments.to.position, segments.to.motion, row);
        const Streak a = shutter.streak_of(first.position, first_scale, from.lerp_to(to, clip.first));
        const Streak b = shutter.streak_of(second.position, second_scale, to.lerp_to(from, clip.second));
        ScreenSegment segment =
            segment_between({start.x + a.center.x, start.y + a.center.y}, {end.x + b.center.x, end.y + b.center.y},
                            first.width * first_scale, second.width * second_scale);
        blur = blur_segment(segment, a.span, b.span);
        return segment;
    } else {
        return segment_between(start, end, first.width * first_scale, second.width * second_scale);
    }
}

template <bool is_blurred>
HWY_INLINE void project_segment_rows(const ViewConstants& constants, const UnshadowedLight& unshadowed,
                                     const RibbonSegments& segments, const SplatOutput& rows) {
    const ViewTransform view(constants.view);
    const ShutterTransform shutter(constants);
    const ParticleMaterial& material = segments.material;
    for (size_t row = 0; row < segments.batch.count(); row += lanes) {
        const auto end_at = [&](const RibbonVertices& vertices) HWY_ATTR {
            return SegmentEnd{view.point_to_view(load(vertices.position, row)), load(vertices.width, row),
                              load(vertices.color, row), load(vertices.alpha, row)};
        };
        SegmentEnd first = end_at(segments.from);
        SegmentEnd second = end_at(segments.to);
        const CrossShading cross_shading =
            material.lit ? shade_segment(view, unshadowed, segments, row, first, second) : CrossShading{};

        const Mask has_length = max_abs_component(first.position - second.position) > broadcast(0);
        const NearClip clip = clip_near(view, first, second);
        const Mask visible = segments.joined ? hn::And(clip.visible, has_length) : clip.visible;
        SegmentBlur blur = no_blur();
        ScreenSegment segment = project_ends<is_blurred>(view, shutter, segments, row, first, second, clip, blur);
        const DrawnWidth width = widen_thin(segment, blur, first, second);

        // Opaque segments overlap, which closes the gaps at their joints. Translucent ones cross-fade.
        Floats end_softness = broadcast(2 * min_half_width);
        if (segments.joined) {
            const Floats opacity =
                material.blend == BlendMode::alpha ? hn::Max(first.alpha, second.alpha) : broadcast(0);
            const Floats solidity = opacity * opacity * opacity * opacity;
            if constexpr (is_blurred) {
                overlap_blurred_joints(segment, blur, solidity, load(segments.from.fraction, row),
                                       load(segments.to.fraction, row));
            }
            const Floats radius =
                hn::Max(hn::Max(segment.first_radius, segment.second_radius), broadcast(min_half_width));
            segment.half_length =
                segment.half_length + solidity * (broadcast(min_half_width) + broadcast(0.3F) * radius);
            end_softness = mix(hn::Max(end_softness, radius), end_softness, solidity);
        } else {
            segment.half_length = hn::Max(segment.half_length, hn::Max(segment.first_radius, segment.second_radius));
        }
        end_softness = hn::Max(end_softness, hn::Min(blur.along, broadcast(2) * segment.half_length));
        const Floats drawn_length = hn::Max(segment.half_length, broadcast(0.5F) * hn::Max(end_softness, blur.along));

        const Floats length_ratio = segment.half_length / drawn_length;
        const PremultipliedColor from =
            apply_fade_and_haze(constants, material.blend, first.position, first.color, first.alpha * length_ratio);
        const PremultipliedColor to =
            apply_fade_and_haze(constants, material.blend, second.position, second.color, second.alpha * length_ratio);
        const PremultipliedColor mean{(from.rgb + to.rgb) * broadcast(0.5F), (from.alpha + to.alpha) * broadcast(0.5F)};
        const Uints lengthwise = broadcast_uint(static_cast<uint32_t>(Footprint::ribbon)) |
                                 pack_snorm8<1>(width.taper) |
                                 pack_snorm8<2>(blur.contrast * contrast(from.alpha, to.alpha)) |
                                 pack_snorm8<3>(blur.contrast * contrast(luminance_of(from.rgb), luminance_of(to.rgb)));
        const Uints crosswise = pack_snorm8<0>(cross_shading.slope.x) | pack_snorm8<1>(cross_shading.slope.y) |
                                pack_snorm8<2>(cross_shading.slope.z) | pack_snorm8<3>(cross_shading.curve);

        const Floats2 center = snap_center(segment.center, constants.view.size);
        const Floats2 tangent = segment.tangent;
        const Floats2 normal = segment.normal();
        const Floats depth = (first.position.z + second.position.z) * broadcast(0.5F);
        const size_t count = std::min(lanes, segments.batch.count() - row);
        store_splats(
            {center.x, center.y, depth, depth_fade_rate_of(material), normal.x / width.radius, normal.y / width.radius,
             (tangent.x - blur.shear * normal.x) / drawn_length, (tangent.y - blur.shear * normal.y) / drawn_length,
             mean.rgb.x, mean.rgb.y, mean.rgb.z, mean.alpha, width.radius / width.edge, drawn_length / end_softness,
             hn::BitCast(float_tag, lengthwise), hn::BitCast(float_tag, crosswise)},
            count, rows.at_particle(row));
        const Floats2 padded_half_size{drawn_length + broadcast(0.5F) * end_softness,
                                       width.radius + broadcast(0.5F) * width.edge};
        const Floats2 half_extent{
            dot({hn::Abs(tangent.x), hn::Abs(normal.x + blur.shear * tangent.x)}, padded_half_size),
            dot({hn::Abs(tangent.y), hn::Abs(normal.y + blur.shear * tangent.y)}, padded_half_size)};
        store_boxes(center, half_extent, constants.view.size, hn::And(visible, mean.is_visible()), count,
                    rows.at_particle(row));
        store_sort_keys(depth, count, rows.at_particle(row));
    }
}

void project_segments_simd(const ViewConstants& constants, const UnshadowedLight& unshadowed,
                           const RibbonSegments& segments, const SplatOutput& rows) {
    if (constants.half_shutter > 0) return project_segment_rows<true>(constants, unshadowed, segments, rows);
    project_segment_rows<false>(constants, unshadowed, segments, rows);
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(project_segments_simd);

void project_segments(const ViewConstants& constants, const UnshadowedLight& unshadowed, const RibbonSegments& segments,
                      const SplatOutput& rows) {
    HWY_DYNAMIC_DISPATCH(project_segments_simd)(constants, unshadowed, segments, rows);
    defocus_splats(constants.view, nullptr, segments.batch.count(), rows);
}

}  // namespace plume
#endif
