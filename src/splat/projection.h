#pragma once

#include "splat/appearance.h"
#include "splat/atlas.h"
#include "splat/view.h"

namespace plume {

/// What is the same for all of a frame's splats.
struct Lens {
    View view;
    /// The view one `shutter_seconds` later, if the camera moves.
    std::optional<View> later_view;
    double shutter_seconds = 0;
    double near_fade = 0;
    double haze_distance = infinity;
    Vec3 haze_color{0.0};
    double gain = 1;
};

/// A block of particles with their final looks.
struct Sprites {
    const Batch& batch;
    const Sprite& style;
    const Texture& texture;
    const Appearance::Traits& traits;
    const Column& angle;
    const Column* stretch;  ///< Null if they do not point along their velocity.
};

/// Writes one splat, box and sort key for each particle. A lower key is nearer.
void project(const Lens& lens, const Sprites& sprites, Splat* splats, PixelBox* boxes, uint32_t* keys);

}  // namespace plume
