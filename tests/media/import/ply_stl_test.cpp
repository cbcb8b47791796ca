#include <fmt/core.h>

#include "core/strings.h"
#include "media/import/mesh_fixture.h"

namespace plume {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Ply : public MeshFixture {
protected:
    static std::string header(const std::string& format) {
        return "ply\nformat " + format +
               " 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
               "element face 1\nproperty list uchar int vertex_indices\nend_header\n";
    }

    const std::string binary_body = to_bytes<float>({1, 0, 0, 2, 0, 0, 2, 1, 0}) + "\3" + to_bytes<int>({0, 1, 2});
};

TEST_F(Ply, BinaryDataMayStartWithAnyByteAfterAnyLineEnding) {
    for (const char* ending : {"\n", "\r\n", "\r", " \n"}) {
        for (int byte = 0; byte < 256; ++byte) {
            const std::string body = static_cast<char>(byte) + binary_body.substr(1);
            const TriangleMesh mesh = read("a.ply", replace_all(header("binary_little_endian"), "\n", ending) + body);
            ASSERT_THAT(mesh.points, ElementsAre(Vec3(1 + byte * 0x1p-23, 0, 0), Vec3(2, 0, 0), Vec3(2, 1, 0))) << byte;
            ASSERT_THAT(report.warnings, IsEmpty());
        }
    }
}

TEST_F(Ply, ReadsBigEndianMixedTypesInAnyOrderAndSkipsTheRest) {
    const auto big_endian = [](auto number) {
        const std::string bytes = to_bytes(std::vector{number});
        return std::string(bytes.rbegin(), bytes.rend());
    };
    std::string ply =
        "ply\nformat binary_big_endian 1.0\ncomment end_header\nelement face 1\nproperty list uint8 float32 texcoord\n"
        "property list ushort uint8 vertex_index\nelement edge 0\nelement vertex 3\nproperty short z\n"
        "property uchar red\nproperty double x\nproperty char y\nend_header\n";
    ply += "\1" + big_endian(0.5F) + big_endian(uint16_t{3}) + to_bytes<uint8_t>({0, 1, 2});
    for (const auto& [x, y] : {std::pair(0.0, 0), {4.0, 0}, {0.0, -3}}) {
        ply += big_endian(int16_t{-300}) + "r" + big_endian(x) + static_cast<char>(y);
    }
    EXPECT_THAT(read("a.ply", ply).points, ElementsAre(Vec3(0, 0, -300), Vec3(4, 0, -300), Vec3(0, -3, -300)));
}

TEST_F(Ply, ReadsTriangleStrips) {
    const TriangleMesh mesh = read("a.ply",
                                   "ply\nformat ascii 1.0\nelement vertex 5\nproperty float x\nproperty float y\n"
                                   "property float z\nelement tristrips 1\nproperty list int int vertex_indices\n"
                                   "end_header\n0 0 0\n2 0 0\n0 1 0\n2 1 0\n0 2 0\n8 0 1 2 3 -1 2 3 4\n");
    EXPECT_EQ(mesh.triangles.size(), 3);
    EXPECT_EQ(total_area_vector(mesh), Vec3(0, 0, 3));
}

TEST_F(Ply, ReportsDataThatDisagreesWithTheHeader) {
    EXPECT_THAT(error_of("a.ply", header("ascii") + "0 0 0\n1 0\n1 1 0\n3 0 1 2\n"),
                HasSubstr("line 11: it has fewer"));
    EXPECT_THAT(error_of("a.ply", header("ascii") + "0 0 0\n1 0 x\n1 1 0\n3 0 1 2\n"), HasSubstr("line 11: a value"));
    EXPECT_THAT(error_of("a.ply", header("ascii") + "0 0 0\n1 0 0\n1 1 0\n3 0 1 -1\n"), HasSubstr("-1 is not a valid"));
    EXPECT_THAT(error_of("a.ply", header("binary") + binary_body), HasSubstr("format must be"));
    const std::string complete = header("binary_little_endian") + binary_body;
    EXPECT_THAT(error_of("a.ply", replace_all(complete, "float z", "float w")), HasSubstr("x, y and z"));
    for (size_t length = 3; length < complete.size(); ++length) {
        EXPECT_THAT(error_of("a.ply", complete.substr(0, length)), HasSubstr("cannot read a.ply")) << length;
    }
    read("a.ply", complete + binary_body);
    EXPECT_THAT(report.warnings, ElementsAre(HasSubstr("a.ply has more data than its header")));
}

class Stl : public MeshFixture {
protected:
    static std::string facet(int x) {
        return fmt::format(
            "facet normal 0 0 1\n outer loop\n  vertex {0} 0 0\n  vertex {0}.5 0 0\n  vertex {0} 1 0\n "
            "endloop\nendfacet",
            x);
    }

