#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "geometry/triangle_mesh.h"

namespace plume {

/// Parses the faces and triangle strips of a text or binary PLY. Errors (InputError) and warnings have only the cause.
TriangleMesh parse_ply(std::string_view bytes, std::vector<std::string>& warnings);

}  // namespace plume
