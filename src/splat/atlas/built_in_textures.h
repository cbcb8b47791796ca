#pragma once

#include <vector>

#include "core/image/image.h"
#include "stage/look.h"

namespace plume {

/// Generates the white, procedural variants of `puff`, `flame`, `flake` or `leaf`. The other built-in textures are
/// analytic and have no images.
std::vector<LinearImage> generate_variants(BuiltInTexture texture);

}  // namespace plume
