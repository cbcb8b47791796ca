#pragma once

/// The URIs with which a glTF names its buffers and images.

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

namespace plume::gltf {

bool is_data_uri(std::string_view uri);
/// Throws InputError unless it is in base64.
std::vector<unsigned char> decode_data_uri(std::string_view uri);

/// The file that a relative, absolute or `file:` URI names, whether or not it exists. Empty for any other scheme.
std::optional<std::filesystem::path> resolve_file_uri(std::string_view uri, const std::filesystem::path& folder);

}  // namespace plume::gltf
