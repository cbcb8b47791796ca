#pragma once

#include "geometry/model/model.h"
#include "media/import/gltf/document.h"

namespace plume::gltf {

/// One for each of the document's. A texture that cannot be read is left out, with a warning that lacks the file's
/// name.
std::vector<ModelMaterial> read_materials(const Document& document, const std::filesystem::path& folder,
                                          ImportReport& report);

/// Adds the normals, colours, texture coordinates and material of `source`.
void read_shading(const Document& document, const tinygltf::Primitive& source, Primitive& primitive);

}  // namespace plume::gltf
