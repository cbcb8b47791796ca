#include "core/parallel.h"
#include "core/simd/instruction_set.h"
#include "render/volume/volume_fixture.h"
#include "splat/volume/emission.h"

namespace plume {
namespace {

const std::string white_background = R"("world": {"background": [1, 1, 1]})";

class RayMarch : public testing::TestWithParam<RasterizerKind> {
protected:
    static VolumeImage draw(const Scene& scene, const std::vector<LitVolume>& volumes, double time = 0) {
        return draw_volumes(scene, volumes, GetParam(), time);
    }

private:
    gl::Context context_;
};

INSTANTIATE_TEST_SUITE_P(, RayMarch, testing::ValuesIn(rasterizers), [](const auto& test) {
    return std::string(rasterizer_names[static_cast<size_t>(test.param)]);
});

TEST_P(RayMarch, ASlabFollowsBeerLambert) {
    for (const double density : {0.001, 0.05, 0.2, 30.0}) {
        const VolumeImage image =
            draw(ortho_scene(white_background), {make_slab({.density = density, .scattered = {0, 0.5, 0}})});
        const double transmittance = std::exp(-20 * density);
        EXPECT_NEAR(image.at(32, 32).r, transmittance, 0.01 * transmittance + 1e-6) << density;
        EXPECT_NEAR(image.at(32, 32).g, transmittance + 0.5 * (1 - transmittance), 0.003) << density;
        EXPECT_EQ(image.at(5, 32).r, 1);
        EXPECT_EQ(image.at(32, 13).r, 1);
    }
}

TEST_P(RayMarch, AHotSlabEmitsAsMuchAsItAbsorbs) {
    // Kirchhoff's law. The temperature is uniform, and reaches past the smoke.
    const auto red_of = [](double density) {
        const auto gas_at = [=](const Vec3& at) {
            return TestGas{std::abs(at.z) < 10 ? density : 0, unit_glow_kelvin - ambient_kelvin};
        };
        return draw(ortho_scene(R"("post": {"exposure": -1})"), {make_volume({16, 16, 32}, 1, gas_at)}).at(32, 32).r;
    };
    for (const double density : {0.002, 0.05, 3.0})
        EXPECT_NEAR(red_of(density) / (0.5 * (1 - std::exp(-20 * density))), 1, 0.01) << density;
}

TEST_P(RayMarch, AFlameSheetShowsNoBands) {
    // A tilted layer of flame: every ray crosses the same two sheets, at other depths.
    LitVolume lit = make_volume({32, 16, 32}, 2, [](const Vec3& at) {
        return TestGas{.flame = glm::smoothstep(0.0, 14.0, 20 - std::abs(at.z + 0.15 * at.x))};
    });
    lit.volume.material.sheet_density = 0.15F;
    const VolumeImage image = draw(ortho_scene(white_background), {lit});
    EXPECT_LT(image.at(32, 32).r, 0.7);
    for (int x = 12; x < 52; ++x) EXPECT_NEAR(image.at(x, 32).r, image.at(32, 32).r, 0.01) << x;
}

TEST_P(RayMarch, PerspectiveRaysAreLongerOffAxisAndStartAtTheEye) {
    for (const double scale : {1e-3, 1.0, 1e3}) {
        for (const double eye : {15.0, 4.0}) {
            Scene scene = ortho_scene(white_background, fmt::format("[0, 0, {}]", eye * scale));
            scene.camera.ortho_height.reset();
            scene.camera.fov = 60;
            const LitVolume slab =
                transformed(make_slab({.density = 0.05 / scale}), glm::scale(glm::dmat4(1), Vec3(scale)));
            const VolumeImage image = draw(scene, {slab});
            const double depth = 0.05 * (10 + std::min(eye, 10.0));
            const double tangent = 30.5 / 32 * std::tan(glm::radians(30.0));
            EXPECT_NEAR(image.at(32, 32).r, std::exp(-depth), 0.003) << scale << " " << eye;
            EXPECT_NEAR(image.at(62, 32).r, std::exp(-depth * std::hypot(1, tangent)), 0.003) << scale << " " << eye;
        }
    }
}

TEST_P(RayMarch, TakesAnyAffineTransform) {
    // Mirrored, stretched to 60 m deep, and turned by 20 degrees.
    const glm::dmat4 transform = glm::scale(glm::rotate(glm::dmat4(1), glm::radians(20.0), {0, 1, 0}), {-1, 0.25, 3});
    const VolumeImage image =
        draw(ortho_scene(white_background), {transformed(make_slab({.density = 0.02}), transform)});
    EXPECT_NEAR(image.at(32, 32).r, std::exp(-0.02 * 60 / std::cos(glm::radians(20.0))), 0.003);
    EXPECT_EQ(image.at(32, 25).r, 1);
}

TEST_P(RayMarch, OverlappingVolumesMix) {
    const LitVolume red = make_slab({.density = 0.03, .scattered = {1, 0, 0}});
    const LitVolume green = make_volume({24, 24, 50}, 0.4, [](const Vec3&) {
        return TestGas{.density = 0.06, .scattered = {0, 1, 0}};
    });
    const LitVolume blue =
        transformed(make_slab({.density = 0.05, .scattered = {0, 0, 1}}), glm::translate(glm::dmat4(1), {0, 0, -70}));
    const glm::dvec4 pixel = draw(ortho_scene(R"("emitters": [])"), {blue, red, green}).at(32, 32);
    EXPECT_NEAR(pixel.r, (1 - std::exp(-1.8)) / 3, 0.006);
    EXPECT_NEAR(pixel.g, (1 - std::exp(-1.8)) * 2 / 3, 0.006);
    EXPECT_NEAR(pixel.b, std::exp(-1.8) * (1 - std::exp(-1)), 0.003);
}

TEST_P(RayMarch, ParticlesPassThroughWithoutPopping) {
    // Red squares at depths that differ by less than a slice, half transparent, in green smoke.
    std::vector<double> depths{-5, 25, 12};
    for (int index = 0; index < 7; ++index) depths.push_back(3 + 0.15 * index);
    std::vector<std::string> emitters;
    for (size_t index = 0; index < depths.size(); ++index) {
        emitters.push_back(one_particle(fmt::format(
            R"("position": [{}, 0, {}], "size": 4, "color": [1, 0, 0], "alpha": 0.5, "draw": {{"texture": "square"}})",
            4 * static_cast<int>(index) - 18, 10 - depths[index])));
    }
    const VolumeImage image = draw(ortho_scene(fmt::format(R"("emitters": [{}])", fmt::join(emitters, ", "))),
                                   {make_slab({.density = 0.1, .scattered = {0, 1, 0}})});
    for (size_t index = 0; index < depths.size(); ++index) {
        const double in_front = std::exp(-0.1 * std::clamp(depths[index], 0.0, 20.0));
        const glm::dvec4 pixel = image.at(14 + 4 * static_cast<int>(index), 32);
        EXPECT_NEAR(pixel.r, 0.5 * in_front, 0.002) << depths[index];
        EXPECT_NEAR(pixel.g, 1 - in_front + 0.5 * (in_front - std::exp(-2)), 0.003) << depths[index];
    }
}

TEST_P(RayMarch, EndsAtAHoldoutWithAnAntialiasedEdge) {
    // The box's face is 4.2 m into the smoke, and its right edge halves the pixels of column 32.
    Scene scene =
        ortho_scene(R"("world": {"props": [{"type": "box", "center": [-9.5, 0, 0], "size": [20, 20, 11.6]}]})");
    scene.output.transparent = true;
    scene.output.matte.solids = Visibility::holdout;
    const VolumeImage image = draw(scene, {make_slab({.density = 0.1, .scattered = Vec3(0.5)})});
    const double on_box = 1 - std::exp(-0.42);
    const double beside = 1 - std::exp(-2);
    for (const auto& [x, alpha] : {std::pair(28, on_box), {32, (on_box + beside) / 2}, {36, beside}}) {
        EXPECT_NEAR(image.at(x, 32).a, alpha, 0.004) << x;
        EXPECT_NEAR(image.at(x, 32).r, 0.5 * alpha, 0.004) << x;
    }
    EXPECT_EQ(image.at(2, 2), glm::dvec4(0));
}

TEST_P(RayMarch, TheBackgroundDoesNotOutlineASolidBeforeThickSmoke) {
    Scene scene =
        ortho_scene(R"("world": {"background": [1, 1, 1], "lights": {"sun": {"intensity": 0}, "sky": [0, 0, 0]},
        "props": [{"type": "sphere", "center": [0, 0, 30], "radius": 9.3, "material": {"color": [0, 0, 0], "glow": [0, 1, 0]}}]})");
    const VolumeImage opaque = draw(scene, {make_slab({.density = 2})});
    scene.output.transparent = true;
    const VolumeImage layer = draw(scene, {make_slab({.density = 2})});
    double green = 0;
    for (int index = 0; index < 24 * 24; ++index) {
        const int x = 20 + index % 24, y = 20 + index / 24;
        ASSERT_NEAR(opaque.at(x, y).r, 0, 0.002) << x << " " << y;
        ASSERT_NEAR(layer.at(x, y).a, 1, 0.002) << x << " " << y;
        green += opaque.at(x, y).g;
    }
    EXPECT_NEAR(green / (glm::pi<double>() * 9.3 * 9.3), 1, 0.02);
}

TEST_P(RayMarch, IsDimmedBehindGlassAsASplatIs) {
    const Scene scene = ortho_scene(
        R"("world": {"lights": {"sun": {"intensity": 0}, "sky": [0, 0, 0]}, "props": [{"type": "plane", "normal": [0, 0, 1],
        "material": {"type": "glass", "opacity": 0.5, "color": [0, 0, 0]}}]},
        "emitters": [{"bursts": [{"count": 1}], "position": [0, 26, -5], "size": 6, "draw": {"texture": "square"}}])");
    const VolumeImage image = draw(scene, {make_slab({.density = 0.05, .scattered = Vec3(1.0)})});
    const double glass = image.at(32, 6).r;
    ASSERT_NEAR(glass, 0.45, 0.05);
    EXPECT_NEAR(image.at(32, 32).r, 1 - std::exp(-0.5) + glass * (std::exp(-0.5) - std::exp(-1)), 0.003);
}

