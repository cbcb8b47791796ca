#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "geometry/triangle_mesh.h"

namespace plume {

/// Parses a text or binary STL. Errors (InputError) and warnings have only the cause.
TriangleMesh parse_stl(std::string_view bytes, std::vector<std::string>& warnings);

}  // namespace plume
