#include "core/parallel.h"
#include "sim/air/volume/gas_support.h"
#include "sim/checkpoint.h"
#include "sim/loop.h"

namespace plume {
namespace {

SimulationSetup stirred_fire() {
    SimulationSetup setup = pool_fire(1, 8, {.subdivide = 3, .soot = 5});
    std::get<Air>(setup.forces[0].kind).sources[0].color = Color{{1, 0, 0}};
    setup.forces.push_back({Turbulence{.keys = {{0, 0.2}, {3, 1, {1, 0, 0}}}}});
    return setup;
}

/// The drawn gas, with its texture, as numbers that any change would alter.
std::vector<double> fingerprint(const Simulation& simulation) {
    std::vector<double> numbers;
    for (const Volume& volume : simulation.volumes()) {
        const SparseGrid& grid = *volume.voxels;
        const glm::ivec3 size = grid.resolution();
        double sum = 0;
        for (int i = 0; i < size.x * size.y * size.z; ++i)
            sum += grid.at({i % size.x, i / size.x % size.y, i / (size.x * size.y)}, VolumeChannel::density) * (i % 97);
        numbers.push_back(sum * volume.material.density_scale);
    }
    return numbers;
}

TEST(GasState, ItIsTheSameOnAnyThreadsAndWhateverWasSampledBefore) {
    Simulation direct(stirred_fire());
    direct.advance_to(1.23);
    const ThreadLimit one_thread(1);
    Simulation sampled(stirred_fire());
    for (const double time : {0.3, 0.52, 0.54, 1.21, 1.23}) volume_at(sampled, time);
    EXPECT_EQ(sampled.summary().state_hash, direct.summary().state_hash);
    EXPECT_EQ(fingerprint(sampled), fingerprint(direct));
    EXPECT_NE(hash_at(stirred_fire(), 1.3), direct.summary().state_hash);
}

TEST(GasState, ACheckpointGoesOnExactly) {
    Simulation first(stirred_fire());
    first.advance_to(0.75);
    const Checkpoint checkpoint = first.checkpoint();
    const std::vector<double> then = fingerprint(first);
    first.advance_to(1.23);

    Simulation second(stirred_fire());
    second.advance_to(2);
    second.restore(checkpoint);
    EXPECT_EQ(fingerprint(second), then);
    second.advance_to(1.23);
    EXPECT_EQ(second.summary().state_hash, first.summary().state_hash);
    EXPECT_EQ(fingerprint(second), fingerprint(first));
}

TEST(GasState, ACheckpointOfAnotherGridLeavesTheGasEmpty) {
    Simulation first(stirred_fire());
    first.advance_to(0.5);
    Simulation second(pool_fire(1, 12));
    second.restore(first.checkpoint());
    EXPECT_EQ(second.volumes().at(0).voxels->brick_count(), 0U);
    EXPECT_GT(moments_of(volume_at(second, 1), VolumeChannel::flame).total, 0);
}

TEST(GasState, ALoopClosesAndSaysThatItFades) {
    Diagnostics diagnostics;
    std::vector<std::string> changes;
    const SimulationSetup setup = apply_loop(stirred_fire(), plan_loop(stirred_fire(), 1, diagnostics, changes));
    EXPECT_TRUE(
        std::ranges::any_of(changes, [](const std::string& text) { return text.find("fade") != std::string::npos; }));
    Simulation simulation(setup);
    const GasMoments start = moments_of(volume_at(simulation, 0));
    const uint64_t first_hash = simulation.summary().state_hash;

    simulation.advance_to(0.15);
    const std::vector<Volume> fading = simulation.volumes();
    ASSERT_EQ(fading.size(), 2U);
    EXPECT_FLOAT_EQ(fading[0].material.density_scale + fading[1].material.density_scale, 1);

    EXPECT_NEAR(moments_of(volume_at(simulation, 0.9999)).total / start.total, 1, 0.01);
    simulation.advance_to(1);
    EXPECT_EQ(simulation.summary().state_hash, first_hash);
}

}  // namespace
}  // namespace plume