TEST_P(RayMarch, FadesIntoHaze) {
    const Scene scene = ortho_scene(R"("world": {"haze": {"distance": 100}})");
    // The integral of e^(-0.05 s) 0.05 e^(-(90 + s) / 100) over the slab. The haze's own light is the same in both.
    const auto red_of = [&](double light) {
        return draw(scene, {make_slab({.density = 0.05, .scattered = Vec3(light)})}).at(32, 32).r;
    };
    EXPECT_NEAR(red_of(1) - red_of(0), std::exp(-0.9) * 0.05 / 0.06 * (1 - std::exp(-1.2)), 0.003);
}

TEST_P(RayMarch, MotionBlurSpreadsAnEdgeOverTheDistanceMoved) {
    // Opaque smoke crosses 12 pixels while the shutter is open, or the camera does.
    const LitVolume block =
        make_volume({96, 96, 16}, 0.25, [](const Vec3&) { return TestGas{.density = 3, .scattered = Vec3(1.0)}; });
    const auto scene_with = [](std::string_view camera) {
        return parse_scene(fmt::format(R"({{"output": {{"size": [128, 128], "fps": 30}},
            "camera": {{"ortho_height": 128, "shutter": 360, {}}}}})",
                                       camera));
    };
    const Scene still = scene_with(R"("position": [0, 0, 100], "target": [0, 0, 0])");
    const Scene panning = scene_with(R"("position": {"keys": [[0, [-360, 0, 100]], [2, [360, 0, 100]]]},
                                        "target": {"keys": [[0, [-360, 0, 0]], [2, [360, 0, 0]]]})");
    const VolumeImage sharp = draw(still, {block});
    for (const VolumeImage& image : {draw(still, {moving(block, {360, 0, 0})}), draw(panning, {block}, 1)}) {
        for (int x = 64; x < 96; ++x) {
            double mean = 0;
            for (int offset = -6; offset < 6; ++offset)
                mean += (sharp.at(x + offset, 64).r + sharp.at(x + offset + 1, 64).r) / 24;
            EXPECT_NEAR(image.at(x, 64).r, mean, 0.03) << x;
            EXPECT_NEAR(image.at(64, x).r, sharp.at(64, x).r, 0.003) << x;
        }
    }
    EXPECT_NEAR(draw(panning, {moving(block, {360, 0, 0})}, 1).at(80, 64).r, 0, 1e-3);
}

