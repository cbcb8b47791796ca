#include "media/import/ply.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>

#include "core/errors.h"
#include "core/strings.h"
#include "media/import/little_endian.h"
#include "media/import/mesh_builder.h"
#include "media/import/tokens.h"

namespace plume {
namespace {

enum class PlyFormat { ascii, little_endian, big_endian };

struct PlyType {
    std::string_view name;
    std::string_view sized_name;
    size_t size;
    double (*load)(const void* little_endian_bytes);
};

template <class Number>
constexpr PlyType ply_type(std::string_view name, std::string_view sized_name) {
    return {name, sized_name, sizeof(Number),
            [](const void* bytes) -> double { return load_little_endian<Number>(bytes); }};
}

constexpr std::array ply_types{ply_type<int8_t>("char", "int8"),    ply_type<uint8_t>("uchar", "uint8"),
                               ply_type<int16_t>("short", "int16"), ply_type<uint16_t>("ushort", "uint16"),
                               ply_type<int32_t>("int", "int32"),   ply_type<uint32_t>("uint", "uint32"),
                               ply_type<float>("float", "float32"), ply_type<double>("double", "float64")};

struct PlyProperty {
    std::string name;
    const PlyType* count_type;  ///< Null unless it is a list.
    const PlyType* type;
};

struct PlyElement {
    std::string name;
    uint64_t count;
    std::vector<PlyProperty> properties;
};

struct PlyHeader {
    PlyFormat format = PlyFormat::ascii;
    std::vector<PlyElement> elements;
    size_t line_count = 0;
    std::string_view body;
};

const PlyType* find_ply_type(std::string_view name) {
    for (const PlyType& type : ply_types) {
        if (name == type.name || name == type.sized_name) return &type;
    }
    throw InputError("its header has a property of an unknown type");
}

PlyFormat parse_ply_format(std::string_view name) {
    if (name == "ascii") return PlyFormat::ascii;
    if (name == "binary_little_endian") return PlyFormat::little_endian;
    if (name == "binary_big_endian") return PlyFormat::big_endian;
    throw InputError("its header's format must be ascii, binary_little_endian or binary_big_endian");
}

PlyHeader parse_ply_header(std::string_view bytes) {
    if (lower_case(bytes.substr(0, 3)) != "ply") throw InputError("it is no PLY file");
    const size_t first_line_end = bytes.find_first_of("\r\n");
    const bool lines_end_in_cr = bytes.find('\n') != first_line_end && bytes.find("\r\n") != first_line_end;
    PlyHeader header;
    std::string format;
    for (std::string_view keyword; keyword != "end_header"; ++header.line_count) {
        if (bytes.empty()) throw InputError("it is cut short");
        const std::string_view from_line = bytes;
        const std::string_view line = next_line(bytes);
        // After a lone CR, a line feed is the first byte of binary data.
        header.body = lines_end_in_cr ? from_line.substr(std::min(line.size() + 1, from_line.size())) : bytes;
        std::string_view tokens = line;
        keyword = next_token(tokens);
        const std::string word = lower_case(next_token(tokens));
        if (keyword == "format") format = word;
        if (keyword == "element") {
            const std::optional<uint64_t> count = parse_token<uint64_t>(next_token(tokens));
            if (!count) throw InputError("its header has an element with no count");
            header.elements.push_back({word, *count, {}});
        }
        if (keyword != "property" || header.elements.empty()) continue;
        const PlyType* count_type = word == "list" ? find_ply_type(next_token(tokens)) : nullptr;
        const PlyType* type = find_ply_type(word == "list" ? next_token(tokens) : std::string_view(word));
        header.elements.back().properties.push_back({lower_case(next_token(tokens)), count_type, type});
    }
    header.format = parse_ply_format(format);
    return header;
}

/// Reads the values after the header. In text, each row of an element is a line.
class PlyBodyReader {
public:
    explicit PlyBodyReader(const PlyHeader& header)
        : format_(header.format), remaining_(header.body), line_number_(header.line_count) {}

    void begin_row() {
        if (format_ != PlyFormat::ascii) return;
        do {
            if (remaining_.empty()) throw InputError("it is cut short");
            line_ = next_line(remaining_);
            ++line_number_;
        } while (is_blank(line_));
    }

    /// The value's token or bytes.
    std::string_view next(const PlyType& type) {
        if (format_ == PlyFormat::ascii) {
            const std::string_view token = next_token(line_);
            if (token.empty())
                fail(is_blank(remaining_) ? "it is cut short" : "it has fewer values than the header says");
            return token;
        }
        if (remaining_.size() < type.size) fail("it is cut short");
        return std::exchange(remaining_, remaining_.substr(type.size)).substr(0, type.size);
    }

    double number(const PlyType& type) {
        const std::string_view value = next(type);
        if (format_ == PlyFormat::little_endian) return type.load(value.data());
        if (format_ == PlyFormat::big_endian) return type.load(std::string(value.rbegin(), value.rend()).data());
        const std::optional<double> parsed = parse_decimal(value);
        if (!parsed) fail("a value is not a number");
        return *parsed;
    }

