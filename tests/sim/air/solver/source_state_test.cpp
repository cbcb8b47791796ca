#include "sim/air/solver/source_state.h"

#include "sim/air/sources/support.h"

namespace plume::air {
namespace {

/// One substep of one source on still air, without the solver.
struct InjectedAir {
    SimulationSetup setup;
    const Air& air = *as_air(setup.forces[0]);
    MacGrid grid{{box_of(air), air.cell}, {}};
    SourceContext context{setup, air, grid};
    SourceState state{air.sources[0]};
    AdvectedFields fields{grid};
    ScalarField divergence{grid};

    explicit InjectedAir(SimulationSetup settings) : setup(std::move(settings)) {
        context.for_each_particle_source([&](ParticleSource& source) {
            SimulationSetup without_air = setup;
            without_air.forces.clear();
            CollisionWorldCache worlds(without_air.colliders, 60);
            const Stepper stepper(without_air, 0, {}, worlds);
            Blocks blocks;
            Column age;
            StepEvents events;
            stepper.run({-1, 0, 0, 1}, {}, *blocks.emplace_back(std::make_unique<Block>()), age, events);
            source.collect(blocks, stepper, 0);
        });
        state.bind(air.sources[0], context, 0);
        state.plan_sweep(0, 1.0 / 60, air.cell);
        state.inject(grid, Vec3(0.0), fields, divergence);
    }

    double integral(const ScalarField& field) const {
        double sum = 0;
        grid.for_each_cell([&](const CellCoord& /*cell*/, size_t index) { sum += field[index]; });
        return sum * std::pow(air.cell, 3);
    }
    /// In m³/s.
    double outflow() const { return integral(divergence) / air.cell; }
    double outflow_after_clearing() {
        state.clear_divergence(grid, divergence);
        return outflow();
    }
};

TEST(SourceState, AShapeSetsVelocityHeatAndExpansionInItsVolume) {
    InjectedAir injected(box_with({.velocity = Vec3(1, 2, 3),
                                   .heat = 4,
                                   .expansion = 5,
                                   .shape = BoxShape{{1, 0.5, 0.8}},
                                   .rotation = Vec3(20, 33, 47)}));
    for (int axis = 0; axis < 3; ++axis)
        EXPECT_NEAR(injected.integral(injected.fields.velocity[axis]) / 0.4, axis + 1, 0.03);
    EXPECT_NEAR(injected.integral(injected.fields.heat) / 0.4, 4, 0.04);
    EXPECT_NEAR(injected.outflow() / 0.4, 5, 0.05);
    EXPECT_EQ(injected.outflow_after_clearing(), 0);
}

TEST(SourceState, AMovingShapeGivesOffAsMuchAsAStillOneAndCanDragTheAir) {
    AirSource source{.expansion = 5, .shape = BoxShape{Vec3(0.6)}, .inherit = 0.1};
    set_value(source.position, keyed_in_time({{0, {-0.5, 0, 0}}, {1.0 / 60, {0.5, 0, 0}}}));
    const InjectedAir injected(box_with(source));
    EXPECT_NEAR(injected.outflow() / std::pow(0.6, 3), 5, 0.05);
    EXPECT_NEAR(injected.fields.velocity[0][injected.grid.index(CellCoord(21))], 6, 1e-4);
}

TEST(SourceState, AParticleDragsHeatsAndExpandsTheAirAlongItsPath) {
    SimulationSetup setup = box_with(
        {.radius = 0.3, .velocity = Vec3(0, 1, 0), .heat = -4, .expansion = 5, .particles = "p", .inherit = 0.1});
    setup.emitters = {burst_of(1)};
    setup.emitters[0].velocity = VectorValue(Vec3(30, 0, 0));
    InjectedAir injected(setup);
    const double ball = 4 * std::numbers::pi / 3 * std::pow(0.3, 3);
    const double capsule = ball + std::numbers::pi * 0.09 * 0.5;
    EXPECT_NEAR(injected.integral(injected.fields.velocity[0]) / capsule, 3, 0.03);
    EXPECT_NEAR(injected.integral(injected.fields.velocity[1]) / capsule, 1, 0.01);
    EXPECT_NEAR(injected.integral(injected.fields.heat) / capsule, -4, 0.04);
    EXPECT_NEAR(injected.outflow() / ball, 5, 0.05);
    EXPECT_EQ(injected.outflow_after_clearing(), 0);
}

}  // namespace
}  // namespace plume::air
