#pragma once

/// Each function decodes one compression extension into new buffers and points the document at them, so that the rest
/// of the reader sees only plain accessors.

#include "media/import/gltf/document.h"

namespace plume::gltf {

inline constexpr const char* meshopt_extension = "EXT_meshopt_compression";
inline constexpr const char* draco_extension = "KHR_draco_mesh_compression";

/// meshopt compresses buffer views.
void decompress_meshopt(Document& document);
/// Draco compresses a primitive's indices and attributes together.
void decompress_draco(Document& document);

}  // namespace plume::gltf
