/// From particles to pixels, with no GL: `SplatBuilder`, then `TileRasterizer`.

#include "core/parallel.h"
#include "core/simd/instruction_set.h"
#include "splat/light/blackbody.h"
#include "splat/light/sweep.h"
#include "splat/splat_fixture.h"

namespace plume {
namespace {

Look square(double size, const Vec3& color, double alpha = 1, BlendMode blend = BlendMode::alpha) {
    return {.size = size, .color = Color{color}, .alpha = alpha, .draw = Sprite{BuiltInTexture::square, {blend}}};
}

/// Red and green above blue and white, each 8 texels square.
TextureFile quadrant_texture() {
    const std::array<glm::vec4, 4> colors{{{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}, {1, 1, 1, 1}}};
    auto image = std::make_shared<LinearImage>(LinearImage{{16, 16}});
    for (int index = 0; index < 256; ++index) image->pixels.push_back(colors[index / 128 * 2 + index % 16 / 8]);
    return {{"quarters.png", image}};
}

/// The analytic textures, with the area that each covers at a size of 1.
const std::pair<BuiltInTexture, double> exact_footprints[] = {
    {BuiltInTexture::square, 1}, {BuiltInTexture::disc, pi / 4}, {BuiltInTexture::soft, pi / 12}};

TEST(Sprite, ASquareCoversItsPixelsExactly) {
    SplatFixture fixture;
    fixture.add(square(40, {1, 0.5, 2}, 0.5), {-10, 20, 0});
    const TestImage image = fixture.draw();
    for (int y = -50; y < 50; ++y) {
        for (int x = -75; x < 75; ++x) {
            const double coverage = x >= -30 && x < 10 && y >= 0 && y < 40 ? 0.5 : 0;
            ASSERT_TRUE(near(image.light_at(x, y), Vec3(1, 0.5, 2) * coverage, 1e-5)) << x << " " << y;
            ASSERT_NEAR(image.opacity_at(x, y), coverage, 1e-5);
        }
    }
}

TEST(Sprite, ConservesLightAndPositionAtAnySize) {
    for (const auto& [texture, area] : exact_footprints) {
        for (const double size : {0.01, 0.3, 1.0, 2.5, 7.0, 60.0}) {
            for (const Vec2& position : {Vec2(0), Vec2(0.5), Vec2(0.2, 0.5), Vec2(-11.3, -13.9)}) {
                SplatFixture fixture;
                fixture.add({.size = size, .draw = Sprite{texture}}, Vec3(position, 0));
                const TestImage image = fixture.draw();
                SCOPED_TRACE(testing::Message() << area << " " << size << " " << position.x);
                EXPECT_NEAR(image.total() / (area * size * size), 1, texture == BuiltInTexture::disc ? 0.08 : 0.05);
                EXPECT_NEAR(image.moment([](const Vec2& at) { return at.x; }) / image.total(), position.x, 0.1);
            }
        }
    }
}

TEST(Sprite, ATextureConservesLightAtAnySize) {
    const decltype(Sprite::texture) textures[] = {BuiltInTexture::puff, BuiltInTexture::flame, quadrant_texture()};
    for (const auto& texture : textures) {
        const auto light_per_area = [&](double size) {
            SplatFixture fixture;
            fixture.add({.size = size, .draw = Sprite{texture, {BlendMode::add}}}, Vec3(0.0), 200, {10, 10, 0});
            return fixture.draw().total() / (size * size);
        };
        const double large = light_per_area(64);
        for (const double size : {0.05, 1.0, 3.0, 11.0}) EXPECT_NEAR(light_per_area(size) / large, 1, 0.03) << size;
    }
}

TEST(Sprite, MotionBlurConservesLightAndHasTheVarianceOfItsStreak) {
    const Vec2 heading(0.8, 0.6);
    for (const auto& [texture, area] : exact_footprints) {
        for (const double size : {0.2, 3.0, 12.0}) {
            SplatFixture fixture;
            fixture.add({.size = size, .draw = Sprite{texture}}).velocity = VectorValue(Vec3(heading * 2400.0, 0));
            const auto variance = [&](const TestImage& image) {
                return image.moment([&](const Vec2& at) { return std::pow(glm::dot(at, heading), 2); }) / image.total();
            };
            const TestImage sharp = fixture.draw();
            fixture.frame_view.camera.shutter = 180;  // 40 pixels at 30 fps
            const TestImage blurred = fixture.draw();
            SCOPED_TRACE(testing::Message() << area << " " << size);
            EXPECT_NEAR(blurred.total() / (area * size * size), 1, 0.05);
            // The antialiased edge is stretched too, which matters in a splat of a pixel or two.
            EXPECT_NEAR(std::sqrt(12 * (variance(blurred) - variance(sharp))), 40, size < 4 ? 10 : 2);
        }
    }
}

TEST(Sprite, ShrinksWithDistanceAndIsCulledBehindTheCamera) {
    for (const double z : {0.0, 100.0, 300.0}) {
        SplatFixture fixture;
        fixture.frame_view.camera.ortho_height.reset();
        fixture.frame_view.camera.fov = 90;
        fixture.add(square(40, Vec3(1)), {0, 0, z});
        EXPECT_NEAR(fixture.draw().total(), z < 200 ? std::pow(40 * 50 / (200 - z), 2) : 0, 0.01);
    }
}

TEST(Sprite, ATextureIsUprightAndRotatesAnticlockwise) {
    for (const int angle : {0, 90}) {
        SplatFixture fixture;
        fixture.add({.size = 40, .draw = Sprite{.texture = quadrant_texture(), .angle = angle}});
        const TestImage image = fixture.draw();
        EXPECT_TRUE(near(image.light_at(-10, 10), angle == 0 ? Vec3(1, 0, 0) : Vec3(0, 1, 0), 1e-3));
        EXPECT_TRUE(near(image.light_at(-10, -10), angle == 0 ? Vec3(0, 0, 1) : Vec3(1, 0, 0), 1e-3));
    }
}

TEST(Sprite, ASheetPlaysRowByRowAndBlendsBetweenCellsWithoutBleeding) {
    TextureFile sheet = quadrant_texture();
    sheet.columns = sheet.rows = 2;
    SplatFixture fixture;
    fixture.add({.size = 40, .draw = Sprite{sheet}});
    const std::pair<double, Vec3> expectations[] = {
        {0, {1, 0, 0}}, {0.0625, {0.75, 0.25, 0}}, {0.25, {0, 1, 0}}, {0.375, {0, 0.5, 0.5}}, {0.99, {1, 1, 1}}};
    for (const auto& [time, color] : expectations) {
        const TestImage image = fixture.draw(time);
        for (const int corner : {-20, 0, 19}) EXPECT_TRUE(near(image.light_at(corner, corner), color, 0.01)) << time;
    }
}

TEST(DrawOrder, IsByDepthAcrossEmittersAndBlendModesThenByEmitter) {
    SplatFixture fixture;
    fixture.add(square(10, {1, 0, 0}, 0.5), {0, 0, 1});
    fixture.add(square(10, {0, 1, 0}, 0.5), {0, 0, -1});
    fixture.add(square(10, {0, 0, 1}, 1, BlendMode::add), {0, 0, 0});
    EXPECT_TRUE(near(fixture.draw().light_at(0, 0), {0.5, 0.25, 0.5}, 1e-5));
    EXPECT_NEAR(fixture.draw().opacity_at(0, 0), 0.75, 1e-5);
    fixture.setup.emitters[1].position = Vec3(0, 0, 1);
    EXPECT_TRUE(near(fixture.draw().light_at(0, 0), {0.25, 0.5, 0.25}, 1e-5));
}

TEST(DrawOrder, ManyLayersBlendBackToFrontAndTiesGoById) {
    for (const double thickness : {0.0, 1e-3, 300.0}) {
        SplatFixture fixture;
        Look look = square(4, Vec3(1), 0.002);
        look.color.min = Vec3(0.0);
        look.color.per_channel = true;
        fixture.add(look, Vec3(0.0), 20'000, {0, 0, thickness});

        std::vector<std::pair<float, Vec3>> layers;
        Simulation simulation(fixture.setup);
        simulation.advance_to(0);
        simulation.visit_in_order([&](const Simulation::Chunk& block_view) {
            Column3 colors;
            ValueEvaluator(look.color, "color").evaluate(block_view.batch, colors);
            for (size_t row = 0; row < block_view.batch.count(); ++row) {
                layers.emplace_back(block_view.batch.block.position[2][row] - 200, colors.at(row));
            }
        });
        std::ranges::stable_sort(layers, {}, &std::pair<float, Vec3>::first);
        Vec3 light(0.0);
        for (const auto& image : layers) light = glm::mix(light, image.second, 0.002);
        EXPECT_TRUE(near(fixture.draw().light_at(0, 0), light, 1e-3)) << thickness;
    }
}

TEST(TileRasterizer, IsIdenticalForEveryThreadCountAndInstructionSet) {
    SplatFixture fixture;
    fixture.frame_view.camera.shutter = 180;
    const decltype(Sprite::texture) textures[] = {BuiltInTexture::soft, BuiltInTexture::disc, BuiltInTexture::square,
                                                  BuiltInTexture::puff, quadrant_texture()};
    for (const auto& texture : textures) {
        const Sprite sprite{.texture = texture, .material = {.lit = true}, .angle = {0, 360}};
        const Look look{.size = {0.1, 9}, .color = Color{{1, 0.6, 0.3}}, .alpha = 0.1, .draw = sprite};
        fixture.add(look, Vec3(0.0), 3000, {170, 110, 50}).velocity = VelocityCone{.spread = 180, .speed = {0, 300}};
    }
    fixture.add({.size = 5, .temperature = NumberValue(1000, 1500), .draw = Sprite{.material = {BlendMode::add}}},
                Vec3(0.0), 500, Vec3(30));

    const TestImage first = fixture.draw();
    ASSERT_GT(first.mean(100), 0.05);
    for (const int threads : {1, 2, 7}) {
        const ThreadLimit limit(threads);
        EXPECT_TRUE(fixture.draw().pixels == first.pixels) << threads;
    }
    for (const std::string_view name : instruction_sets()) {
        cap_instruction_set(name);
        EXPECT_TRUE(fixture.draw().pixels == first.pixels) << name;
    }
    cap_instruction_set("");
}

TEST(TileRasterizer, DoesNotDependOnThePreviousFrame) {
    SplatFixture fixture;
    const Look smoke{.size = 6, .alpha = 0.2, .temperature = 1200, .draw = Sprite{.material = {.lit = true}}};
    Emitter& emitter = fixture.add(smoke, {-50, 0, 0}, 2000, Vec3(30));
    emitter.velocity = VectorValue({200, 0, 0});
    emitter.life = {0.1, 1};
    Simulation simulation(fixture.setup);
    SplatBuilder builder(fixture.frame_view);
    TileRasterizer rasterizer(frame);
    for (const double time : {0.0, 0.5, 1.0}) {
        simulation.advance_to(time);
        builder.build(simulation, time);
        EXPECT_TRUE(std::ranges::equal(rasterizer.draw(builder.splats(), builder.atlas(), builder.dynamic_lighting()),
                                       fixture.draw(time).pixels))
            << time;
    }
}

TEST(Sprite, OverlapWidensOnlySparseSmokeAndConservesOpacity) {
    const auto draw = [](double overlap, int64_t count) {
        SplatFixture fixture;
        fixture.add({.size = 4, .alpha = 0.1, .draw = Sprite{.material = {.lit = true}, .overlap = overlap}}, Vec3(0.0),
                    count, Vec3(8));
        return fixture.draw();
    };
    const auto opacity_sum_and_peak = [](const TestImage& image) {
        std::pair<double, double> sum_and_peak;
        for (int index = 0; index < 60 * 60; ++index) {
            const double opacity = image.opacity_at(index % 60 - 30, index / 60 - 30);
            sum_and_peak = {sum_and_peak.first + opacity, std::max(sum_and_peak.second, opacity)};
        }
        return sum_and_peak;
    };
    const auto [area, peak] = opacity_sum_and_peak(draw(20, 1));
    EXPECT_NEAR(area, 0.1 * 16 * pi / 12, 0.03);
    EXPECT_LT(peak, 0.1 / 5);
    EXPECT_NEAR(opacity_sum_and_peak(draw(2, 5000)).first / opacity_sum_and_peak(draw(0, 5000)).first, 1, 0.01);
}

TEST(Detail, ConservesOpacityAndLight) {
    for (const double detail : {0.1, 1.0, 10.0}) {
        for (const double alpha : {0.1, 1.0}) {
            SplatFixture fixture{{.detail = detail}};
            fixture.add(square(0.2 / std::sqrt(alpha), Vec3(1), alpha, BlendMode::add), Vec3(0.0), 1000, Vec3(50));
            EXPECT_NEAR(fixture.draw().total(), 1000 * 0.2 * 0.2, 0.2) << detail << " " << alpha;
        }
        // An optical depth of 1.
        SplatFixture fixture{{.detail = detail}};
        fixture.add(square(2, Vec3(1), 0.1), Vec3(0.0), 25'000, Vec3(100));
        EXPECT_NEAR(fixture.draw().mean(90), 1 - std::exp(-1), 0.02) << detail;
    }
}

TEST(SmokeLight, SweptOpticalDepthThroughASlabIsDensityTimesPathLength) {
    const LightGrid grid{.count = {48, 48, 48}};
    for (int axis = 0; axis < 3; ++axis) {
        // Ten cells thick, across `axis`.
        ScalarVolume density(grid.point_count());
        const glm::ivec3 strides = grid.strides();
        for (size_t point = 0; point < density.size(); ++point) {
            const size_t position = point / strides[axis] % 48;
            density[point] = position >= 19 && position < 29 ? 0.1F : 0;
        }
        for (const int side : {-1, 1}) {
            for (Vec3 to_light : {Vec3(0.0), Vec3(0.3, -0.45, 0.2)}) {
                to_light[axis] = side;
                ScalarVolume depth;
                sweep_optical_depth(grid, density, {glm::normalize(to_light)}, depth);
                const int middle = 24 * (strides.x + strides.y + strides.z);
                EXPECT_NEAR(depth.at(middle + 8 * side * strides[axis]), 0, 1e-6);
                EXPECT_NEAR(depth.at(middle - 8 * side * strides[axis]), glm::length(to_light), 1e-4);
            }
        }
    }
}

TEST(SmokeLight, SunlightThroughAUniformSlabFollowsBeerLambert) {
    // Black smoke from y = -20 to 20, seen from the side. Additive white probes measure the light inside it.
    constexpr double extinction = 0.05;
    const auto light_at = [](double y, double shadow, double detail) {
        SplatFixture fixture{{.detail = detail}};
        fixture.frame_view.environment.lights = {
            .sun = {.direction = {0, 1, 0}},
            .sky = {Vec3(0.0)},
            .smoke = {.shadow_density = shadow, .anisotropy = 0, .multiple_scattering = 0}};
        const Vec3 slab(40, 40, 20);
        const auto count = std::lround(extinction * slab.x * slab.y * slab.z / 0.04);
        fixture.add({.size = 1,
                     .color = Color{Vec3(0.0)},
                     .alpha = 0.04,
                     .draw = Sprite{.texture = BuiltInTexture::square, .material = {.lit = true}}},
                    Vec3(0.0), count, slab);
        fixture.add({.size = 1, .draw = Sprite{.material = {BlendMode::add, true}}}, {0, y, 0}, 400, {30, 0, 10});
        return fixture.draw().total();
    };
    for (const double detail : {1.0, 3.0}) {
        for (const double y : {25.0, 10.0, -10.0, -25.0}) {
            const double path = std::clamp(20 - y, 0.0, 40.0);
            EXPECT_NEAR(std::log(light_at(y, 0, detail) / light_at(y, 1, detail)), extinction * path, 0.04) << y;
        }
    }
}

Vec3 blackbody_emission(double kelvin) {
    SplatFixture fixture;
    Look look = square(4, Vec3(1), 1, BlendMode::add);
    look.temperature = kelvin;
    std::get<Sprite>(look.draw).material.unit_temperature = 1500;
    fixture.add(look);
    fixture.frame_view.exposure_scale = std::min(blackbody_xyz(1500).y / blackbody_xyz(kelvin).y, 1e6);
    return fixture.draw().light_at(0, 0) / fixture.frame_view.exposure_scale;
}

TEST(Blackbody, LiesOnThePlanckianLocus) {
    // CIE 1931 (x, y), from the table in John Walker's specrend.c ("Colour Rendering of Spectra").
    for (const auto& [kelvin, x, y] :
         {std::array{1500.0, 0.5857, 0.3931}, {3000.0, 0.4369, 0.4041}, {6500.0, 0.3135, 0.3237}}) {
        const auto chromaticity = [](const Vec3& xyz) { return xyz / (xyz.x + xyz.y + xyz.z); };
        EXPECT_TRUE(near(chromaticity(blackbody_xyz(kelvin)), {x, y, 1 - x - y}, 0.003)) << kelvin;

        // Back to XYZ from linear sRGB. 1500 K is out of gamut, hence its wider tolerance.
        const Vec3 rgb = blackbody_emission(kelvin);
        const Vec3 xyz(glm::dot(rgb, {0.4124, 0.3576, 0.1805}), luminance(rgb),
                       glm::dot(rgb, {0.0193, 0.1192, 0.9505}));
        EXPECT_TRUE(near(chromaticity(xyz), {x, y, 1 - x - y}, kelvin < 1900 ? 0.03 : 0.001)) << kelvin;
    }
}

TEST(Blackbody, GetsMonotonicallyDarkerAndRedderAsItCools) {
    Vec3 hotter = blackbody_emission(2000);
    for (int kelvin = 1900; kelvin >= 0; kelvin -= 100) {
        const Vec3 emission = blackbody_emission(kelvin);
        EXPECT_LE(emission.r, hotter.r) << kelvin;
        EXPECT_LE(emission.g * hotter.r, hotter.g * emission.r) << kelvin;
        hotter = emission;
    }
    EXPECT_EQ(hotter, Vec3(0.0));
}

TEST(Blackbody, LuminanceFollowsPlancksLaw) {
    EXPECT_NEAR(luminance(blackbody_emission(1500)), 1, 1e-3);
    for (const double kelvin : {1050.0, 1350.0, 1700.0, 2700.0, 5700.0}) {
        EXPECT_NEAR(luminance(blackbody_emission(kelvin)) * blackbody_xyz(1500).y / blackbody_xyz(kelvin).y, 1, 0.02)
            << kelvin;
    }
}

}  // namespace
}  // namespace plume
