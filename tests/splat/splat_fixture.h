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
    FrameView frame_view{.size = frame,
                         .camera = {.position = Vec3(0, 0, 200), .target = Vec3(0.0), .ortho_height = frame.height}};

    /// Adds an emitter whose particles are born at time 0 and live for one second.
    Emitter& add(const Look& look, const Vec3& position = Vec3(0.0), int64_t count = 1, const Vec3& box = Vec3(0.0)) {
        frame_view.emitters.push_back({look, setup.detail, position});
        const std::string name = std::to_string(setup.emitters.size());
        setup.emitters.push_back(with_look(
            {.name = name, .position = position, .shape = BoxShape{box}, .bursts = {{0, count}}, .life = 1}, look));
        return setup.emitters.back();
    }

    TestImage draw(double time = 0) const {
        Simulation simulation(setup);
        simulation.advance_to(time);
        SplatBuilder builder(frame_view);
        builder.build(simulation, time);
        TileRasterizer rasterizer(frame);
        const auto pixels = rasterizer.draw(builder.splats(), builder.atlas(), builder.dynamic_lighting());
        return {{pixels.begin(), pixels.end()}};
    }
};

}  // namespace plume
