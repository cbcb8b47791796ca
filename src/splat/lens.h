#pragma once

#include "splat/look.h"
#include "splat/splat.h"
#include "splat/view.h"

namespace plume {

/// Per-frame constants for projecting particles to splats.
struct Lens {
    View view;
    /// The view `shutter_seconds` later, for camera motion blur. Empty if the camera is static.
    std::optional<View> later_view;
    double shutter_seconds = 0;
    double near_fade = 0;
    double haze_distance = infinity;
    Vec3 haze_color{0.0};
    double gain = 1;
};

/// Where a block's splats are written: a splat, a box and a sort key for each particle, `stride` rows apart. A lower
/// key is nearer.
struct SplatRows {
    Splat* splats;
    PixelBox* boxes;
    uint32_t* keys;
    size_t stride = 1;

    SplatRows shifted(size_t rows) const { return {splats + rows, boxes + rows, keys + rows, stride}; }
    SplatRows from(size_t particle) const { return shifted(particle * stride); }
};

}  // namespace plume
