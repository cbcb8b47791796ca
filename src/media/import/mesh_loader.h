#pragma once

#include <filesystem>

#include "geometry/triangle_mesh.h"

namespace plume {

inline constexpr size_t max_mesh_triangles = 1'000'000;

/// Loads the faces of an OBJ, STL, PLY, glTF or GLB file, chosen by the extension. Points, lines and degenerate faces
/// are dropped. Throws InputError with the path and the cause.
TriangleMesh load_mesh(const std::filesystem::path& path);

}  // namespace plume
