/// SIMD code that sprites and ribbons share: the view transform, fading and haze, and storing splats.

#include <cstring>

#include "core/simd/lanes-inl.h"
#include "splat/view_constants.h"

#if defined(PLUME_SPLAT_PROJECTION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PLUME_SPLAT_PROJECTION_INL
#undef PLUME_SPLAT_PROJECTION_INL
#else
#define PLUME_SPLAT_PROJECTION_INL
#endif

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

struct Floats2 {
    Floats x, y;
};

HWY_INLINE Floats dot(const Floats2& a, const Floats2& b) {
    return a.x * b.x + a.y * b.y;
}

HWY_INLINE Floats length(const Floats2& vector) {
    return hn::Sqrt(dot(vector, vector));
}

/// A `View` in single precision. View space has X right, Y down and Z forward.
struct ViewTransform {
    glm::vec3 position, right, down, forward;
    float focal_length, near_depth;
    bool perspective;

    explicit ViewTransform(const View& view)
        : position(view.eye),
          right(view.right),
          down(view.down),
          forward(view.forward),
          focal_length(static_cast<float>(view.focal_length)),
          near_depth(static_cast<float>(view.near_depth())),
          perspective(view.perspective) {}

    HWY_INLINE Floats3 direction_to_view(const Floats3& vector) const {
        return {dot(vector, broadcast3(right)), dot(vector, broadcast3(down)), dot(vector, broadcast3(forward))};
    }
    HWY_INLINE Floats3 point_to_view(const Floats3& point) const {
        return direction_to_view(point - broadcast3(position));
    }
    /// The direction from the eye to a world-space point, not normalized.
    HWY_INLINE Floats3 view_direction(const Floats3& point) const {
        return perspective ? point - broadcast3(position) : broadcast3(forward);
    }

    HWY_INLINE Floats pixels_per_metre(Floats depth) const {
        return perspective ? broadcast(focal_length) / hn::Max(depth, broadcast(near_depth)) : broadcast(focal_length);
    }
};

/// A zero vector stays zero instead of becoming NaN.
HWY_INLINE Floats3 safe_normalize(const Floats3& vector) {
    return vector * (broadcast(1) / hn::Sqrt(dot(vector, vector) + broadcast(1e-30F)));
}

/// Converts an offset from the frame's centre to pixel coordinates, rounded to a multiple of 1/256.
HWY_INLINE Floats2 snap_center(const Floats2& from_center, Size frame) {
    const auto snap = [](Floats offset, int extent) HWY_ATTR {
        return hn::Round((offset + broadcast(0.5F * static_cast<float>(extent))) * broadcast(256)) *
               broadcast(1.F / 256);
    };
    return {snap(from_center.x, frame.width), snap(from_center.y, frame.height)};
}

HWY_INLINE Floats depth_fade_rate_of(const ParticleMaterial& material) {
    return broadcast(static_cast<float>(1 / std::max(material.depth_fade, 1e-9)));
}

/// With the exposure applied.
struct PremultipliedColor {
    Floats3 rgb;
    Floats alpha;

    HWY_INLINE Mask is_visible() const {
        return hn::Max(hn::Max(rgb.x, rgb.y), hn::Max(rgb.z, alpha)) > broadcast(1e-12F);
    }
};

