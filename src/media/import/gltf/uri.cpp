#include "media/import/gltf/uri.h"

#include <algorithm>
#include <charconv>
#include <string>

#include "core/errors.h"
#include "core/strings.h"

extern "C" {
#include <libavutil/base64.h>
}

namespace plume::gltf {
namespace {

/// A % that starts no valid escape stays as it is.
std::string percent_decode(std::string_view text) {
    std::string decoded;
    for (size_t i = 0; i < text.size(); ++i) {
        unsigned char byte = 0;
        const char* digits = text.data() + i + 1;
        const bool is_escape = text[i] == '%' && i + 2 < text.size() &&
                               std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2 && byte != 0;
        decoded += is_escape ? static_cast<char>(byte) : text[i];
        if (is_escape) i += 2;
    }
    return decoded;
}

}  // namespace

bool is_data_uri(std::string_view uri) {
    return lower_case(uri.substr(0, 5)) == "data:";
}

std::vector<unsigned char> decode_data_uri(std::string_view uri) {
    const size_t comma = uri.find(',');
    if (comma != std::string_view::npos && lower_case(uri.substr(0, comma)).ends_with(";base64")) {
        std::string text = percent_decode(uri.substr(comma + 1));
        std::erase_if(text, [](char c) { return c == '\n' || c == '\r' || c == ' '; });
        std::vector<unsigned char> bytes(text.size() * 3 / 4 + 3);
        const int size = av_base64_decode(bytes.data(), text.c_str(), static_cast<int>(bytes.size()));
        bytes.resize(static_cast<size_t>(std::max(size, 0)));
        if (size >= 0) return bytes;
    }
    throw InputError("a buffer's data URI is not valid base64");
}

std::optional<std::filesystem::path> resolve_file_uri(std::string_view uri, const std::filesystem::path& folder) {
    if (uri.empty() || is_data_uri(uri)) return std::nullopt;
    for (const std::string_view scheme : {"file://localhost", "file://", "file:"}) {
        if (lower_case(uri.substr(0, scheme.size())) == scheme) uri.remove_prefix(scheme.size());
    }
    if (uri.find("://") != std::string_view::npos) return std::nullopt;

    const std::filesystem::path standard = folder / percent_decode(uri.substr(0, uri.find_first_of("?#")));
    // Many exporters write a file's name as it is, with its #, % or backslashes.
    const std::string literal = replace_all(std::string(uri), "\\", "/");
    for (const std::filesystem::path& path : {standard, folder / percent_decode(literal), folder / literal}) {
        std::error_code ignored;
        if (std::filesystem::is_regular_file(path, ignored)) return path;
    }
    return standard;
}

}  // namespace plume::gltf
