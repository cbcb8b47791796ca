#pragma once

#include "geometry/model/model.h"
#include "media/import/gltf/document.h"

namespace plume::gltf {

/// All of a document: nodes, meshes, skins, cameras, lights, animations and materials. Textures are read from `folder`.
Model read_model(const Document& document, const std::filesystem::path& folder, ImportReport& report);

}  // namespace plume::gltf
