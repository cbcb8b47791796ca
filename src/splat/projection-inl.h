/// SIMD code that sprites and ribbons share: the view transform, fading and haze, and storing splats.

#include <cstring>

#include "sim/lanes-inl.h"
#include "splat/lens.h"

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
struct Eye {
    glm::vec3 position, right, down, forward;
    float focal_length, near_depth;
    bool perspective;

    explicit Eye(const View& view)
        : position(view.eye),
          right(view.right),
          down(view.down),
          forward(view.forward),
          focal_length(static_cast<float>(view.focal_length)),
          near_depth(static_cast<float>(view.near_depth())),
          perspective(view.perspective) {}

    HWY_INLINE Floats3 turn(const Floats3& vector) const {
        return {dot(vector, all3(right)), dot(vector, all3(down)), dot(vector, all3(forward))};
    }
    HWY_INLINE Floats3 see(const Floats3& point) const { return turn(point - all3(position)); }
    /// The direction from the eye to a world-space point, not normalized.
    HWY_INLINE Floats3 sight(const Floats3& point) const {
        return perspective ? point - all3(position) : all3(forward);
    }

    HWY_INLINE Floats pixels_per_metre(Floats depth) const {
        return perspective ? all(focal_length) / hn::Max(depth, all(near_depth)) : all(focal_length);
    }
};

/// A zero vector stays zero instead of becoming NaN.
HWY_INLINE Floats3 unit(const Floats3& vector) {
    return vector * (all(1) / hn::Sqrt(dot(vector, vector) + all(1e-30F)));
}

/// Converts an offset from the frame's centre to pixel coordinates, rounded to a multiple of 1/256.
HWY_INLINE Floats2 center_at(const Floats2& from_middle, Size frame) {
    const auto snap = [](Floats offset, int extent) HWY_ATTR {
        return hn::Round((offset + all(0.5F * static_cast<float>(extent))) * all(256)) * all(1.F / 256);
    };
    return {snap(from_middle.x, frame.width), snap(from_middle.y, frame.height)};
}

HWY_INLINE Floats fade_rate_of(const Paint& paint) {
    return all(static_cast<float>(1 / std::max(paint.depth_fade, 1e-9)));
}

/// With the exposure applied.
struct Pigment {
    Floats3 light;
    Floats alpha;

    HWY_INLINE Mask shows() const { return hn::Max(hn::Max(light.x, light.y), hn::Max(light.z, alpha)) > all(1e-12F); }
};

/// Premultiplies `color`, and applies the near fade, haze and exposure. Additive blending gets an alpha of 0.
HWY_INLINE Pigment pigment_of(const Lens& lens, Blend blend, const Floats3& at, const Floats3& color, Floats cover) {
    if (lens.near_fade > 0) cover = cover * clamp(at.z * all(static_cast<float>(1 / lens.near_fade)), 0, 1);
    const Floats alpha = blend == Blend::alpha ? cover : all(0);
    Floats3 light = color * cover;
    if (lens.haze_distance < infinity) {
        const Floats distance = lens.view.perspective ? hn::Sqrt(dot(at, at)) : at.z;
        const Floats clear = exp(hn::Max(distance * all(static_cast<float>(-1 / lens.haze_distance)), all(-20)));
        light = light * clear + all3(lens.haze_color) * (alpha * (all(1) - clear));
    }
    return {light * all(static_cast<float>(lens.gain)), alpha};
}

/// Transposes sixteen vectors, one for each word of a `Splat`, into the splats of `count` lanes.
HWY_INLINE void store_splats(const Floats (&fields)[16], size_t count, const SplatRows& rows) {
    HWY_ALIGN float quarters[4][4 * lanes];
    for (size_t quarter = 0; quarter < 4; ++quarter) {
        const Floats* four = fields + 4 * quarter;
        hn::StoreInterleaved4(four[0], four[1], four[2], four[3], float_tag, quarters[quarter]);
    }
    for (size_t lane = 0; lane < count; ++lane) {
        auto* bytes = reinterpret_cast<std::byte*>(rows.splats + lane * rows.stride);
        std::memcpy(bytes, quarters[0] + 4 * lane, 16);
        std::memcpy(bytes + 16, quarters[1] + 4 * lane, 16);
        std::memcpy(bytes + 32, quarters[2] + 4 * lane, 16);
        std::memcpy(bytes + 48, quarters[3] + 4 * lane, 16);
    }
}

/// Stores each splat's pixel box, clipped to the frame. A culled splat gets an empty one.
HWY_INLINE void store_boxes(const Floats2& center, const Floats2& reach, Size frame, Mask seen, size_t count,
                            const SplatRows& rows) {
    // The pixels whose centres lie within `half_extent` of the splat's.
    const auto edge = [](Floats at, int limit) HWY_ATTR { return clamp(at + all(0.5F), 0, static_cast<float>(limit)); };
    const Floats left = hn::Floor(edge(center.x - reach.x, frame.width));
    const Floats top = hn::Floor(edge(center.y - reach.y, frame.height));
    const Floats right = hn::Floor(edge(center.x + reach.x, frame.width));
    const Floats bottom = hn::Floor(edge(center.y + reach.y, frame.height));
    seen = hn::And(seen, hn::And(left < right, top < bottom));
    const auto corner = [seen](Floats x, Floats y) HWY_ATTR {
        return hn::ConvertTo(int_tag, hn::IfThenElseZero(seen, x)) |
               hn::ShiftLeft<16>(hn::ConvertTo(int_tag, hn::IfThenElseZero(seen, y)));
    };
    HWY_ALIGN int32_t corners[2 * lanes];
    hn::StoreInterleaved2(corner(left, top), corner(right, bottom), int_tag, corners);
    for (size_t lane = 0; lane < count; ++lane) {
        std::memcpy(rows.boxes + lane * rows.stride, corners + 2 * lane, sizeof(PixelBox));
    }
}

/// The key is the depth's bit pattern, since positive floats sort like their bits.
HWY_INLINE void store_keys(Floats depth, size_t count, const SplatRows& rows) {
    HWY_ALIGN uint32_t keys[lanes];
    hn::Store(hn::BitCast(word_tag, depth), word_tag, keys);
    for (size_t lane = 0; lane < count; ++lane) rows.keys[lane * rows.stride] = keys[lane];
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
