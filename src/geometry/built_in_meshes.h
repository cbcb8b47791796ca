#pragma once

#include <optional>
#include <string_view>

#include "geometry/triangle_mesh.h"

namespace plume {

/// The meshes that a scene can name in place of a file, so that a bundled scene needs none. Empty for any other name.
/// "builtin:knot" is a closed trefoil knot, upright in the XY plane round the origin, and about 1 m across.
/// "builtin:cube", "builtin:chunk", "builtin:coin" and "builtin:leaf" are about as large, and are made to be particles.
std::optional<TriangleMesh> built_in_mesh(std::string_view name);

inline constexpr std::string_view built_in_mesh_prefix = "builtin:";

}  // namespace plume
