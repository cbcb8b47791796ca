#pragma once

#include "render/render_helpers.h"

namespace plume {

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

}  // namespace plume
