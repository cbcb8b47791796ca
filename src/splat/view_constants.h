#pragma once

#include "core/simd/column.h"
#include "splat/splat.h"
#include "stage/look.h"
#include "stage/view.h"

namespace plume {

/// In pixels: how far motion blur reaches from a point, and the least circle of confusion that antialiasing does not
/// hide.
inline constexpr float max_streak_pixels = 5000;
inline constexpr float min_defocus_radius = 0.25F;
/// In radii. Stretched along a longer streak, `soft` would reach past its ends, and bunch its light in the middle.
inline constexpr float max_stretched_streak = 2.4F;

/// Of a ribbon, in pixels. Any thinner, a slanted line would alias into beads.
inline constexpr float min_half_width = 0.6F;

/// A moving camera's views as the shutter opens and closes, or at a cut if one comes between.
struct ShutterViews {
    View open;
    View close;
};

/// How far each point of a block is from its present position, in world space, as the shutter opens and closes.
struct ShutterMotion {
    Column3 to_open;
    Column3 to_close;
};

/// Per-frame constants for projecting particles to splats.
struct ViewConstants {
    View view;
    std::optional<ShutterViews> shutter_views;  ///< Empty if the camera is static, or there is no motion blur.
    double half_shutter =
        0;  ///< The shutter opens this many seconds before the frame's time, and closes as many after.
    double near_fade = 0;
    double haze_distance = infinity;
    Vec3 haze_color{0.0};
    double exposure_scale = 1;
};

/// Where a block's splats are written: a splat, a box and a sort key for each particle, `stride` rows apart. A lower
/// key is nearer.
struct SplatOutput {
    Splat* splats;
    PixelBox* boxes;
    uint32_t* keys;
    size_t stride = 1;

    SplatOutput offset_rows(size_t rows) const { return {splats + rows, boxes + rows, keys + rows, stride}; }
    SplatOutput at_particle(size_t particle) const { return offset_rows(particle * stride); }
};

}  // namespace plume
