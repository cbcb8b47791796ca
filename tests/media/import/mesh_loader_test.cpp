#include "media/import/mesh_loader.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "core/errors.h"
#include "media/import/mesh_builder.h"
#include "media/import/mesh_fixture.h"

namespace plume {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class MeshLoader : public MeshFixture {
protected:
    static std::string ply_header(const std::string& format) {
        return "ply\nformat " + format +
               " 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
               "element face 1\nproperty list uchar int vertex_indices\nend_header\n";
    }

    const std::string obj_vertices = "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\n";
    const std::string ascii_ply = ply_header("ascii") + "0 0 0\n2 0 0\n2 1 0\n0 1 0\n";
    const std::string binary_ply = ply_header("binary_little_endian") +
                                   to_bytes<float>({0, 0, 0, 2, 0, 0, 2, 1, 0, 0, 1, 0}) + "\4" +
                                   to_bytes<int>({0, 1, 2, 3});
};

TEST_F(MeshLoader, RectangleIsTheSameInEveryFormatAndSyntax) {
    const std::vector<std::pair<std::string, std::string>> files{
        {"quad.obj", obj_vertices + "f 1 2 3 4"},
        {"NEGATIVE.OBJ", obj_vertices + "f -4 -3 -2 -1\nv 9 9 9\n"},
        {"windows.obj", "\xef\xbb\xbfv 0 0 0\r\nv 2 0 0\r\nv 2 1 0\r\nv 0 1 0\r\nf 1 2 3 4\r\n"},
        {"material.obj",
         "mtllib gone.mtl\nusemtl red\n" + obj_vertices + "vt 0 0\nvn 0 0 1\nf 1/1/1 2//1 3/1 4\nl 1 3\n"},
        {"loose.obj", "f 1 2 \\\n 3 4 # later\n\tv 0 0 0 1 0 0\n v +2. 0 0\nv 2e0 1 0\nv .0 1 0\nf 1 1 2\n"},
        {"text.ply", ascii_ply + "4 0 1 2 3\n"},
        {"binary.ply", binary_ply},
        {"text.stl",
         "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 2 1 0\nendloop\nendfacet\n"
         "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2 1 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid a\n"},
        {"binary.stl", std::string(80, ' ') + to_bytes<int>({2}) +
                           to_bytes<float>({0, 0, 1, 0, 0, 0, 2, 0, 0, 2, 1, 0}) + to_bytes<short>({0}) +
                           to_bytes<float>({0, 0, 1, 0, 0, 0, 2, 1, 0, 0, 1, 0}) + to_bytes<short>({0})}};
    for (const auto& [name, bytes] : files) {
        const TriangleMesh mesh = read(name, bytes);
        EXPECT_EQ(mesh.points.size(), 4) << name;
        EXPECT_EQ(mesh.triangles.size(), 2) << name;
        EXPECT_EQ(total_area_vector(mesh), Vec3(0, 0, 2)) << name;
    }
}

TEST_F(MeshLoader, ConcaveFaceKeepsItsAreaFromAnyStartVertex) {
    for (int first = 0; first < 8; ++first) {
        std::string text = "v 0 0 0\nv 3 0 0\nv 3 3 0\nv 2 3 0\nv 2 1 0\nv 1 1 0\nv 1 3 0\nv 0 3 0\nf";
        for (int i = 0; i < 8; ++i) text += fmt::format(" {}", (first + i) % 8 + 1);
        const TriangleMesh mesh = read("u.obj", text);
        EXPECT_EQ(total_area_vector(mesh), Vec3(0, 0, 7));
        for (const Facet& triangle : shaded_facets(mesh, 0)) EXPECT_GT(triangle.area_vector().z, 0);
    }
}

TEST_F(MeshLoader, TextCoordinatesAreTheNearestFloats) {
    const Vec3 expected(0.9F, 123.456F, -7e-5F);
    EXPECT_EQ(read("a.obj", "v 0.9 123.456 -7e-5\n" + obj_vertices + "f 1 2 3").points.at(0), expected);
    EXPECT_EQ(read("a.ply", ply_header("ascii") + "0.9 123.456 -7e-5\n0 0 0\n2 0 0\n2 1 0\n3 0 1 2").points.at(0),
              expected);
}

TEST_F(MeshLoader, ErrorsNameTheFileAndTheCause) {
    const std::vector<std::array<std::string, 3>> files{
        {"range.obj", obj_vertices + "f 1 2 98\n", "line 5: a face names vertex 98, but they run from 1 to 4"},
        {"back.obj", obj_vertices + "f 1 2 -5\n", "line 5: a face names vertex -5"},
        {"zero.obj", obj_vertices + "f 0 1 2\n", "vertex 0"},
        {"edge.obj", obj_vertices + "f 1 2\n", "three corners"},
        {"nan.obj", "v 0 nan 0\n" + obj_vertices + "f 1 2 3\n", "line 1: a vertex needs three finite numbers"},
        {"short.obj", obj_vertices + "v 1 2\nf 1 2 3\n", "line 5: a vertex needs three"},
        {"huge.obj", "v 0 1e99 1\n" + obj_vertices + "f 1 2 3\n", "not a finite number"},
        {"cloud.obj", obj_vertices, "no faces"},
        {"thin.obj", obj_vertices + "f 1 2 2\n", "no faces with any area"},
        {"letter.obj", "Dear reader,\n", "no OBJ file"},
        {"empty.obj", "", "it is empty"},
        {"range.ply", ascii_ply + "3 0 1 7\n", "vertex 7"},
        {"cut.ply", ascii_ply, "cut short"},
        {"cut-binary.ply", binary_ply.substr(0, binary_ply.size() - 3), "cut short"},
        {"letter.stl", "Dear reader,\n", "no STL file"},
        {"letter.glb", "Dear reader,\n", "no glTF file"},
        {"model.fbx", obj_vertices, "must end in .obj, .stl, .ply, .gltf or .glb"}};
    for (const auto& file : files) {
        EXPECT_THAT(thrown_message<InputError>([&] { read(file[0], file[1]); }),
                    AllOf(HasSubstr(file[0]), HasSubstr(file[2])));
    }
    EXPECT_THAT(thrown_message<InputError>([] { load_mesh("gone.obj"); }), HasSubstr("gone.obj: No such file"));
}

TEST_F(MeshLoader, TooManyTrianglesReportsTheLimit) {
    std::string text = obj_vertices;
    for (size_t quad = 0; quad <= max_mesh_triangles / 2; ++quad) text += "f 1 2 3 4\n";
    EXPECT_THAT(thrown_message<InputError>([&] { read("big.obj", text); }), HasSubstr("limit of 1000000"));
}

}  // namespace
}  // namespace plume
