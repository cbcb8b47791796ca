#pragma once

#include "sim/particles/block.h"
#include "splat/light/unshadowed_light.h"
#include "splat/splat.h"
#include "stage/view.h"

namespace plume {

/// A card is a sprite that is oriented in 3D. These are the world-space unit vectors along its image's rows and
/// columns.
struct CardAxes {
    Column3 across;
    Column3 down;
};

/// Each card starts in a random orientation, rolled in its own plane by `angle` degrees, and rotates about a random
/// axis at `rate` degrees per second.
void orient_cards(const ParticleBatch& batch, const Column& angle, const Column& rate, CardAxes& cards);

/// The seconds for which each card has tumbled, which is its age unless it has lain on a surface.
void compute_turning_ages(const ParticleBatch& batch, Column& ages);

/// Applies each card's `CardPose` to the axes that `orient_cards` gave.
void lay_cards_on_surfaces(const Block& block, CardAxes& cards);

/// How flat each card lies on a surface, from 0 to 1.
void measure_flatness(const Block& block, Column& flatness);

/// A splat has one depth, so a card that lies on a surface would be half hidden by it. This gives such a card the depth
/// of its nearest corner.
void bias_lying_cards(const Block& block, const CardAxes& cards, const Column& size, const View& view, Splat* splats);

/// Replaces the incident `light` at each card with the light that a white card reflects or transmits to the eye.
void shade_cards(const CardAxes& cards, const Column3& positions, size_t count, const UnshadowedLight& unshadowed,
                 const View& view, Column3& light);

}  // namespace plume
