#pragma once

#include "splat/splat.h"
#include "stage/look.h"
#include "stage/view.h"

namespace plume {

/// Per-frame constants for projecting particles to splats.
struct ViewConstants {
    View view;
    /// The view `shutter_seconds` later, for camera motion blur. Empty if the camera is static.
    std::optional<View> shutter_close_view;
    double shutter_seconds = 0;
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