    /// A list's length or a vertex's index, from `min` up.
    int64_t integer(const PlyType& type, int min) {
        const double value = number(type);
        if (!(value >= min && value <= UINT32_MAX && value == std::floor(value))) {
            fail(fmt::format("{} is not a valid vertex index or list length", value));
        }
        return static_cast<int64_t>(value);
    }

    bool has_more() const {
        return format_ == PlyFormat::ascii ? !is_blank(remaining_)
                                           : remaining_.find_first_not_of("\r\n") != std::string_view::npos;
    }

private:
    static bool is_blank(std::string_view text) { return next_token(text).empty(); }

    [[noreturn]] void fail(const std::string& cause) const {
        throw InputError(format_ == PlyFormat::ascii ? fmt::format("line {}: {}", line_number_, cause) : cause);
    }

    PlyFormat format_;
    std::string_view remaining_;
    std::string_view line_;
    size_t line_number_;
};

/// What a property means to the mesh. The first three are the indices of their axes.
enum class PlyRole { x, y, z, polygon, strips, ignored };

PlyRole ply_role(const PlyElement& element, const PlyProperty& property) {
    if (property.count_type == nullptr) {
        const bool is_axis = property.name == "x" || property.name == "y" || property.name == "z";
        return element.name == "vertex" && is_axis ? static_cast<PlyRole>(property.name[0] - 'x') : PlyRole::ignored;
    }
    if (property.name != "vertex_indices" && property.name != "vertex_index") return PlyRole::ignored;
    if (element.name == "face") return PlyRole::polygon;
    return element.name == "tristrips" ? PlyRole::strips : PlyRole::ignored;
}

/// Triangle strips, separated by -1.
void read_ply_strips(PlyBodyReader& body, const PlyType& type, int64_t length, PolygonList& polygons) {
    std::vector<uint32_t> strip;
    for (int64_t i = 0; i <= length; ++i) {
        const int64_t index = i < length ? body.integer(type, -1) : -1;
        if (index >= 0) {
            strip.push_back(static_cast<uint32_t>(index));
            continue;
        }
        const std::vector<uint32_t> triangles = triangulate_strip(std::exchange(strip, {}));
        polygons.indices.insert(polygons.indices.end(), triangles.begin(), triangles.end());
        polygons.sizes.insert(polygons.sizes.end(), triangles.size() / 3, 3);
    }
}

void read_ply_property(PlyBodyReader& body, const PlyProperty& property, PlyRole role, PolygonList& polygons) {
    const int64_t length = property.count_type != nullptr ? body.integer(*property.count_type, 0) : 1;
    const PlyType& type = *property.type;
    switch (role) {
        case PlyRole::polygon:
            for (int64_t i = 0; i < length; ++i)
                polygons.indices.push_back(static_cast<uint32_t>(body.integer(type, 0)));
            polygons.sizes.push_back(static_cast<uint32_t>(length));
            break;
        case PlyRole::strips:
            read_ply_strips(body, type, length, polygons);
            break;
        case PlyRole::ignored:
            for (int64_t i = 0; i < length; ++i) body.next(type);
            break;
        default:
            polygons.vertices.back()[static_cast<int>(role)] = round_coordinate(body.number(type));
    }
}

void read_ply_element(PlyBodyReader& body, const PlyElement& element, PolygonList& polygons) {
    if (element.count == 0) return;
    if (element.properties.empty()) throw InputError("its header has an empty element");
    std::vector<PlyRole> roles;
    roles.reserve(element.properties.size());
    for (const PlyProperty& property : element.properties) roles.push_back(ply_role(element, property));
    const auto has = [&](PlyRole role) { return std::ranges::find(roles, role) != roles.end(); };
    const bool is_vertex = element.name == "vertex";
    if (is_vertex && !(has(PlyRole::x) && has(PlyRole::y) && has(PlyRole::z))) {
        throw InputError("its vertices need the properties x, y and z");
    }
    if (element.name == "face" && !has(PlyRole::polygon)) throw InputError("its faces need the list vertex_indices");

    for (uint64_t row = 0; row < element.count; ++row) {
        body.begin_row();
        if (is_vertex) polygons.vertices.emplace_back();
        for (size_t i = 0; i < roles.size(); ++i) read_ply_property(body, element.properties[i], roles[i], polygons);
    }
}

}  // namespace

TriangleMesh parse_ply(std::string_view bytes, std::vector<std::string>& warnings) {
    const PlyHeader header = parse_ply_header(bytes);
    PlyBodyReader body(header);
    PolygonList polygons;
    for (const PlyElement& element : header.elements) read_ply_element(body, element, polygons);
    if (body.has_more()) warnings.emplace_back("has more data than its header describes; the rest is ignored");
    return build_mesh(std::move(polygons));
}

}  // namespace plume
