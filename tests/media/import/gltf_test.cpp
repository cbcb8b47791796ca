#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "media/import/mesh_fixture.h"

namespace plume {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

/// Starts as one node with the triangle (0, 0, 0), (1, 0, 0), (0, 1, 0), whose positions are accessor 0.
class Gltf : public MeshFixture {
protected:
    Gltf() { add_accessor<float>({0, 0, 0, 1, 0, 0, 0, 1, 0}, 3); }

    size_t add_view(const std::string& bytes) {
        root["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", bytes.size()}});
        buffer += bytes + std::string(-bytes.size() % 4, '\0');
        root["buffers"][0]["byteLength"] = buffer.size();
        return root["bufferViews"].size() - 1;
    }

    template <class Number>
    size_t add_accessor(const std::vector<Number>& numbers, size_t components, bool normalized = false) {
        const int integer_type =
            sizeof(Number) == 4 ? 5125 : 5118 + 2 * int{sizeof(Number)} + std::is_unsigned_v<Number>;
        const std::string type = components == 1    ? "SCALAR"
                                 : components == 16 ? "MAT4"
                                                    : fmt::format("VEC{}", components);
        const size_t view = add_view(to_bytes(numbers));
        root["accessors"].push_back({{"bufferView", view},
                                     {"count", numbers.size() / components},
                                     {"type", type},
                                     {"normalized", normalized},
                                     {"componentType", std::is_integral_v<Number> ? integer_type : 5126}});
        return root["accessors"].size() - 1;
    }

    json& primitive() { return root["meshes"][0]["primitives"][0]; }

    TriangleMesh load() {
        save("m.bin", buffer);
        return read("m.gltf", root.dump());
    }

    std::string load_error() {
        return thrown_message<InputError>([this] { load(); });
    }

    /// In any order.
    static void expect_points(const TriangleMesh& mesh, const std::vector<Vec3>& expected, double tolerance = 1e-6) {
        EXPECT_EQ(mesh.points.size(), expected.size());
        for (const Vec3& point : expected) {
            const auto is_near = [&](const Vec3& other) { return glm::distance(point, other) <= tolerance; };
            EXPECT_TRUE(std::ranges::any_of(mesh.points, is_near)) << point.x << " " << point.y << " " << point.z;
        }
    }

    json root = json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "buffers": [{"uri": "m.bin"}]})");
    std::string buffer;
    const std::vector<Vec3> triangle{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
};

TEST_F(Gltf, ComposesNodeTransformsAndKeepsTheWindingInAMirror) {
    root["nodes"] = json::parse(R"([{"matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1], "children": [1]},
        {"translation": [0, 0, 7], "rotation": [0, 0, 0.7071, 0.7071], "scale": [-2, 3, 1], "mesh": 0.0}])");
    expect_points(load(), {{5, 0, 7}, {5, -2, 7}, {2, 0, 7}});
    EXPECT_NEAR(total_area_vector(load()).z, 3, 1e-9);
}

TEST_F(Gltf, LoadsTheDefaultSceneOrWhateverThereIs) {
    root["nodes"].push_back({{"mesh", 0}, {"translation", {0, 0, 1}}});
    root["scenes"].push_back({{"nodes", {1}}});
    EXPECT_EQ(load().points.at(0).z, 0);
    root["scene"] = 1;
    EXPECT_EQ(load().points.at(0).z, 1);
    root.erase("scenes");
    EXPECT_EQ(load().triangles.size(), 2);
    root["nodes"][0]["extensions"]["KHR_node_visibility"]["visible"] = false;
    EXPECT_EQ(load().triangles.size(), 1);
    root.erase("nodes");
    expect_points(load(), triangle);
}

