#include "media/import/mesh_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/errors.h"

namespace plume {
namespace {

/// Takes the next word off `text`. It is empty at the end.
std::string_view next_token(std::string_view& text) {
    const auto is_space = [](char c) { return static_cast<unsigned char>(c) <= ' ' || c == '\\'; };
    const auto* const first = std::ranges::find_if_not(text, is_space);
    const auto* const last = std::find_if(first, text.end(), is_space);
    text = {last, text.end()};
    return {first, last};
}

/// Takes the next line off `text`, and its ending of any kind.
std::string_view next_line(std::string_view& text) {
    const std::string_view line(text.begin(),
                                std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(text.size(), 1));
    return line;
}

template <class Number>
std::optional<Number> parse_token(std::string_view token) {
    if (token.starts_with('+')) token.remove_prefix(1);
    Number number{};
    const auto [end, error] = std::from_chars(token.data(), token.data() + token.size(), number);
    return error == std::errc{} && end == token.data() + token.size() ? std::optional(number) : std::nullopt;
}

class ObjFilter {
public:
    void add(std::string_view statement, size_t line) {
        line_ = line;
        const std::string_view keyword = next_token(statement);
        if (keyword == "v") add_vertex(statement);
        if (keyword == "f") add_face(statement);
    }

    std::string finish() {
        if (vertex_count_ == 0) throw InputError("it has no vertices, so it is empty or no OBJ file");
        line_ = max_index_line_;
        if (max_index_ > vertex_count_) fail_index(max_index_);
        if (faces_.empty()) throw InputError("it has no faces");
        return std::move(vertices_) + faces_;
    }

private:
    [[noreturn]] void fail(const std::string& cause) const {
        throw InputError(fmt::format("line {}: {}", line_, cause));
    }

    [[noreturn]] void fail_index(int64_t index) const {
        fail(fmt::format("a face names vertex {}, but they run from 1 to {}", index, vertex_count_));
    }

    void add_vertex(std::string_view tokens) {
        vertices_ += 'v';
        for (int axis = 0; axis < 3; ++axis) {
            const std::string_view token = next_token(tokens);
            const std::optional<double> number = parse_token<double>(token);
            if (!number || !std::isfinite(*number)) fail("a vertex needs three finite numbers, such as v 0 1.5 -2");
            vertices_ += fmt::format(" {:.9e}", *number);
        }
        vertices_ += '\n';
        ++vertex_count_;
    }

    void add_face(std::string_view tokens) {
        faces_ += 'f';
        size_t corners = 0;
        for (std::string_view token = next_token(tokens); !token.empty(); token = next_token(tokens), ++corners) {
            const std::optional<int64_t> index = parse_token<int64_t>(token.substr(0, token.find('/')));
            if (!index) fail("a face needs the numbers of its vertices, such as f 1 2 3");
            if (*index == 0 || *index < -vertex_count_) fail_index(*index);
            if (*index > max_index_) {
                max_index_ = *index;
                max_index_line_ = line_;
            }
            faces_ += ' ';
            faces_ += std::to_string(*index < 0 ? vertex_count_ + 1 + *index : *index);
        }
        if (corners < 3) fail("a face needs at least three corners");
        faces_ += '\n';
    }

    std::string vertices_ = "o mesh\n";
    std::string faces_;
    size_t line_ = 0;
    int64_t vertex_count_ = 0;
    int64_t max_index_ = 0;  ///< A face may name a vertex that comes later.
    size_t max_index_line_ = 0;
};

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

std::string plain_obj(std::string_view text) {
    ObjFilter filter;
    std::string statement;
    for (size_t number = 1; !text.empty(); ++number) {
        const std::string_view line = next_line(text);
        statement += line.substr(0, line.find('#'));
        const bool continues = statement.ends_with('\\') && (statement[0] == 'f' || statement[0] == 'v');
        if (continues && !text.empty()) continue;
        filter.add(statement, number);
        statement.clear();
    }
    return filter.finish();
}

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
