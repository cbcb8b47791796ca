#pragma once

#include "sim/batch.h"
#include "splat/light/open_light.h"
#include "splat/view.h"

namespace plume {

/// A card is a sprite that is oriented in 3D. These are the world-space unit vectors along its image's rows and columns.
struct Cards {
    Columns across;
    Columns down;
};

/// Each card starts in a random orientation, rolled in its own plane by `angle` degrees, and rotates about a random
/// axis at `rate` degrees per second.
void tumble(const Batch& batch, const Column& angle, const Column& rate, Cards& cards);

/// Replaces the incident `light` at each card with the light that a white card reflects or transmits to the eye.
void shade_cards(const Cards& cards, const Columns& places, size_t count, const OpenLight& open, const View& view,
                 Columns& light);

}  // namespace plume