TEST_F(Gltf, SkinsByTheJointsAndIgnoresTheMeshNodesTransform) {
    root["nodes"] = json::parse(R"([{"scale": [2, 2, 2], "children": [1, 2, 3]}, {"translation": [1, 0, 0]},
        {"translation": [0, 0, 5]}, {"mesh": 0, "skin": 0, "translation": [99, 0, 0]}])");
    json& attributes = primitive()["attributes"];
    attributes["JOINTS_0"] = add_accessor<uint8_t>({0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0}, 4);
    attributes["WEIGHTS_0"] = add_accessor<uint8_t>({255, 0, 0, 0, 255, 0, 0, 0, 51, 0, 0, 0}, 4, true);
    attributes["JOINTS_1"] = add_accessor<uint16_t>({0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0}, 4);
    attributes["WEIGHTS_1"] = add_accessor<float>({0, 0, 0, 0, 0, 0, 0, 0, 0, 0.8F, 0, 0}, 4);
    root["skins"][0]["joints"] = {1, 2};
    expect_points(load(), {{2, 0, 0}, {2, 0, 10}, {0.4, 2, 8}});

    root["skins"][0]["inverseBindMatrices"] = add_accessor<float>(
        {0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 0.5, 0, -1, 0, 0, 1, 0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, -5, 1},
        16);
    expect_points(load(), triangle);
    root["skins"][0]["joints"] = {1};
    EXPECT_THAT(load_error(), HasSubstr("joint 1"));
}

TEST_F(Gltf, AppliesDefaultMorphWeights) {
    primitive()["targets"][0]["POSITION"] = add_accessor<float>({0, 0, 4, 0, 0, 0, 0, 0, 0}, 3);
    EXPECT_EQ(load().points.at(0).z, 0);
    root["meshes"][0]["weights"] = {0.5};
    EXPECT_EQ(load().points.at(0).z, 2);
    root["nodes"][0]["weights"] = {0.25};
    EXPECT_EQ(load().points.at(0).z, 1);
}

TEST_F(Gltf, ReadsQuantizedAndInterleavedPositions) {
    root["extensionsRequired"] = {"KHR_mesh_quantization"};
    const auto use = [&](size_t accessor, int stride) {
        root["accessors"][accessor]["type"] = "VEC3";
        root["bufferViews"].back()["byteStride"] = stride;
        primitive()["attributes"]["POSITION"] = accessor;
        return load();
    };
    expect_points(use(add_accessor<int8_t>({-128, 0, 0, 9, 127, 0, 0, 9, 0, -127, 0, 9}, 4, true), 4),
                  {{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}});
    expect_points(use(add_accessor<uint16_t>({0, 0, 0, 9, 65535, 0, 0, 9, 0, 65535, 0, 9}, 4, true), 8), triangle);
    expect_points(use(add_accessor<int16_t>({0, 0, 0, 9, -900, 0, 0, 9, 0, 700, 0, 9}, 4), 8),
                  {{0, 0, 0}, {-900, 0, 0}, {0, 700, 0}});
}

TEST_F(Gltf, ReadsSparseAccessorsWithAndWithoutABase) {
    const size_t elements = add_view(to_bytes<uint8_t>({1, 2}));
    const auto sparse = [&](const std::string& values) -> json {
        const size_t view = add_view(values);
        return {{"count", 2},
                {"indices", {{"bufferView", elements}, {"componentType", 5121}}},
                {"values", {{"bufferView", view}}}};
    };
    root["accessors"][0]["sparse"] = sparse(to_bytes<float>({3, 0, 0, 0, 4, 0}));
    expect_points(load(), {{0, 0, 0}, {3, 0, 0}, {0, 4, 0}});
    root["accessors"][0].erase("bufferView");
    root["accessors"][1] = {
        {"count", 3}, {"type", "SCALAR"}, {"componentType", 5125}, {"sparse", sparse(to_bytes<int>({2, 1}))}};
    primitive()["indices"] = 1;
    EXPECT_EQ(total_area_vector(load()), Vec3(0, 0, -6));
}

