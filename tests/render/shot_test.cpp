/// Rendering for someone's shot: the lens, models' materials, plates, catchers and passes.

#include <map>

#include "render/render_helpers.h"
#include "support/files.h"
#include "support/gltf_builder.h"

namespace plume {
namespace {

/// A frame in linear light, with its passes.
struct LinearFrame {
    explicit LinearFrame(const Scene& scene, RasterizerKind rasterizer = RasterizerKind::cpu, double time = 0,
                         double speed = 1) {
        const gl::Context context;
        Renderer renderer(to_render_scene(scene), rasterizer, {.linear = true});
        Simulation simulation(to_simulation_setup(scene));
        simulation.advance_to(time);
        renderer.capture(simulation, 0, time, speed);
        renderer.draw();
        renderer.read(frame);
    }
    glm::vec4 at(int x, int y) const { return frame.linear.pixels.at(y * frame.linear.size.width + x); }
    float pass(const std::string& name, int x, int y) const {
        const auto channel = std::ranges::find(frame.passes, name, &FrameChannel::name);
        return channel != frame.passes.end() ? channel->values.at(y * frame.linear.size.width + x) : NAN;
    }
    /// The sum of red, and its variance along X and Y about the centre.
    Vec3 moments() const {
        Vec3 sums(0.0);
        const Size size = frame.linear.size;
        for (int y = 0; y < size.height; ++y) {
            for (int x = 0; x < size.width; ++x) {
                const Vec2 offset = Vec2(x, y) + 0.5 - 0.5 * Vec2(size.width, size.height);
                sums += double{at(x, y).r} * Vec3(1, offset * offset);
            }
        }
        return {sums.x, sums.y / sums.x, sums.z / sums.x};
    }

    Frame frame;
};

/// With 50 pixels to the metre at the origin, which is in focus. What is 5 m nearer has a circle of confusion of 25
/// pixels' radius for each metre of aperture.
Scene lens_scene(const std::string& members, double aperture) {
    return parse_scene(fmt::format(R"({{"output": {{"size": [96, 96]}}, {},
        "camera": {{"position": [0, 0, 10], "target": [0, 0, 0], "fov": {}, "aperture": {}}}}})",
                                   members, glm::degrees(2 * std::atan(0.096)), aperture));
}

/// Convolving with a disc of radius r keeps the sum, and adds r² / 4 to the variance.
void expect_convolved(const std::string& members, double variance_tolerance, double radius = 10) {
    for (const RasterizerKind rasterizer : rasterizers) {
        const Vec3 sharp = LinearFrame(lens_scene(members, 0), rasterizer).moments();
        const Vec3 soft = LinearFrame(lens_scene(members, radius / 25), rasterizer).moments();
        EXPECT_NEAR(soft.x / sharp.x, 1, 0.04) << members;
        for (const int axis : {1, 2})
            EXPECT_NEAR(soft[axis] - sharp[axis], radius * radius / 4, variance_tolerance) << members;
    }
}

TEST(DepthOfField, ParticlesOfEveryKindKeepTheirLight) {
    for (const std::string look :
         {R"("size": 0.02, "draw": {"texture": "disc", "blend": "add"})",
          R"("size": 0.3, "draw": {"texture": "disc", "blend": "add"})", R"("size": 0.4, "draw": {"blend": "add"})",
          R"("size": 0.3, "draw": {"texture": "square", "blend": "add"})",
          R"("size": 0.02, "velocity": [1, 0, 0], "draw": {"type": "line", "length": 0.3, "blend": "add"})"})
        expect_convolved(R"("emitters": [)" + one_particle(R"("position": [0, 0, 5], )" + look) + "]", 3);
}

TEST(DepthOfField, SolidsBlurByTheirDistanceFromTheFocus) {
    const auto square = [](int z) {
        return fmt::format(R"("world": {{"props": [{{"type": "box", "center": [0, 0, {}], "size": [0.3, 0.3, 0.001],
            "material": {{"color": [0, 0, 0], "glow": [1, 1, 1]}}}}]}})",
                           z);
    };
    expect_convolved(square(5), 5);
    EXPECT_NEAR(LinearFrame(lens_scene(square(0), 0.4)).moments().y, LinearFrame(lens_scene(square(0), 0)).moments().y,
                0.05);
}

