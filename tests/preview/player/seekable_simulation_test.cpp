#include "preview/player/seekable_simulation.h"

#include "preview/editor/weather_tweaks.h"
#include "preview/player/prepared_scene.h"
#include "preview/test_scenes.h"

namespace plume::preview {
namespace {

TEST(Scrubbing, MatchesAnUninterruptedRun) {
    const std::vector<std::pair<std::string, std::vector<std::string>>> scenes{
        {"campfire", {"output.loop=true", "duration=2"}},
        {"snowstorm", {"snow.cells=64"}},
        {"smoke-tube", {"warmup=0.5", "forces.air.cell=0.2"}},
        {"genesis", {}}};
    for (auto [name, assignments] : scenes) {
        assignments.emplace_back("output.detail=0.01");
        const PreparedScene prepared(scene_from(bundled_scene(name), assignments), 0);
        SeekableSimulation seekable(size_t{1} << 30U);
        seekable.configure(prepared.setup, prepared.simulation_key);
        for (const double time : {3.0, 1.71, 2.5, 0.0}) {
            EXPECT_EQ(scrubbed_hash(seekable, time), uninterrupted_hash(prepared.setup, time))
                << name << " at " << time;
        }
    }
}

TEST(Scrubbing, CheckpointsThinOutToStayWithinTheirBudget) {
    constexpr size_t budget = 4 << 20;
    const PreparedScene prepared(parse_test_scene(R"({"duration": 60, "emitters": [{"rate": 5000, "life": 1}]})"), 0);
    SeekableSimulation seekable(budget);
    seekable.configure(prepared.setup, prepared.simulation_key);
    for (int second = 1; second <= 60; ++second) {
        seekable.advance_to(second, infinity);
        ASSERT_LE(seekable.checkpoint_bytes(), budget);
    }
    ASSERT_GE(seekable.checkpoint_times().size(), 4U);
    EXPECT_GT(seekable.checkpoint_times().back(), 45);
    seekable.rewind(44);
    EXPECT_GT(seekable.time(), 29);
    EXPECT_EQ(scrubbed_hash(seekable, 44), uninterrupted_hash(prepared.setup, 44));
}

TEST(Scrubbing, EndsALiveChange) {
    const Scene scene = parse_test_scene(R"({"emitters": [{"rate": 100}]})");
    const PreparedScene plain(scene, 0);
    const PreparedScene heavy(with_tweaks(scene, {.extra_gravity = 1}, {}), 0);
    SeekableSimulation seekable(1 << 24);
    seekable.configure(plain.setup, plain.simulation_key);
    seekable.advance_to(1, infinity);
    seekable.configure(heavy.setup, heavy.simulation_key);
    seekable.advance_to(2, infinity);
    EXPECT_TRUE(seekable.is_live());
    EXPECT_NE(seekable.simulation().summary().state_hash, uninterrupted_hash(heavy.setup, 2));
    EXPECT_EQ(scrubbed_hash(seekable, 2), uninterrupted_hash(heavy.setup, 2));
    EXPECT_FALSE(seekable.is_live());
}

}  // namespace
}  // namespace plume::preview