    const std::string text = "solid a facet\n" + facet(0) + "\n" + facet(1) + "\nendsolid a facet\n";
    const std::string triangle = to_bytes<float>({0, 0, 1, 0, 0, 0, 2, 0, 0, 2, 1, 0}) + to_bytes<short>({0});
};

TEST_F(Stl, TextCutInsideAFacetIsRejectedAndBetweenFacetsIsAWarning) {
    const size_t first_end = text.find(facet(1)) - 1;
    const size_t second_end = text.find("\nendsolid");
    for (size_t length = first_end; length < second_end + sizeof "endsolid"; ++length) {
        SCOPED_TRACE(text.substr(0, length));
        if (length > first_end + 1 && length < second_end) {
            EXPECT_THAT(error_of("a.stl", text.substr(0, length)), HasSubstr("cut short inside a facet"));
            continue;
        }
        EXPECT_EQ(read("a.stl", text.substr(0, length)).triangles.size(), length < second_end ? 1 : 2);
        EXPECT_THAT(report.warnings, ElementsAre(HasSubstr("a.stl has no endsolid")));
    }
}

TEST_F(Stl, TextIsTheSameInEveryDialect) {
    const std::vector<Vec3> expected = read("a.stl", text).points;
    ASSERT_EQ(expected.size(), 6);
    for (const std::string& dialect :
         {upper_case(text), replace_all(text, "\n", "\r\n"), replace_all(text, "\n", " "), replace_all(text, ".", ","),
          replace_all(text, "end", "end "), replace_all(text, "0 0 1", "-nan -1.#IND 0"), "\xef\xbb\xbf  " + text,
          replace_all(text, "endfacet\nfacet", "endfacet\nendsolid\n# next\nsolid\ncolor 1 0 0\nfacet")}) {
        EXPECT_TRUE(read("a.stl", dialect).points == expected) << dialect;
        EXPECT_THAT(report.warnings, IsEmpty()) << dialect;
    }
}

TEST_F(Stl, MalformedTextNamesTheLine) {
    EXPECT_THAT(error_of("a.stl", replace_all(text, "  vertex 1 1 0\n", "")),
                HasSubstr("line 13: vertex was expected"));
    EXPECT_THAT(error_of("a.stl", replace_all(text, "1.5 0 0", "1.5 0")), HasSubstr("line 13: a number was expected"));
    EXPECT_THAT(error_of("a.stl", replace_all(text, "facet normal", "fcet normal")), HasSubstr("line 3: facet was"));
    EXPECT_THAT(error_of("a.stl", std::string("\xff\xfes\0o\0l\0i\0d\0", 12)), HasSubstr("UTF-16"));
}

TEST_F(Stl, BinaryMayStartWithSolidAndMustHoldItsCount) {
    const std::string header = "solid" + std::string(75, ' ');
    EXPECT_EQ(total_area_vector(read("a.stl", header + to_bytes<int>({1}) + triangle)), Vec3(0, 0, 1));
    EXPECT_THAT(report.warnings, IsEmpty());
    EXPECT_THAT(error_of("a.stl", header + to_bytes<int>({2}) + triangle),
                HasSubstr("counts 2 triangles, and it holds 1"));
    read("a.stl", header + to_bytes<int>({1}) + triangle + triangle);
    EXPECT_THAT(report.warnings, ElementsAre(HasSubstr("50 bytes after the 1 triangle")));
}

}  // namespace
}  // namespace plume
