#pragma once

#include <cstdint>
#include <glm/mat4x4.hpp>
#include <span>
#include <vector>

#include "core/math/vectors.h"
#include "geometry/model/primitive.h"
#include "media/import/gltf/document.h"

namespace plume::gltf {

/// Strips and fans become triangles. Points, lines and a primitive with no positions give an empty result. It reads
/// nothing that only drawing needs, and does not check the indices.
Primitive read_primitive(const Document& document, const tinygltf::Primitive& source);

/// Empty if the attribute is not among them.
std::vector<Vec3> read_vectors(const Document& document, const std::map<std::string, int>& attributes,
                               const std::string& name);

}  // namespace plume::gltf
