#pragma once

#include "core/fields/diagnostics.h"
#include "sim/emit/shapes/shape.h"

namespace plume {

/// Fills in the texels of a shape that is an image or a text. `path` is the shape's.
void link_picture(Shape& shape, const std::string& path, Diagnostics& diagnostics);

}  // namespace plume
