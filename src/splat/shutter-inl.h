/// SIMD code for motion blur: the streak that a point draws on the screen while the shutter is open.

#include "sim/particles/block.h"
#include "splat/projection-inl.h"

#if defined(PLUME_SPLAT_SHUTTER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PLUME_SPLAT_SHUTTER_INL
#undef PLUME_SPLAT_SHUTTER_INL
#else
#define PLUME_SPLAT_SHUTTER_INL
#endif

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// A point's view-space offsets as the shutter opens and closes, by its own motion and the camera's.
struct ViewPath {
    Floats3 to_open, to_close;

    HWY_INLINE ViewPath lerp_to(const ViewPath& other, Floats fraction) const {
        return {to_open + (other.to_open - to_open) * fraction, to_close + (other.to_close - to_close) * fraction};
    }
};

/// In pixels.
struct Streak {
    Floats2 center;  ///< From the point's present position.
    Floats2 span;    ///< From one end to the other.
};

class ShutterTransform {
public:
    explicit ShutterTransform(const ViewConstants& constants)
        : now_(constants.view),
          open_(constants.shutter_views ? constants.shutter_views->open : constants.view),
          close_(constants.shutter_views ? constants.shutter_views->close : constants.view),
          camera_moves_(constants.shutter_views.has_value()),
          inverse_half_shutter_(static_cast<float>(1 / std::max(constants.half_shutter, 1e-20))) {}

    HWY_INLINE ViewPath path_of(const ParticleBatch& batch, const Column3& positions, const ShutterMotion& motion,
                                size_t row) const {
        const Floats3 to_open = load(motion.to_open, row);
        const Floats3 to_close = load(motion.to_close, row);
        const ViewPath path{now_.direction_to_view(to_open), now_.direction_to_view(to_close)};
        if (!camera_moves_) return path;
        const Floats3 position = load(positions, row);
        const Floats age = load(batch.age, row);
        return {path.to_open + camera_shift(open_, position + to_open, age),
                path.to_close + camera_shift(close_, position + to_close, load(batch.block.life, row) - age)};
    }

    /// `position` is in view space, and `scale` is its pixels per metre.
    HWY_INLINE Streak streak_of(const Floats3& position, Floats scale, const ViewPath& path) const {
        const Floats2 open = screen_offset(position, scale, path.to_open);
        const Floats2 close = screen_offset(position, scale, path.to_close);
        return {{(open.x + close.x) * broadcast(0.5F), (open.y + close.y) * broadcast(0.5F)},
                {close.x - open.x, close.y - open.y}};
    }

private:
    /// How far the camera's move and zoom towards `other` shift a point that exists for `seconds` of it.
    HWY_INLINE Floats3 camera_shift(const ViewTransform& other, const Floats3& point, Floats seconds) const {
        const Floats zoom = broadcast(other.focal_length / now_.focal_length);
        const Floats3 seen = other.point_to_view(point) * Floats3{zoom, zoom, broadcast(1)};
        return (seen - now_.point_to_view(point)) * clamp(seconds * broadcast(inverse_half_shutter_), 0, 1);
    }

    HWY_INLINE Floats2 screen_offset(const Floats3& position, Floats scale, Floats3 offset) const {
        if (now_.perspective) {
            // A path towards the eye is cut at a quarter of the depth, well before its projection diverges.
            const Floats max_approach = hn::Max(position.z * broadcast(0.75F), broadcast(1e-20F));
            const Mask too_near = hn::Neg(offset.z) > max_approach;
            if (!hn::AllFalse(float_tag, too_near))
                offset = offset * hn::IfThenElse(too_near, max_approach / hn::Neg(offset.z), broadcast(1));
        }
        const Floats end_scale = now_.pixels_per_metre(position.z + offset.z);
        const Floats2 pixels{offset.x * end_scale + position.x * (end_scale - scale),
                             offset.y * end_scale + position.y * (end_scale - scale)};
        const Floats extent = hn::Max(hn::Abs(pixels.x), hn::Abs(pixels.y));
        const Mask too_long = extent > broadcast(max_streak_pixels);
        if (hn::AllFalse(float_tag, too_long)) return pixels;
        const Floats shortening = hn::IfThenElse(too_long, broadcast(max_streak_pixels) / extent, broadcast(1));
        return {pixels.x * shortening, pixels.y * shortening};
    }

    ViewTransform now_, open_, close_;
    bool camera_moves_;
    float inverse_half_shutter_;
};

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
