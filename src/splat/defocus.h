#pragma once

#include "splat/view_constants.h"

namespace plume {

struct SpriteTexture;

/// Depth of field: convolves each of `count` splats with its circle of confusion, and keeps its light. One that is
/// smaller than the circle becomes a disc; a larger one keeps its footprint, and gains the circle's variance.
/// `texture` is null for ribbons. Call it before the splats get their images.
void defocus_splats(const View& view, const SpriteTexture* texture, size_t count, const SplatOutput& rows);

}  // namespace plume
