#pragma once

#include <glm/gtc/packing.hpp>
#include <numbers>

#include "sim/support.h"
#include "splat/splat_maker.h"
#include "splat/tile_splatter.h"

namespace plume {

inline constexpr double pi = std::numbers::pi;
/// Not a multiple of the tile size, so that partial tiles are tested.
inline constexpr Size frame{150, 100};

/// A rendered frame, with the measurements that tests make on it.
struct Layer {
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
struct Stage {
    Setup setup;
    Shot shot{.size = frame,
              .camera = {.position = Vec3(0, 0, 200), .target = Vec3(0.0), .ortho_height = frame.height}};

    /// Adds an emitter whose particles are born at time 0 and live for one second.
    Emitter& add(const Look& look, const Vec3& position = Vec3(0.0), int64_t count = 1, const Vec3& box = Vec3(0.0)) {
        shot.cast.push_back({look, setup.detail, position});
        const std::string name = std::to_string(setup.emitters.size());
        setup.emitters.push_back(dressed(
            {.name = name, .position = position, .shape = BoxShape{box}, .bursts = {{0, count}}, .life = 1}, look));
        return setup.emitters.back();
    }

    Layer draw(double time = 0) const {
        Simulation simulation(setup);
        simulation.advance_to(time);
        SplatMaker maker(shot);
        maker.capture(simulation, time);
        TileSplatter splatter(frame);
        const auto pixels = splatter.draw(maker.splats(), maker.atlas(), maker.world_light());
        return {{pixels.begin(), pixels.end()}};
    }
};

}  // namespace plume
