#pragma once

#include <glm/gtc/packing.hpp>
#include <numbers>

#include "raster/tile_rasterizer.h"
#include "sim/support.h"
#include "splat/splat_builder.h"

namespace plume {

inline constexpr double pi = std::numbers::pi;
/// Not a multiple of the tile size, so that partial tiles are tested.
inline constexpr Size frame{150, 100};

/// A rendered frame, with the measurements that tests make on it.
struct TestImage {
    std::vector<HalfPixel> pixels;

    /// Pixels are counted from the centre of the image, with Y up.
    Vec3 light_at(int x, int y) const { return at(x, y); }
    double opacity_at(int x, int y) const { return 1 - at(x, y).a; }
    glm::dvec4 at(int x, int y) const {
        const HalfPixel& pixel = pixels.at((frame.height / 2 - 1 - y) * frame.width + frame.width / 2 + x);
        return glm::unpackHalf4x16(std::bit_cast<uint64_t>(pixel));
    }

    /// The sum over all pixels of the red light times `weight` of the pixel's centre.
    template <class Weight>
    double moment(const Weight& weight) const {
        double sum = 0;
        for (int y = -frame.height / 2; y < frame.height / 2; ++y) {
            for (int x = -frame.width / 2; x < frame.width / 2; ++x) sum += at(x, y).r * weight(Vec2(x, y) + 0.5);
        }
        return sum;
    }
    double total() const {
        return moment([](const Vec2&) { return 1.0; });
    }
    /// The mean red light over a central square, `side` pixels wide.
    double mean(int side) const {
        return moment([=](const Vec2& at) { return 2 * std::max(std::abs(at.x), std::abs(at.y)) < side; }) / side /
               side;
    }
};

/// Renders particles with no GL. The camera is orthographic and looks down the Z axis, at one pixel per metre.
struct SplatFixture {
    SimulationSetup setup;
    RenderScene scene{.size = frame,
                      .camera = {.position = Vec3(0, 0, 200), .target = Vec3(0.0), .ortho_height = frame.height}};

    /// Adds an emitter whose particles are born at time 0 and live for one second.
    Emitter& add(const Look& look, const Vec3& position = Vec3(0.0), int64_t count = 1, const Vec3& box = Vec3(0.0)) {
        scene.emitters.push_back({look, setup.detail, position});
        const std::string name = std::to_string(setup.emitters.size());
        setup.look_inputs[name] = {look.color, look.history(), look.is_card()};
        setup.emitters.push_back(
            {.name = name, .position = position, .shape = BoxShape{box}, .bursts = {{0, count}}, .life = 1});
        return setup.emitters.back();
    }

    TestImage draw(double time = 0, double speed = 1) const {
        Simulation simulation(setup);
        simulation.advance_to(time);
        SplatBuilder builder(scene);
        builder.build(simulation, time, speed);
        TileRasterizer rasterizer(frame);
        const auto pixels = rasterizer.draw(builder.splats(), builder.atlas(), builder.dynamic_lighting());
        return {{pixels.begin(), pixels.end()}};
    }
};

inline Look square_look(double size, const Vec3& color, double alpha = 1, BlendMode blend = BlendMode::alpha) {
    return {.size = size, .color = Color{color}, .alpha = alpha, .draw = Sprite{BuiltInTexture::square, {blend}}};
}

/// Red and green above blue and white, each 8 texels square.
inline TextureFile quadrant_texture() {
    const std::array<glm::vec4, 4> colors{{{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}, {1, 1, 1, 1}}};
    auto image = std::make_shared<LinearImage>(LinearImage{{16, 16}});
    for (int index = 0; index < 256; ++index) image->pixels.push_back(colors[index / 128 * 2 + index % 16 / 8]);
    return {{"quarters.png", image}};
}

/// The analytic textures, with the area that each covers at a size of 1.
inline const std::pair<BuiltInTexture, double> exact_footprints[] = {
    {BuiltInTexture::square, 1}, {BuiltInTexture::disc, pi / 4}, {BuiltInTexture::soft, pi / 12}};

inline constexpr ParticleMaterial additive{BlendMode::add};

inline Vec2 centroid_of(const TestImage& image) {
    return Vec2(image.moment([](const Vec2& at) { return at.x; }), image.moment([](const Vec2& at) { return at.y; })) /
           image.total();
}

inline SplatFixture blade_fixture(const Look& look) {
    SplatFixture fixture;
    Emitter& emitter = fixture.add(look, {0, -40, 0});
    emitter.velocity = Vec3(0, 160, 0);
    emitter.travel = 0.5;
    emitter.life = 100;
    return fixture;
}

}  // namespace plume
