#pragma once

#include <vector>

#include "splat/splat.h"

namespace plume {

class VolumeFrame;

/// The side of a cell of the motion field, in pixels.
inline constexpr int motion_cell_size = 8;
/// Motion blur takes a tap for about every this many pixels of its length, up to a limit.
inline constexpr float blur_tap_spacing = 2;
inline constexpr int max_blur_taps = 24;
/// Depth of field takes this many more for each pixel of its radius, on a spiral that turns by the golden angle.
inline constexpr float defocus_taps_per_pixel = 4;
inline constexpr int max_defocus_taps = 48;
inline constexpr float golden_angle_cosine = -0.7373689F;
inline constexpr float golden_angle_sine = 0.6754903F;
/// Solids this many `depth_tolerance`s behind what is seen are taken to be behind all of it.
inline constexpr float blur_depth_reach = 8;

/// How far the volumes move across the image while the shutter is open, at a coarse resolution. The marched image is
/// blurred along it, and by the lens.
struct MotionField {
    glm::ivec2 cells{0};
    /// By rows: the motion in X and Y, in pixels, the mean depth of what is seen, and the radius of its circle of
    /// confusion. All 0 far from any volume.
    std::vector<glm::vec4> values;
    /// Blur does not cross between pixels where solids cut the volumes at depths this many metres apart.
    float depth_tolerance = 0;
    PixelBox blurred{};  ///< The pixels that have any motion. Empty if there is no blur.
    PixelBox read{};     ///< The pixels that their taps read.

    /// `frame` must have its volumes and slices.
    void measure(const VolumeFrame& frame);
};

}  // namespace plume
