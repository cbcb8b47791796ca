#include "media/import/stl.h"

#include <fmt/core.h>

#include <array>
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

/// A binary STL is a comment of 80 bytes and a count, then for each triangle a normal, three vertices and two spare
/// bytes.
constexpr size_t stl_header_bytes = 84;
constexpr size_t stl_triangle_bytes = 50;

TriangleMesh parse_binary_stl(std::string_view bytes, std::vector<std::string>& warnings) {
    if (bytes.size() < stl_header_bytes) throw InputError("it is cut short, or no STL file");
    const size_t count = load_little_endian<uint32_t>(&bytes[80]);
    const size_t size = stl_header_bytes + count * stl_triangle_bytes;
    if (bytes.size() < size) {
        throw InputError(fmt::format("it is cut short, or no STL file: its header counts {} triangles, and it holds {}",
                                     count, (bytes.size() - stl_header_bytes) / stl_triangle_bytes));
    }
    if (bytes.size() > size) {
        warnings.push_back(fmt::format("has {} after the {} that its header counts; the rest is ignored",
                                       counted(static_cast<int64_t>(bytes.size() - size), "byte"),
                                       counted(static_cast<int64_t>(count), "triangle")));
    }
    MeshBuilder builder;
    for (size_t offset = stl_header_bytes; offset < size; offset += stl_triangle_bytes) {
        const auto numbers = load_little_endian<std::array<float, 12>>(&bytes[offset]);
        const auto vertex = [&](size_t first) { return Vec3(numbers[first], numbers[first + 1], numbers[first + 2]); };
        builder.add_polygon({vertex(3), vertex(6), vertex(9)});
    }
    return builder.finish();
}

/// Strict inside a facet. Between facets it skips lines that it does not know, such as comments and colours.
class TextStlParser {
public:
    explicit TextStlParser(std::string_view text) : remaining_(text) { advance(); }

    TriangleMesh parse(std::vector<std::string>& warnings) {
        int solids = 0;
        int unclosed = 0;
        while (!token_.empty()) {
            if (token_ == "facet") {
                parse_facet();
                continue;
            }
            solids += token_ == "solid" ? 1 : 0;
            unclosed += token_ == "solid" ? 1 : token_ == "endsolid" ? -1 : 0;
            if (token_ == "vertex" || token_ == "outer" || token_ == "endloop") fail("facet");
            if (std::string_view("facet").starts_with(token_) && is_last_token()) fail("facet");
            skip_line();
        }
        if (solids == 0) throw InputError("it is no STL file: a text one starts with \"solid\"");
        if (unclosed > 0)
            warnings.emplace_back("has no endsolid, so it may be cut short; the facets that it has are used");
        return builder_.finish();
    }

private:
    /// Reads the next token, in lower case. "end loop" is the same as "endloop".
    void advance() {
        std::string_view token = next_token(line_);
        while (token.empty() && !remaining_.empty()) {
            line_ = next_line(remaining_);
            ++line_number_;
            token = next_token(line_);
        }
        token_ = lower_case(token);
        if (token_ == "end") token_ += lower_case(next_token(line_));
    }

    /// Stops early at a facet on the same line.
    void skip_line() {
        const bool is_name = token_ == "solid" || token_ == "endsolid";
        const std::string rest = is_name ? lower_case(line_) : "";
        line_.remove_prefix(std::min(rest.find("facet normal"), line_.size()));
        advance();
    }

    bool is_last_token() const {
        std::string_view line = line_;
        std::string_view remaining = remaining_;
        return next_token(line).empty() && next_token(remaining).empty();
    }

    [[noreturn]] void fail(std::string_view expected) const {
        if (is_last_token()) throw InputError(fmt::format("line {}: it is cut short inside a facet", line_number_));
        throw InputError(fmt::format("line {}: {} was expected", line_number_, expected));
    }

    void expect(std::string_view keyword) {
        if (token_ != keyword) fail(keyword);
        advance();
    }

    void parse_facet() {
        expect("facet");
        for (int skipped = 0; skipped < 4 && token_ != "outer"; ++skipped) advance();  // the normal, which may be NaN
        expect("outer");
        expect("loop");
        std::vector<Vec3> vertices;
        while (vertices.size() < 3 || token_ == "vertex") {
            expect("vertex");
            Vec3& vertex = vertices.emplace_back();
            for (int axis = 0; axis < 3; ++axis, advance()) {
                const std::optional<double> number = parse_decimal(token_);
                if (!number) fail("a number");
                vertex[axis] = round_coordinate(*number);
            }
        }
        expect("endloop");
        expect("endfacet");
        builder_.add_polygon(std::move(vertices));
    }

    std::string_view remaining_;
    std::string_view line_;  ///< What follows `token_` on its line.
    std::string token_;      ///< Empty at the end.
    size_t line_number_ = 0;
    MeshBuilder builder_;
};

}  // namespace

TriangleMesh parse_stl(std::string_view bytes, std::vector<std::string>& warnings) {
    // A binary file's comment may start with "solid" too, but the high byte of its count is 0.
    const bool is_binary = bytes.substr(0, stl_header_bytes).find('\0') != std::string_view::npos;
    return is_binary ? parse_binary_stl(bytes, warnings)
                     : TextStlParser(without_byte_order_mark(bytes)).parse(warnings);
}

}  // namespace plume
