#include "sim/emit/flame_sampler.h"

#include <map>
#include <numeric>

#include "sim/air/sources/support.h"

namespace plume {
namespace {

TEST(FlameSampler, PlacesFollowTheFlame) {
    air::GasGrid gas(air::GridLayout({Vec3(0.0), Vec3(2.0)}, 0.1), 2, 3);
    FlameSampler sampler(gas);
    sampler.update();
    EXPECT_FALSE(sampler.is_burning());
    const std::map<int, float> flames{{3, 0.125F}, {5, 0.5F}, {30, 0.375F}};
    for (const auto& [x, flame] : flames) {
        const glm::ivec3 voxel(x, 9, 17);
        gas.brick(gas.find_or_add(voxel / brick_side), VolumeChannel::flame)[Brick::offset_of(voxel)] = flame;
    }
    sampler.update();
    ASSERT_TRUE(sampler.is_burning());

    constexpr int batches = 20;
    std::map<int, double> shares;
    UintColumn seeds;
    Column3 positions, cell_centers;
    for (int batch = 0; batch < batches; ++batch) {
        std::iota(seeds.begin(), seeds.end(), batch * block_capacity);
        sampler.sample({RandomKey(3), seeds, block_capacity}, positions, cell_centers);
        for (size_t row = 0; row < block_capacity; ++row) {
            const Vec3 voxel = gas.to_voxels(positions.at(row));
            ASSERT_TRUE(near(voxel, {voxel.x, 9, 17}, 0.5001));
            ASSERT_TRUE(near(positions.at(row), cell_centers.at(row), 0.0501));
            shares[static_cast<int>(std::lround(voxel.x))] += 1.0 / (batches * block_capacity);
        }
    }
    for (const auto& [x, flame] : flames) EXPECT_NEAR(shares[x], flame, 0.02);
}

TEST(Embers, AreBornAtTheirRateInTheFlameAndOnlyWhileItBurns) {
    AirSource fire{.position = Vec3(0.3, -0.53, 0), .shape = DiscShape{0.3}, .fuel = 1};
    air::set_value(fire.strength,
                   air::keyed_in_time({{0, Vec3(0.0)}, {0.2, Vec3(1.0)}, {0.4, Vec3(0.0)}}, Interpolation::step));
    const Air air{.size = Vec3(2.0), .cell = 0.1, .sources = {fire}, .volume = VolumeSettings{.burn_time = 0.1}};
    Simulation simulation({.forces = {{.kind = air, .name = "air"}},
                           .colliders = {{.geometry = Plane{.center = {0, -0.53, 0}}}},
                           .emitters = {{.name = "embers", .rate = 1000, .life = 10, .in_flame = "air"}}});
    simulation.advance_to(0.195);
    EXPECT_EQ(simulation.summary().particles, 0);
    simulation.advance_to(0.4);
    EXPECT_EQ(simulation.summary().particles, 200);
    for (const Particle& ember : particles_of(simulation)) {
        EXPECT_TRUE(near(ember.position, {0.3, -0.4, 0}, 0.45));
        EXPECT_GE(ember.position.y, -0.53);
    }
    simulation.advance_to(0.7);
    const size_t when_out = simulation.summary().particles;
    simulation.advance_to(0.8);
    EXPECT_EQ(simulation.summary().particles, when_out);
}

}  // namespace
}  // namespace plume
