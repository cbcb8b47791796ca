#pragma once

#include <string_view>

#include "geometry/triangle_mesh.h"

namespace plume {

/// Parses the `v` and `f` statements of a Wavefront OBJ, and skips all others. Throws InputError with the line and the
/// cause; general OBJ libraries pass over malformed lines in silence.
TriangleMesh parse_obj(std::string_view text);

}  // namespace plume
