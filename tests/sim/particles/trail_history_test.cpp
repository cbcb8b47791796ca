#include "sim/support.h"

namespace plume {
namespace {

TEST(TrailHistory, HoldsPositionsAtRegularAgesWhateverTheStep) {
    Emitter emitter = burst_of(1);
    emitter.velocity = Vec3(1, 0, 0);
    for (const double steps_per_second : {2.0, 60.0}) {
        Simulation simulation({.steps_per_second = steps_per_second,
                               .forces = {{Gravity{{0, -2, 0}}}},
                               .emitters = {emitter},
                               .look_inputs = {{emitter.name, {.history = TrailHistory{4, 0.4}}}}});
        simulation.advance_to(1.234);
        ASSERT_EQ(simulation.chunk_count(), 1U);
        simulation.visit_in_order([](const Simulation::Chunk& chunk) {
            for (size_t point = 0; point <= 4; ++point) {
                const double age = 1.2 - 0.1 * static_cast<double>(point);
                EXPECT_NEAR(chunk.batch.block.history[TrailHistory::column_of(point, 0)][0], age, 1e-5);
                EXPECT_NEAR(chunk.batch.block.history[TrailHistory::column_of(point, 1)][0], -age * age, 1e-5);
            }
        });
    }
}

}  // namespace
}  // namespace plume
