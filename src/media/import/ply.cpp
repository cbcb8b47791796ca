#include "media/import/ply.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/errors.h"
#include "media/import/tokens.h"

namespace plume {
namespace {

struct PlyProperty {
    size_t count_bytes;  ///< 0 unless it is a list.
    size_t item_bytes;
};

struct PlyElement {
    uint64_t count;
    std::vector<PlyProperty> properties;
};

size_t ply_type_bytes(std::string_view type) {
    if (type.starts_with('u')) type.remove_prefix(1);
    if (type == "char" || type == "int8") return 1;
    if (type == "short" || type == "int16") return 2;
    if (type == "int" || type == "int32" || type == "float" || type == "float32") return 4;
    if (type == "double" || type == "float64") return 8;
    throw InputError("its header has a property of an unknown type");
}

/// The numbers after a PLY file's header.
struct PlyBodyScanner {
    std::string_view format;
    std::string_view remaining;

    /// Returns the number, if it can be a list's length.
    uint64_t consume(size_t bytes) {
        const std::string_view number = format == "ascii" ? next_token(remaining) : remaining.substr(0, bytes);
        if (number.size() < (format == "ascii" ? 1 : bytes)) throw InputError("it is cut short");
        if (format == "ascii") return parse_token<uint64_t>(number).value_or(UINT64_MAX);
        remaining.remove_prefix(bytes);
        uint64_t value = 0;
        for (size_t i = 0; i < bytes; ++i) {
            value = value << 8 | static_cast<uint8_t>(number[format == "binary_big_endian" ? i : bytes - 1 - i]);
        }
        return value;
    }

    void consume(const PlyElement& element) {
        if (element.properties.empty() && element.count > 0) throw InputError("its header has an empty element");
        for (uint64_t row = 0; row < element.count; ++row) {
            for (const auto& [count_bytes, item_bytes] : element.properties) {
                for (uint64_t items_left = count_bytes > 0 ? consume(count_bytes) : 1; items_left > 0; --items_left)
                    consume(item_bytes);
            }
        }
    }
};

}  // namespace

void check_ply(std::string_view bytes) {
    if (!bytes.starts_with("ply")) throw InputError("it is no PLY file");
    std::string_view format;
    std::vector<PlyElement> elements;
    for (std::string_view keyword; keyword != "end_header";) {
        if (bytes.empty()) throw InputError("it is cut short");
        std::string_view tokens = next_line(bytes);
        keyword = next_token(tokens);
        const std::string_view kind = next_token(tokens);
        if (keyword == "format") format = kind;
        if (keyword == "element") elements.push_back({parse_token<uint64_t>(next_token(tokens)).value_or(UINT64_MAX)});
        if (keyword != "property" || elements.empty()) continue;
        const size_t count_bytes = kind == "list" ? ply_type_bytes(next_token(tokens)) : 0;
        elements.back().properties.push_back({count_bytes, ply_type_bytes(kind == "list" ? next_token(tokens) : kind)});
    }
    PlyBodyScanner body{format, bytes};
    for (const PlyElement& element : elements) body.consume(element);
}

}  // namespace plume
