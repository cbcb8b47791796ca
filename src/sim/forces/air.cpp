#include "sim/forces/air.h"

#include "sim/air/environment.h"
#include "sim/air/solver/fluid_solver.h"
#include "sim/air/velocity_sampler.h"
#include "sim/clock.h"
#include "sim/simulation_setup.h"

namespace plume {
namespace {

/// The region in which the air acts at full strength. It includes the sources, so one near a side is not faded.
Bounds unfaded_region(const Air& air, const Bounds& box) {
    Bounds inner{box.min + air.fade * box.size(), box.max - air.fade * box.size()};
    for (const AirSource& source : air.sources) {
        inner.grow(source.position.bounds().padded(source.radius.bounds().max.x));
    }
    const Bounds limit = box.padded(-0.5 * air.cell);
    return {glm::clamp(inner.min, limit.min, limit.max), glm::clamp(inner.max, limit.min, limit.max)};
}

class AirField final : public ForceField {
public:
    AirField(const Air& air, const SimulationSetup& setup, std::span<const air::WallTriangle> walls)
        : clock_(setup.clock()),
          ambient_wind_(setup, air),
          grid_({air::box_of(air), air.cell}, walls),
          solver_(air, grid_),
          sampler_(grid_, walls, unfaded_region(air, grid_.bounds())) {
        if (!is_stateful()) freeze_to_time_average();
    }

    void apply(const ForceInput& input, const Column& strength, ForceAccumulator& accumulator) const override {
        static thread_local Column3 velocities;
        static thread_local Column fade_randoms;
        (input.batch.rng() / "fade").uniform(fade_randoms);
        sampler_.sample(input.midpoints, fade_randoms, input.batch.count(), velocities);
        add_scaled(accumulator.air_velocity, strength, velocities, input.batch.count());
    }

    bool is_stateful() const override { return clock_.loop_steps == 0; }

    void begin_step(int64_t step) override {
        if (!is_stateful()) return;
        const Vec3 wind = advance(step);
        sampler_.update(solver_.velocity(), wind);
    }

    std::vector<float> save_state() const override { return solver_.save_state(); }

    void restore_state(std::span<const float> state, int64_t step) override {
        if (!is_stateful()) return;
        solver_.restore_state(state);
        sampler_.update(solver_.velocity(), ambient_wind_.at(clock_.time_of(static_cast<double>(step) + 0.5)));
    }

private:
    /// Simulates one step and returns the ambient wind during it.
    Vec3 advance(int64_t step) {
        const auto tick = static_cast<double>(step);
        const Vec3 wind = ambient_wind_.at(clock_.scene_time(step, tick + 0.5));
        solver_.advance(clock_.scene_time(step, tick), 1 / clock_.steps_per_second, wind);
        return wind;
    }

    /// A flow never repeats, so a loop uses its average over the first period after the warm-up. The average is
    /// divergence-free too.
    void freeze_to_time_average() {
        const auto first_step = static_cast<int64_t>(clock_.tick_of(0));
        for (int64_t step = 0; step < first_step; ++step) advance(step);
        const float weight = 1 / static_cast<float>(clock_.loop_steps);
        air::VectorField mean(grid_);
        Vec3 mean_wind(0.0);
        for (int64_t step = first_step; step < first_step + clock_.loop_steps; ++step) {
            mean_wind += advance(step) * double{weight};
            parallel_for(3, [&](size_t axis) {
                const air::ScalarField& current = solver_.velocity()[axis];
                for (size_t index = 0; index < grid_.size(); ++index) mean[axis][index] += current[index] * weight;
            });
        }
        sampler_.update(mean, mean_wind);
    }

    Clock clock_;
    air::AmbientWind ambient_wind_;
    air::MacGrid grid_;
    air::FluidSolver solver_;
    air::VelocitySampler sampler_;
};

}  // namespace

Fields AirSource::fields() {
    constexpr Variability over_time = Variability::over_time;
    return {{"position", slot(position, coordinate_limits, over_time), "The centre of its sphere."},
            {"radius", slot(radius, extent_limits, over_time), "The radius of its sphere."},
            {"velocity", slot(velocity, velocity_limits, over_time),
             "The air in the sphere is held at this velocity. Left out, it moves freely."},
            {"heat", slot(heat, {-1e6, 1e6, "m/s²"}, over_time),
             "The upward acceleration of the air that passes through, fading as it cools. Below 0 the air sinks."},
            {"expansion", slot(expansion, {-1e4, 1e4, "1/s"}, over_time),
             "How many times its own volume of air it gives off each second, for a blast. Below 0 it sucks."},
            {"strength", slot(strength, {0, 1e3, ""}, over_time),
             "Multiplies `velocity`, `heat` and `expansion`. At 0 the source is off, and the air moves freely."},
            {"name", slot(name), "For `--set`."}};
}

Fields Air::fields() {
    return {{"center", slot(center, coordinate_limits), "The centre of the box."},
            {"size", slot(size, length_limits), "The full extent. It is rounded up to whole cells."},
            {"cell", slot(cell, {1e-4, 1e5, "m"}), "The side of a cell. Half the size costs eight times as much."},
            {"sources", list_slot(sources, 0, max_list_items), "Spheres that blow, heat or expand the air."},
            {"cooling", slot(cooling, {0, 1e3, "1/s"}), "Heat falls to 37% in 1/`cooling` seconds."},
            {"vorticity", slot(vorticity, {0, 100, "1/s"}),
             "Vorticity confinement: restores small swirls lost on the grid. At 0 the flow is smooth; at 8 it boils."},
            {"friction", slot(friction, {0, 10, ""}),
             "The drag coefficient of walls. It thickens a flow along a wall and makes it roll."},
            {"fade", slot(fade, {0, 0.5, ""}),
             "The fraction of the box, at each side, over which its effect on particles fades out."}};
}

std::unique_ptr<ForceField> Air::create_field(const ForceContext& context) const {
    const SimulationSetup& setup = context.setup;
    const auto walls = air::wall_triangles(air::walls_of(setup, *this), air::box_of(*this).padded(2 * cell));
    return std::make_unique<AirField>(*this, setup, walls);
}

}  // namespace plume
