#pragma once

#include "splat/appearance.h"
#include "splat/atlas/texture_atlas.h"
#include "splat/sprite/cards.h"
#include "splat/view_constants.h"

namespace plume {

/// A block of sprites, shaded and ready to project.
struct SpriteBatch {
    const ParticleBatch& batch;
    const Column3& positions;
    const Sprite& style;
    const SpriteTexture& texture;
    const Appearance::Attributes& attributes;
    const Column& angle;
    const Column* stretch;        ///< Null unless they are aligned with their velocity.
    const CardAxes* cards;        ///< Null if they face the camera.
    const ShutterMotion* motion;  ///< Null without motion blur.
    bool sized_in_pixels;
};

/// Writes each sprite's splat, pixel box and sort key, with motion blur and culling.
void project_sprites(const ViewConstants& constants, const SpriteBatch& sprites, const SplatOutput& rows);

}  // namespace plume
