#include "job/analysis/analyzed_load.h"

#include <gtest/gtest.h>

#include "sim/simulation.h"

namespace plume {
namespace {

TEST(AnalyzedLoad, KeepsALoopedPopulationAboutAsLargeThoughCollidersCutItsLivesShort) {
    const SceneSource source{"s.json", R"({"duration": 1.7, "output": {"loop": true}, "forces": [{"type": "gravity"}],
        "colliders": [{"type": "plane", "response": {"type": "kill"}}],
        "emitters": [{"position": [0, 1, 0], "population": 3000, "life": 3}]})"};
    Simulation simulation(to_simulation_setup(load_and_analyze(source).scene));
    simulation.advance_to(0);
    EXPECT_NEAR(static_cast<double>(simulation.summary().particles), 3000, 100);
}

}  // namespace
}  // namespace plume
