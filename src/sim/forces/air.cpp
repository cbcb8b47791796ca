#include "sim/forces/air.h"

#include "sim/air/flow.h"
#include "sim/air/sampler.h"
#include "sim/air/setting.h"
#include "sim/clock.h"
#include "sim/setup.h"

namespace plume {
namespace {

/// The region in which the air acts at full strength. It includes the sources, so one near a side is not faded.
Bounds core_of(const Air& air, const Bounds& box) {
    Bounds core{box.low + air.fade * box.size(), box.high - air.fade * box.size()};
    for (const AirSource& source : air.sources) {
        core.grow(source.position.bounds().padded(source.radius.bounds().high.x));
    }
    const Bounds most = box.padded(-0.5 * air.cell);
    return {glm::clamp(core.low, most.low, most.high), glm::clamp(core.high, most.low, most.high)};
}

class AirActor final : public Actor {
public:
    AirActor(const Air& air, const Setup& setup, std::span<const air::Triangle> walls)
        : clock_(setup.clock()),
          breeze_(setup, air),
          grid_({air::box_of(air), air.cell}, walls),
          flow_(air, grid_),
          sampler_(grid_, walls, core_of(air, grid_.bounds())) {
        if (!evolves()) settle_to_average();
    }

    void act(const Stride& stride, const Column& strength, Pushes& pushes) const override {
        static thread_local Columns velocities;
        static thread_local Column lots;
        (stride.batch.dice() / "fade").roll(lots);
        sampler_.sample(stride.midway, lots, stride.batch.count(), velocities);
        add_scaled(pushes.air, strength, velocities, stride.batch.count());
    }

    bool evolves() const override { return clock_.loop_steps == 0; }

    void begin_step(int64_t step) override {
        if (!evolves()) return;
        const Vec3 wind = advance(step);
        sampler_.update(flow_.velocity(), wind);
    }

    std::vector<float> memory() const override { return flow_.memory(); }

    void recall(std::span<const float> memory, int64_t step) override {
        if (!evolves()) return;
        flow_.recall(memory);
        sampler_.update(flow_.velocity(), breeze_.at(clock_.time_of(static_cast<double>(step) + 0.5)));
    }

private:
    /// Simulates one step and returns the ambient wind during it.
    Vec3 advance(int64_t step) {
        const auto tick = static_cast<double>(step);
        const Vec3 wind = breeze_.at(clock_.scene_time(step, tick + 0.5));
        flow_.advance(clock_.scene_time(step, tick), 1 / clock_.steps_per_second, wind);
        return wind;
    }

    /// A flow never repeats, so a loop uses its average over the first period after the warm-up. The average is
    /// divergence-free too.
    void settle_to_average() {
        const auto first_step = static_cast<int64_t>(clock_.tick_of(0));
        for (int64_t step = 0; step < first_step; ++step) advance(step);
        const float weight = 1 / static_cast<float>(clock_.loop_steps);
        air::Layers mean(grid_);
        Vec3 mean_wind(0.0);
        for (int64_t step = first_step; step < first_step + clock_.loop_steps; ++step) {
            mean_wind += advance(step) * double{weight};
            parallel_for(3, [&](size_t axis) {
                const air::Layer& now = flow_.velocity()[axis];
                for (size_t index = 0; index < grid_.size(); ++index) mean[axis][index] += now[index] * weight;
            });
        }
        sampler_.update(mean, mean_wind);
    }

    Clock clock_;
    air::Breeze breeze_;
    air::Grid grid_;
    air::Flow flow_;
    air::Sampler sampler_;
};

}  // namespace

Fields AirSource::fields() {
    constexpr Varies keyed = Varies::in_time;
    return {{"position", slot(position, coordinate_limits, keyed), "The centre of its sphere."},
            {"radius", slot(radius, extent_limits, keyed), "The radius of its sphere."},
            {"velocity", slot(velocity, velocity_limits, keyed),
             "The air in the sphere is held at this velocity. Left out, it moves freely."},
            {"heat", slot(heat, {-1e6, 1e6, "m/s²"}, keyed),
             "The upward acceleration of the air that passes through, fading as it cools. Below 0 the air sinks."},
            {"expansion", slot(expansion, {-1e4, 1e4, "1/s"}, keyed),
             "How many times its own volume of air it gives off each second, for a blast. Below 0 it sucks."},
            {"strength", slot(strength, {0, 1e3, ""}, keyed),
             "Multiplies `velocity`, `heat` and `expansion`. At 0 the source is off, and the air moves freely."},
            {"name", slot(name), "For `--set`."}};
}

Fields Air::fields() {
    return {{"center", slot(center, coordinate_limits), "The centre of the box."},
            {"size", slot(size, length_limits), "The full extent. It is rounded up to whole cells."},
            {"cell", slot(cell, {1e-4, 1e5, "m"}), "The side of a cell. Half the size costs eight times as much."},
            {"sources", list_slot(sources, 0, most_list_items), "Spheres that blow, heat or expand the air."},
            {"cooling", slot(cooling, {0, 1e3, "1/s"}), "Heat falls to 37% in 1/`cooling` seconds."},
            {"vorticity", slot(vorticity, {0, 100, "1/s"}),
             "Vorticity confinement: restores small swirls lost on the grid. At 0 the flow is smooth; at 8 it boils."},
            {"friction", slot(friction, {0, 10, ""}),
             "The drag coefficient of walls. It thickens a flow along a wall and makes it roll."},
            {"fade", slot(fade, {0, 0.5, ""}),
             "The fraction of the box, at each side, over which its effect on particles fades out."}};
}

std::unique_ptr<Actor> Air::start(const Surroundings& surroundings) const {
    const Setup& setup = surroundings.setup;
    const auto walls = air::wall_triangles(air::walls_of(setup, *this), air::box_of(*this).padded(2 * cell));
    return std::make_unique<AirActor>(*this, setup, walls);
}

}  // namespace plume