TEST(DepthOfField, VolumesBlurToo) {
    expect_convolved(R"("warmup": 0.1, "world": {"lights": {"sun": {"intensity": 0}, "sky": [1, 1, 1]}},
        "forces": [{"type": "air", "center": [0, 0, 5], "size": [0.6, 0.6, 0.6], "cell": 0.02, "volume": {"wildness": 0},
                    "sources": [{"position": [0, 0, 5], "radius": 0.12, "smoke": 3, "noise": 0}]}])",
                     1, 4);  // a volume's blur is limited to 5% of the height
}

TEST(SolidMotionBlur, SpreadsAPropOverItsPathAndFollowsTheRetime) {
    // 600 m/s is 20 pixels in a frame.
    Scene scene = ortho_scene(
        R"("world": {"props": [{"type": "box", "size": [10, 10, 1], "material": {"color": [0, 0, 0], "glow": [1, 1, 1]},
        "motion": {"offset": {"keys": [[-1, [-600, 0, 0]], [1, [600, 0, 0]]]}}}]})");
    const Vec3 sharp = LinearFrame(scene).moments();
    scene.camera.shutter = 180;
    for (const double speed : {1.0, -2.0, 0.0}) {
        const Vec3 blurred = LinearFrame(scene, RasterizerKind::cpu, 0, speed).moments();
        const double variance = 100 * speed * speed / 12;
        EXPECT_NEAR(blurred.x / sharp.x, 1, 0.05) << speed;
        EXPECT_NEAR(blurred.y - sharp.y, variance, 0.2 * variance + 0.01) << speed;
        EXPECT_NEAR(blurred.z, sharp.z, 0.2) << speed;
    }
}

TEST(CameraRoll, TurnsThePictureClockwiseAndKeepsTheSky) {
    Scene scene = parse_scene(
        R"({"output": {"size": [64, 64]}, "camera": {"position": [0, 1, 9], "target": [0, 1, 0], "roll": 90},
        "world": {"sky": {"zenith": [1, 0, 0], "horizon": [1, 0, 0]}, "ground": {"color": [0, 0, 0]}}})");
    const LinearFrame frame(scene);
    for (const int y : {1, 62}) {
        EXPECT_NEAR(frame.at(60, y).r, 1, 0.01);
        EXPECT_NEAR(frame.at(3, y).r, 0, 0.01);
    }
}

TEST(Exposure, FollowsItsKeys) {
    const Scene scene =
        ortho_scene(R"("post": {"exposure": {"keys": [[0, -2], [1, 4]]}}, "world": {"background": [0.5, 0.5, 0.5]})");
    EXPECT_NEAR(LinearFrame(scene).at(3, 3).r, 0.125, 1e-3);
    EXPECT_NEAR(LinearFrame(scene, RasterizerKind::gl, 0.5).at(3, 3).r, 1, 2e-3);
}

TEST(AttachedLights, MoveWithTheirProp) {
    const Scene scene = top_down_scene(R"("world": {"ground": {"color": [1, 1, 1], "mottle": 0},
        "props": [{"type": "sphere", "radius": 0.5, "name": "cart", "center": [0, -9, 0], "motion": {"offset": {"keys": [[0, [0, 0, 0]], [1, [20.5, 0, 0.5]]]}}}],
        "lights": {"sun": {"intensity": 0}, "sky": [0, 0, 0], "points": [{"attach": "cart", "position": [0, 10, 0], "intensity": 100}]}})");
    EXPECT_NEAR(LinearFrame(scene, RasterizerKind::cpu, 1).at(52, 32).r, 1, 0.02);
}

const std::string shadowed_ground =
    R"("emitters": [{"name": "smoke", "bursts": [{"count": 20000}], "position": [0, 16, 0],
        "shape": {"type": "sphere", "radius": 6}, "size": 1, "alpha": 0.1, "draw": {"lit": true}},
        {"name": "fire", "bursts": [{"count": 1}], "position": [-20, 5, 20], "size": 3, "temperature": 2000, "draw": {"blend": "add"}}],
    "world": {"ground": {"mottle": 0, "color": [0.5, 0.5, 0.5]}, "lights": {"sun": {"direction": [-1, 1, 0]}}})";

