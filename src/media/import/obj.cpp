#include "media/import/obj.h"

#include <fmt/core.h>

#include <cmath>
#include <string>
#include <utility>

#include "core/errors.h"
#include "media/import/mesh_builder.h"
#include "media/import/tokens.h"

namespace plume {
namespace {

class ObjParser {
public:
    void add(std::string_view statement, size_t line) {
        line_ = line;
        const std::string_view keyword = next_token(statement);
        if (keyword == "v") add_vertex(statement);
        if (keyword == "f") add_face(statement);
    }

    TriangleMesh finish() {
        if (polygons_.vertices.empty()) throw InputError("it has no vertices, so it is empty or no OBJ file");
        line_ = max_index_line_;
        if (max_index_ > std::ssize(polygons_.vertices)) fail_index(max_index_);
        return build_mesh(std::move(polygons_));
    }

private:
    [[noreturn]] void fail(const std::string& cause) const {
        throw InputError(fmt::format("line {}: {}", line_, cause));
    }

    [[noreturn]] void fail_index(int64_t index) const {
        fail(fmt::format("a face names vertex {}, but they run from 1 to {}", index, polygons_.vertices.size()));
    }

    void add_vertex(std::string_view tokens) {
        Vec3& vertex = polygons_.vertices.emplace_back();
        for (int axis = 0; axis < 3; ++axis) {
            const std::optional<double> number = parse_token<double>(next_token(tokens));
            if (!number || !std::isfinite(*number)) fail("a vertex needs three finite numbers, such as v 0 1.5 -2");
            vertex[axis] = round_coordinate(*number);
        }
    }

    void add_face(std::string_view tokens) {
        const int64_t vertex_count = std::ssize(polygons_.vertices);
        uint32_t size = 0;
        for (std::string_view token = next_token(tokens); !token.empty(); token = next_token(tokens), ++size) {
            const std::optional<int64_t> index = parse_token<int64_t>(token.substr(0, token.find('/')));
            if (!index) fail("a face needs the numbers of its vertices, such as f 1 2 3");
            if (*index == 0 || *index < -vertex_count) fail_index(*index);
            if (*index > max_index_) {
                max_index_ = *index;
                max_index_line_ = line_;
            }
            // Indices count from 1, or back from the latest vertex.
            polygons_.indices.push_back(static_cast<uint32_t>(*index < 0 ? vertex_count + *index : *index - 1));
        }
        if (size < 3) fail("a face needs at least three corners");
        polygons_.sizes.push_back(size);
    }

    PolygonList polygons_;
    size_t line_ = 0;
    int64_t max_index_ = 0;  ///< Checked at the end, since a face may name a vertex that comes later.
    size_t max_index_line_ = 0;
};

}  // namespace

TriangleMesh parse_obj(std::string_view text) {
    ObjParser parser;
    std::string statement;
    for (size_t number = 1; !text.empty(); ++number) {
        const std::string_view line = next_line(text);
        statement += line.substr(0, line.find('#'));
        const bool continues = statement.ends_with('\\') && (statement[0] == 'f' || statement[0] == 'v');
        if (continues && !text.empty()) continue;
        parser.add(statement, number);
        statement.clear();
    }
    return parser.finish();
}

}  // namespace plume
