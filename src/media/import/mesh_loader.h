#pragma once

#include <filesystem>

#include "geometry/triangle_mesh.h"
#include "media/import/import_report.h"

namespace plume {

/// Loads the faces of an OBJ, STL, PLY, glTF or GLB file, chosen by the extension. Points, lines and degenerate faces
/// are dropped. Throws InputError with the path and the cause.
TriangleMesh load_mesh(const std::filesystem::path& path, ImportReport* report = nullptr);

}  // namespace plume
