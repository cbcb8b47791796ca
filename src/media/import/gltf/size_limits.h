#pragma once

/// A small glTF can name one accessor many times, or a large one that has no data. So what it expands to is counted
/// before any of it is read. Both functions throw InputError past the limit.

#include <span>

#include "media/import/gltf/document.h"

namespace plume::gltf {

/// For a model, all of which is held in memory.
void check_model_size(const Document& document);

/// For a mesh, whose `nodes` are posed and welded one at a time. With no nodes in the document, each mesh counts once.
void check_mesh_size(const Document& document, std::span<const int> nodes);

}  // namespace plume::gltf