TEST(Catcher, OverTheBareGroundEqualsTheDrawnGround) {
    for (const RasterizerKind rasterizer : rasterizers) {
        for (const bool camera_moves : {false, true}) {
            Scene scene = top_down_scene(shadowed_ground);
            if (camera_moves) scene.camera.orbit.emplace();
            const LinearFrame drawn(scene, rasterizer);
            const float bare = 0.5F * (0.25F + 0.8F * std::sqrt(0.5F));
            scene.output.transparent = true;
            scene.output.matte.ground = Visibility::catcher;
            scene.output.passes = {Pass::shadow, Pass::light};
            const LinearFrame caught(scene, rasterizer);
            for (const auto& [x, y] : {std::pair(48, 32), std::pair(12, 46), std::pair(60, 4)}) {
                EXPECT_NEAR(caught.at(x, y).r + (1 - caught.at(x, y).a) * bare, drawn.at(x, y).r,
                            0.01 + 0.01 * drawn.at(x, y).r);
                EXPECT_NEAR(caught.pass("shadow.A", x, y), caught.at(x, y).a, 2e-3);
                EXPECT_NEAR(caught.pass("light.R", x, y), caught.at(x, y).r, 2e-3);
            }
            EXPECT_GT(caught.at(48, 32).a, 0.3);
            EXPECT_GT(caught.at(12, 46).r, 0.01);
        }
    }
}

TEST(Catcher, KeepsTheShadowOfASolidOnlyIfThatIsDrawn) {
    Scene scene =
        top_down_scene(R"("world": {"ground": {}, "lights": {"sun": {"direction": [-1, 1, 0]}, "sky": [0, 0, 0]},
        "props": [{"type": "sphere", "center": [0, 16, 0], "radius": 6}]})");
    scene.output.transparent = true;
    scene.output.matte = {Visibility::drawn, Visibility::catcher};
    EXPECT_NEAR(LinearFrame(scene).at(48, 32).a, 1, 0.01);
    scene.output.matte.solids = Visibility::holdout;
    EXPECT_NEAR(LinearFrame(scene).at(48, 32).a, 0, 1e-3);
}

TEST(Passes, HoldWhatIsSeenAndAreHiddenBySolids) {
    const std::string square = R"("size": 12, "life": 9, "draw": {"texture": "square")";
    Scene scene = ortho_scene(
        R"("emitters": [)" +
        one_particle(
            R"("name": "dull", "position": [-20, 0, 20], "velocity": [30, 60, 0], "color": [0.5, 0.5, 0.5], )" +
            square + "}") +
        "," +
        one_particle(R"("name": "glow", "position": [20, 0, 0], "color": [3, 0, 0], )" + square +
                     R"(, "blend": "add"})") +
        "," +
        one_particle(R"("name": "hot", "position": [0, -20, 0], "temperature": 1500, "alpha": 0.5, )" + square + "}") +
        "," + one_particle(R"("name": "fourth", "position": [0, 20, 0], )" + square + "}") + R"(],
        "world": {"props": [{"type": "box", "center": [20, 5, 39], "size": [20, 10, 2], "motion": {"offset": {"keys": [[0, [0, 0, 0]], [1, [-90, 0, 0]]]}}}]})");
    scene.output.passes = {Pass::depth, Pass::motion, Pass::emission, Pass::smoke, Pass::heat, Pass::matte};
    for (const RasterizerKind rasterizer : rasterizers) {
        const LinearFrame frame(scene, rasterizer);
        const auto expect = [&](int x, int y, const std::map<std::string, float>& channels) {
            for (const auto& [name, value] : channels)
                EXPECT_NEAR(frame.pass(name, x, y), value, 0.02) << name << " at " << x << ", " << y;
        };
        expect(12, 32,
               {{"Z", 80},
                {"motion.X", 1},
                {"motion.Y", 2},
                {"smoke.R", 0.5},
                {"smoke.A", 1},
                {"emission.R", 0},
                {"matte_dull.A", 1},
                {"matte_glow.A", 0},
                {"heat.A", 0}});
        expect(52, 35, {{"Z", 100}, {"emission.R", 3}, {"smoke.R", 0}, {"matte_glow.A", 1}});
        expect(52, 29, {{"Z", 60}, {"emission.R", 0}, {"matte_glow.A", 0}, {"motion.X", -3}});
        expect(32, 52, {{"heat.A", 0.5}, {"matte_hot.A", 0.5}});
        expect(32, 12, {{"matte_fourth.A", 1}, {"matte_dull.A", 0}});
        expect(2, 2, {{"Z", 1e10}, {"motion.X", 0}});
    }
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
