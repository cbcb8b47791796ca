#pragma once

/// Bounds-checked reading of a glTF's typed arrays.

#include <cstdint>
#include <span>
#include <vector>

#include "media/import/gltf/document.h"

namespace plume::gltf {

std::span<const unsigned char> buffer_range(const Document& document, int buffer, size_t offset, size_t length);
std::span<const unsigned char> view_bytes(const Document& document, int view);

/// Every component of every element, in order, with sparse values substituted and normalized integers scaled. The
/// accessor must be of `type`: TINYGLTF_TYPE_SCALAR, a vector or MAT4.
std::vector<double> read_accessor(const Document& document, int index, int type);

/// The same for unsigned integers, such as vertex indices and joints.
std::vector<uint32_t> read_indices(const Document& document, int index, int type);

}  // namespace plume::gltf
