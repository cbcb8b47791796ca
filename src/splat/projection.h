#pragma once

#include "splat/appearance.h"
#include "splat/atlas.h"
#include "splat/lens.h"
#include "splat/tumble.h"

namespace plume {

/// A block of sprites, shaded and ready to project.
struct Sprites {
    const Batch& batch;
    const Columns& places;
    const Sprite& style;
    const Texture& texture;
    const Appearance::Traits& traits;
    const Column& angle;
    const Column* stretch;  ///< Null unless they are aligned with their velocity.
    const Cards* cards;     ///< Null if they face the camera.
    bool sized_in_pixels;
};

/// Writes each sprite's splat, pixel box and sort key, with motion blur and culling.
void project(const Lens& lens, const Sprites& sprites, const SplatRows& rows);

}  // namespace plume
