#pragma once

#include <filesystem>

#include "geometry/model/model.h"
#include "media/import/import_report.h"

namespace plume {

bool is_gltf_path(const std::filesystem::path& path);

/// Whether the name is a glTF's, or that of another format of 3D scenes, for which `load_model` has advice.
bool is_model_path(const std::filesystem::path& path);

/// Loads a .gltf or a .glb. Throws InputError with the path and the cause.
Model load_model(const std::filesystem::path& path, ImportReport& report);

/// How to get a glTF in place of this file. Empty unless it is FBX, Alembic, USD, COLLADA or Blender's own.
std::string export_advice(const std::filesystem::path& path);

}  // namespace plume