TEST_P(RayMarch, MotionBlurDoesNotCrossAHoldoutInFront) {
    Scene scene = ortho_scene(R"("world": {"props": [{"type": "box", "center": [-9.5, 0, 30], "size": [20, 20, 2]}]})");
    scene.camera.shutter = 360;
    scene.output.transparent = true;
    scene.output.matte.solids = Visibility::holdout;
    const VolumeImage image = draw(scene, {moving(make_slab({.density = 1}), {200, 0, 0})});
    EXPECT_NEAR(image.at(31, 32).a, 0, 0.002);
    EXPECT_NEAR(image.at(32, 32).a, 0.5, 0.002);
    EXPECT_NEAR(image.at(33, 32).a, 1, 0.002);
}

/// A lumpy, turning ball of soot and flame, which stands on the ground among particles, a solid and glass.
struct BusyScene {
    Scene scene = parse_scene(R"({"output": {"size": [150, 100]}, "post": {"dither": false},
        "camera": {"position": [14, 9, 38], "target": [0, 0, 0], "shutter": 180},
        "world": {"background": [0.1, 0.2, 0.3], "haze": {"distance": 300}, "ground": {"height": -7}, "props": [
            {"type": "box", "center": [-6, 0, 6], "size": [3, 14, 3]},
            {"type": "sphere", "center": [7, -2, 9], "radius": 3, "material": {"type": "glass"}}]},
        "emitters": [{"bursts": [{"count": 300}], "shape": {"type": "box", "size": [24, 20, 24]}, "size": 0.8,
                      "color": [0.2, 1, 0.3], "alpha": 0.7}]})");
    std::vector<LitVolume> volumes{
        moving(make_volume({32, 32, 32}, 0.8,
                           [](const Vec3& at) {
                               const double inside =
                                   9 - glm::length(at) + 2 * std::sin(0.7 * at.x) * std::sin(0.6 * at.y + 0.5 * at.z);
                               return TestGas{at.x < 0 ? 2 * glm::smoothstep(0.0, 2.0, inside) : 0,
                                              1500 * glm::smoothstep(-2.0, 2.0, inside),
                                              glm::smoothstep(0.0, 3.0, inside), Vec3(0.2 + 0.015 * at.y)};
                           }),
               {30, 120, 0})};

    BusyScene() { volumes[0].volume.material.sheet_density = 1; }
};

TEST(VolumeBackEnds, Agree) {
    const gl::Context context;
    const BusyScene busy;
    const Image cpu = draw_volumes(busy.scene, busy.volumes, RasterizerKind::cpu).srgb8;
    EXPECT_GT(rms_difference(cpu, draw_volumes(busy.scene, {}, RasterizerKind::cpu).srgb8), 20);
    EXPECT_LT(rms_difference(cpu, draw_volumes(busy.scene, busy.volumes, RasterizerKind::gl).srgb8), 1);
}

TEST(VolumeBackEnds, TheCpuIsIdenticalForEveryThreadCountAndInstructionSet) {
    const gl::Context context;
    const BusyScene busy;
    const auto draw = [&] { return draw_volumes(busy.scene, busy.volumes, RasterizerKind::cpu).linear.pixels; };
    const auto first = draw();
    for (const int threads : {1, 5}) {
        const ThreadLimit limit(threads);
        EXPECT_TRUE(draw() == first) << threads;
    }
    for (const std::string_view name : instruction_sets()) {
        cap_instruction_set(name);
        EXPECT_TRUE(draw() == first) << name;
    }
    cap_instruction_set("");
}

}  // namespace
}  // namespace plume
