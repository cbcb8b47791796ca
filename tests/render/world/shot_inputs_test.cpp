/// What a shot brings into the world: attached lights, models' materials, plates and panoramas.

#include "render/linear_frame.h"
#include "support/files.h"
#include "support/gltf_builder.h"

namespace plume {
namespace {

TEST(AttachedLights, MoveWithTheirProp) {
    const Scene scene = top_down_scene(R"("world": {"ground": {"color": [1, 1, 1], "mottle": 0},
        "props": [{"type": "sphere", "radius": 0.5, "name": "cart", "center": [0, -9, 0], "motion": {"offset": {"keys": [[0, [0, 0, 0]], [1, [20.5, 0, 0.5]]]}}}],
        "lights": {"sun": {"intensity": 0}, "sky": [0, 0, 0], "points": [{"attach": "cart", "position": [0, 10, 0], "intensity": 100}]}})");
    EXPECT_NEAR(LinearFrame(scene, RasterizerKind::cpu, 1).at(52, 32).r, 1, 0.02);
}

class ShotFiles : public InEmptyFolder {
protected:
    /// A row of pixels, given as R, G, B and A.
    static void save_row(const std::string& path, const std::string& levels) {
        save("row.raw", levels);
        shell_output(fmt::format("ffmpeg -nostdin -v error -y -f rawvideo -pix_fmt rgba -s {}x1 -i row.raw {}",
                                 levels.size() / 4, path));
    }
    /// A square 40 pixels wide, whose one texture is map.png.
    static LinearFrame square_with(const std::string& material, const std::string& lights,
                                   const std::string& others = "") {
        GltfBuilder(
            R"("nodes": [{"mesh": 0}], "images": [{"uri": "map.png"}], "textures": [{"source": 0, "sampler": 0}],
            "samplers": [{"wrapS": 33071}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
            "materials": [)" +
            material + "]")
            .add_square()
            .save("square.gltf");
        return LinearFrame(ortho_scene(
            R"("models": [{"name": "m", "file": "square.gltf", "scale": 20}], "world": {"background": [0, 0, 9],
            "lights": )" +
            lights + R"(, "props": [{"type": "model", "node": "m"})" + others + "]}"));
    }
    const std::string dark = R"({"sun": {"intensity": 0}, "sky": [0, 0, 0]})";
};

TEST_F(ShotFiles, AModelShowsItsTexturesAndItsMask) {
    using namespace std::string_literals;
    save_row("map.png", "\xbc\0\0\xff\0\xff\0\0"s);
    const LinearFrame glowing =
        square_with(R"({"emissiveFactor": [1, 0.5, 1], "emissiveTexture": {"index": 0}})", dark);
    EXPECT_NEAR(glowing.at(15, 32).r, srgb_to_linear(0xbc / 255.0), 0.01);
    EXPECT_NEAR(glowing.at(48, 32).g, 0.5, 0.01);

    const LinearFrame masked = square_with(
        R"({"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})", dark,
        R"(, {"type": "box", "center": [10, 10, -9], "size": [20, 20, 1], "material": {"glow": [2, 0, 0]}})");
    EXPECT_NEAR(masked.at(15, 40).b, 0, 0.01);
    EXPECT_NEAR(masked.at(48, 40).b, 9, 0.01);
    EXPECT_NEAR(masked.at(48, 22).r, 2, 0.01);
}

TEST_F(ShotFiles, AMaskAndItsShadowAreInPerspectiveAsInGl) {
    using namespace std::string_literals;
    save_row("map.png", "\xff\0\0\xff\0\0\0\0\0\xff\0\xff\0\0\0\0\0\0\xff\xff"s);
    square_with(
        R"({"alphaMode": "MASK", "pbrMetallicRoughness": {"metallicFactor": 0, "baseColorTexture": {"index": 0}}})",
        dark);
    const Scene scene = parse_scene(
        R"({"output": {"size": [800, 480]}, "camera": {"position": [1.6, 1, 1.2], "target": [0, -0.3, 0], "fov": 70},
        "models": [{"name": "m", "file": "square.gltf"}],
        "world": {"ground": {"height": -1, "color": [1, 1, 1], "mottle": 0}, "lights": {"sun": {"direction": [0, 1, -1]}},
                  "props": [{"type": "model", "node": "m"}]}})");
    EXPECT_LT(rms_difference(render(scene, RasterizerKind::cpu), render(scene, RasterizerKind::gl)), 2);
}

TEST_F(ShotFiles, AModelReflectsAsGgxSays) {
    save_row("map.png", "\x80\xd9\xd9\xff");  // leans 45 degrees towards the top of the picture
    const auto lit_from = [](const std::string& direction) {
        return R"({"sky": [0, 0, 0], "sun": {"intensity": 1, "direction": )" + direction + "}}";
    };
    // Head on, the highlight is F0 / (4 roughness^4).
    const std::string metal =
        R"({"pbrMetallicRoughness": {"baseColorFactor": [0.8, 0.4, 0.1, 1], "roughnessFactor": 0.6}})";
    EXPECT_NEAR(square_with(metal, lit_from("[0, 0, 1]")).at(32, 32).g, 0.4 / (4 * std::pow(0.6, 4)), 0.01);
    const std::string bumpy = R"({"normalTexture": {"index": 0}, "pbrMetallicRoughness": {"metallicFactor": 0}})";
    EXPECT_NEAR(square_with(bumpy, lit_from("[0, 1, 1]")).at(32, 32).r, 0.97, 0.03);
    EXPECT_NEAR(square_with(bumpy, lit_from("[0, -1, 1]")).at(32, 32).r, 0, 0.03);
}

TEST_F(ShotFiles, APlateIsUntouchedByExposureToneMapAndDither) {
    std::string levels;
    for (int pixel = 0; pixel < 64; ++pixel)
        levels += {static_cast<char>(4 * pixel), static_cast<char>(255 - pixel), 7, '\xff'};
    save_row("plate.png", levels);
    const Image image =
        render(parse_scene(R"({"output": {"size": [64, 1]}, "post": {"exposure": 2, "tonemap": "filmic", "bloom": 0.5},
        "world": {"plate": {"file": "plate.png"}, "sky": {}}})"));
    EXPECT_EQ(std::string(image.rgba.begin(), image.rgba.end()), levels);
}

TEST_F(ShotFiles, AnEvenPanoramaLightsSolidsAndParticlesByTheirAlbedo) {
    save_row("sky.png", "\xff\xff\xff\xff");
    const LinearFrame frame(ortho_scene(R"("emitters": [)" +
                                        one_particle(R"("position": [20, 0, 0], "size": 9, "color": [0.4, 0.4, 0.4],
        "draw": {"texture": "square", "lit": true, "shadows": false})") +
                                        R"(],
        "world": {"sky": {"file": "sky.png", "intensity": 2, "lighting": true}, "props": [{"type": "sphere", "radius": 12, "material": {"color": [0.25, 0.25, 0.25]}}]})"));
    for (const int y : {23, 32, 41}) EXPECT_NEAR(frame.at(32, y).r, 0.5, 0.01);
    EXPECT_NEAR(frame.at(52, 32).r, 0.8, 0.01);
    EXPECT_NEAR(frame.at(2, 2).r, 2, 0.01);
}

}  // namespace
}  // namespace plume