TEST_F(Gltf, ReadsStripsAndFansAndDropsLines) {
    primitive()["attributes"]["POSITION"] = add_accessor<float>({0, 0, 0, 2, 0, 0, 0, 1, 0, 2, 1, 0}, 3);
    primitive()["mode"] = 5;
    EXPECT_EQ(total_area_vector(load()), Vec3(0, 0, 2));
    primitive()["mode"] = 6;
    primitive()["indices"] = add_accessor<uint8_t>({0, 1, 3, 2}, 1);
    EXPECT_EQ(total_area_vector(load()), Vec3(0, 0, 2));
    primitive()["mode"] = 3;
    EXPECT_THAT(load_error(), HasSubstr("no faces"));
}

TEST_F(Gltf, PlacesEachInstanceInsideItsNode) {
    root["nodes"][0]["scale"] = {1, 1, 10};
    json& attributes = root["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
    attributes["TRANSLATION"] = add_accessor<float>({0, 0, 1, 0, 0, 2}, 3);
    attributes["ROTATION"] = add_accessor<int16_t>({0, 0, 0, 32767, 0, 0, 23170, 23170}, 4, true);
    attributes["SCALE"] = add_accessor<float>({1, 1, 1, 2, 3, 1}, 3);
    expect_points(load(), {{0, 0, 10}, {1, 0, 10}, {0, 1, 10}, {0, 0, 20}, {0, 2, 20}, {-3, 0, 20}});
}

TEST_F(Gltf, ResolvesUrisAndReportsTheFiles) {
    std::filesystem::create_directories("art/data");
    root["images"][0]["uri"] = "gone%20.png";
    const std::vector<std::pair<std::string, std::string>> uris{
        {"a%20b+c.bin", "a b+c.bin"}, {"%C3%A9.bin", "é.bin"},       {"100%.bin", "100%.bin"},
        {"take#2.bin", "take#2.bin"}, {"data\\d.bin", "data/d.bin"}, {"q.bin?v=2", "q.bin"}};
    for (const auto& [uri, name] : uris) {
        save("art/" + name, buffer + "spare");
        root["buffers"][0]["uri"] = uri;
        expect_points(read("art/m.gltf", root.dump()), triangle);
        EXPECT_THAT(report.referenced_files, ElementsAre("art/" + name));
        EXPECT_THAT(report.unread_files, ElementsAre("art/gone .png"));
    }

    save("m.bin", buffer);
    root["buffers"][0]["uri"] = "m.bin";
    EXPECT_THAT(error_of("art/m.gltf", root.dump()), HasSubstr("its buffer art/m.bin: No such file"));
    EXPECT_THAT(report.referenced_files, ElementsAre("art/m.bin"));
    root["buffers"][0]["uri"] = "file://" + std::filesystem::absolute("m.bin").string();
    expect_points(read("art/m.gltf", root.dump()), triangle);
    root["buffers"][0]["uri"] = "data:application/gltf-buffer;base64," + shell_output("base64 -w0 m.bin");
    expect_points(load(), triangle);
    EXPECT_THAT(report.referenced_files, testing::IsEmpty());
}

TEST_F(Gltf, ReadsAGlbAndRejectsOneThatIsCutShort) {
    root["buffers"][0].erase("uri");
    std::string text = root.dump();
    text.append(-text.size() % 4, ' ');
    const auto word = [](size_t value) { return to_bytes(std::vector{static_cast<uint32_t>(value)}); };
    const std::string chunks =
        word(text.size()) + "JSON" + text + word(buffer.size()) + std::string("BIN\0", 4) + buffer;
    const std::string glb = "glTF" + word(2) + word(12 + chunks.size()) + chunks;
    expect_points(read("m.glb", glb), triangle);
    for (const size_t length : {size_t{6}, size_t{30}, glb.size() - 1}) {
        EXPECT_THAT(error_of("m.glb", glb.substr(0, length)), HasSubstr("cut short"));
    }
}

TEST_F(Gltf, ReadsWhatGltfpackAndDracoCompress) {
    std::string obj;
    for (int i = 0; i < 64; ++i) obj += fmt::format("v {} {} {}\n", i % 8, i / 8, i % 3);
    for (int i = 1; i < 56; ++i) obj += i % 8 == 0 ? "" : fmt::format("f {} {} {}\n", i, i + 1, i + 8);
    const TriangleMesh expected = read("m.obj", obj);
    shell_output("gltfpack -i m.obj -noq -o plain.glb");
    const std::vector<std::array<std::string, 3>> cases{
        {"gltfpack -i m.obj -o a.glb", "a.glb", "KHR_mesh_quantization"},
        {"gltfpack -i m.obj -c -o b.glb", "b.glb", "EXT_meshopt_compression"},
        {"gltfpack -i m.obj -cc -o c.gltf", "c.gltf", "EXT_meshopt_compression"},
        {"gltfpack -i m.obj -cf -o d.gltf && rm d.fallback.bin", "d.gltf", "EXT_meshopt_compression"},
        {"draco_transcoder -i plain.glb -qp 14 -o e.glb", "e.glb", "KHR_draco_mesh_compression"}};
    for (const auto& [command, file, extension] : cases) {
        SCOPED_TRACE(command);
        shell_output(command);
        ASSERT_NE(contents_of(file).find(extension), std::string::npos);
        const TriangleMesh mesh = load_mesh(file);
        expect_points(mesh, expected.points, 1e-3);
        EXPECT_EQ(mesh.triangles.size(), expected.triangles.size());
        EXPECT_NEAR(total_area_vector(mesh).z, 49 * 0.5, 0.01);
    }
    save("c.bin", std::string(contents_of("c.bin").size(), 'x'));
    EXPECT_THAT(thrown_message<InputError>([] { load_mesh("c.gltf"); }), HasSubstr("meshopt data is damaged"));
}

TEST_F(Gltf, RejectsOnlyRequiredExtensionsThatMayChangeTheGeometry) {
    root["extensionsUsed"] = {"ACME_bend", "KHR_texture_basisu"};
    root["extensionsRequired"] = {"KHR_texture_basisu"};
    expect_points(load(), triangle);
    root["extensionsRequired"] = root["extensionsUsed"];
    EXPECT_THAT(load_error(), HasSubstr("m.gltf: it requires ACME_bend, which"));
}

TEST_F(Gltf, ErrorsNameTheCause) {
    const json valid = root;
    const std::vector<std::array<std::string, 3>> cases{
        {"/asset/version", R"("1.0")", "it is glTF 1.0"},
        {"/asset/version", "2", "not valid glTF"},
        {"/scene", "3", "scene 3"},
        {"/nodes/0/mesh", "1", "mesh 1"},
        {"/nodes/0/skin", "0", "skin 0"},
        {"/nodes/0/scale", "[2]", "scale must have 3 numbers"},
        {"/nodes/0/children", "[0]", "its own ancestor"},
        {"/nodes", R"([{"children": [1, 1]}, {}])", "two parents"},
        {"/accessors/0/count", "4", "past the end of buffer view 0"},
        {"/accessors/0/count", "4000000000000", "too many"},
        {"/accessors/0/type", R"("VEC2")", "wrong type"},
        {"/accessors/0/bufferView", "1", "buffer view 1"},
        {"/bufferViews/0/byteOffset", "4", "past the end of buffer 0"},
        {"/buffers/0/byteLength", "40", "cut short"},
        {"/buffers/0/uri", R"("other://m.bin")", "not a local file"},
        {"/buffers/0/uri", R"("data:;base64,!")", "base64"},
        {"/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression", R"({"bufferView": 0})",
         "Draco data is damaged"},
        {"/extras", std::string(300, '[') + std::string(300, ']'), "nested"}};
    for (const auto& [pointer, value, cause] : cases) {
        root = valid;
        root[json::json_pointer(pointer)] = json::parse(value);
        EXPECT_THAT(load_error(), HasSubstr(cause));
    }
}

}  // namespace
}  // namespace plume