/// Premultiplies `color`, and applies the near fade, haze and exposure. Additive blending gets an alpha of 0.
HWY_INLINE PremultipliedColor apply_fade_and_haze(const ViewConstants& constants, BlendMode blend,
                                                  const Floats3& view_position, const Floats3& color, Floats coverage) {
    if (constants.near_fade > 0)
        coverage = coverage * clamp(view_position.z * broadcast(static_cast<float>(1 / constants.near_fade)), 0, 1);
    const Floats alpha = blend == BlendMode::alpha ? coverage : broadcast(0);
    Floats3 rgb = color * coverage;
    if (constants.haze_distance < infinity) {
        const Floats distance =
            constants.view.perspective
                ? hn::Sqrt(dot(view_position, view_position))
                : hn::Max(view_position.z - broadcast(static_cast<float>(constants.view.camera_depth)), broadcast(0));
        const Floats transmittance =
            exp(hn::Max(distance * broadcast(static_cast<float>(-1 / constants.haze_distance)), broadcast(-20)));
        rgb = rgb * transmittance + broadcast3(constants.haze_color) * (alpha * (broadcast(1) - transmittance));
    }
    return {rgb * broadcast(static_cast<float>(constants.exposure_scale)), alpha};
}

/// Transposes sixteen vectors, one for each word of a `Splat`, into the splats of `count` lanes.
///
/// With `streams` they bypass the cache, and `hwy::FlushStream` must follow. The last frame's lines are in the caches
/// of whichever cores drew them, and taking those back from another die is slower than writing to memory.
HWY_INLINE void store_splats(const Floats (&fields)[16], size_t count, const SplatOutput& rows, bool streams = false) {
    HWY_ALIGN float quarters[4][4 * lanes];
    for (size_t quarter = 0; quarter < 4; ++quarter) {
        const Floats* four = fields + 4 * quarter;
        hn::StoreInterleaved4(four[0], four[1], four[2], four[3], float_tag, quarters[quarter]);
    }
    for (size_t lane = 0; lane < count; ++lane) {
        constexpr hn::CappedTag<float, 4> tag;
        auto* const words = reinterpret_cast<float*>(rows.splats + lane * rows.stride);
#pragma GCC unroll 4
        for (size_t word = 0; word < 16; word += hn::Lanes(tag)) {
            const auto values = hn::Load(tag, quarters[word / 4] + 4 * lane + word % 4);
            streams ? hn::Stream(values, tag, words + word) : hn::Store(values, tag, words + word);
        }
    }
}

/// Stores each splat's pixel box, clipped to the frame. A culled splat gets an empty one.
HWY_INLINE void store_boxes(const Floats2& center, const Floats2& half_extent, Size frame, Mask visible, size_t count,
                            const SplatOutput& rows) {
    // The pixels whose centres lie within `half_extent` of the splat's.
    const auto edge = [](Floats at, int limit)
                          HWY_ATTR { return clamp(at + broadcast(0.5F), 0, static_cast<float>(limit)); };
    const Floats left = hn::Floor(edge(center.x - half_extent.x, frame.width));
    const Floats top = hn::Floor(edge(center.y - half_extent.y, frame.height));
    const Floats right = hn::Floor(edge(center.x + half_extent.x, frame.width));
    const Floats bottom = hn::Floor(edge(center.y + half_extent.y, frame.height));
    visible = hn::And(visible, hn::And(left < right, top < bottom));
    const auto corner = [visible](Floats x, Floats y) HWY_ATTR {
        return hn::ConvertTo(int_tag, hn::IfThenElseZero(visible, x)) |
               hn::ShiftLeft<16>(hn::ConvertTo(int_tag, hn::IfThenElseZero(visible, y)));
    };
    HWY_ALIGN int32_t corners[2 * lanes];
    hn::StoreInterleaved2(corner(left, top), corner(right, bottom), int_tag, corners);
    for (size_t lane = 0; lane < count; ++lane) {
        std::memcpy(rows.boxes + lane * rows.stride, corners + 2 * lane, sizeof(PixelBox));
    }
}

/// The key is the depth's bit pattern, since positive floats sort like their bits.
HWY_INLINE void store_sort_keys(Floats depth, size_t count, const SplatOutput& rows) {
    HWY_ALIGN uint32_t keys[lanes];
    hn::Store(hn::BitCast(uint_tag, depth), uint_tag, keys);
    for (size_t lane = 0; lane < count; ++lane) rows.keys[lane * rows.stride] = keys[lane];
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
