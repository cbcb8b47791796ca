#pragma once

/// The glTF 2.0 reader. Start here: `parse_document` gives a model whose buffers are loaded and decompressed. Then
/// accessor.h reads its arrays, node_tree.h has its hierarchy and transforms, and surface.h poses its meshes.
/// model_reader.h keeps all of it, with the animations and materials. Both
/// first ask size_limits.h. Every function throws InputError with only the cause.

#include <fmt/core.h>
#include <tiny_gltf.h>

#include <filesystem>
#include <string_view>
#include <vector>

#include "core/errors.h"
#include "media/import/import_report.h"

namespace plume::gltf {

/// tinygltf does not check indices, so follow them with `item_at`. Images have only their `uri` or `bufferView`.
using Document = tinygltf::Model;

/// `bytes` are JSON or a GLB, and relative URIs start at `folder`.
Document parse_document(std::string_view bytes, const std::filesystem::path& folder, ImportReport& report);

template <class Item>
const Item& item_at(const std::vector<Item>& items, int index, std::string_view noun) {
    if (index >= 0 && index < std::ssize(items)) return items[index];
    throw InputError(fmt::format("it names {} {}, which is not there", noun, index));
}

/// Null if the object has no such extension.
inline const tinygltf::Value* find_extension(const tinygltf::ExtensionMap& extensions, const std::string& name) {
    const auto found = extensions.find(name);
    return found != extensions.end() ? &found->second : nullptr;
}

/// A null value if `object` lacks the member, or is no object.
inline const tinygltf::Value& member_of(const tinygltf::Value& object, const std::string& name) {
    static const tinygltf::Value null;
    return object.Has(name) ? object.Get(name) : null;
}

/// -1 if it is absent or no integer.
inline int integer_member(const tinygltf::Value& object, const std::string& name) {
    const tinygltf::Value& value = member_of(object, name);
    return value.IsInt() ? value.GetNumberAsInt() : -1;
}

}  // namespace plume::gltf
