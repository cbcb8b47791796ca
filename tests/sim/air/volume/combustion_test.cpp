#include <complex>
#include <numbers>
#include <numeric>

#include "sim/air/volume/gas_support.h"

namespace plume {
namespace {

/// The height of the highest visible flame.
double flame_tip(const air::GasGrid& gas) {
    double tip = 0;
    for (size_t index = 0; index < gas.brick_count(); ++index) {
        for (int offset = 0; offset < brick_voxels; ++offset) {
            if (gas.brick(index, VolumeChannel::flame)[offset] < 0.02F) continue;
            tip = std::max(tip, gas.to_world(gas.brick_coord(index) * brick_side + Brick::voxel_at(offset)).y);
        }
    }
    return tip;
}

/// Over 60 steps, once the fire has settled.
double mean_flame_height(const SimulationSetup& setup) {
    Simulation simulation(setup);
    double sum = 0;
    for (int step = 50; step < 110; ++step) {
        simulation.advance_to(step / setup.steps_per_second);
        sum += flame_tip(*simulation.air_boxes()[0]->gas());
    }
    return sum / 60;
}

TEST(Combustion, FuelBurnsAtAConstantRateIntoSoot) {
    Air air = smoke_puff();
    air.sources[0].smoke = 0;
    air.sources[0].fuel = 1;
    air.volume =
        VolumeSettings{.dissipation = 0.0, .burn_time = 2.0, .soot = 4, .wildness = 0, .expansion = 0, .buoyancy = 0};
    Simulation simulation({.forces = {{air}}});
    const Volume before = volume_at(simulation, 0.2);
    const Volume after = volume_at(simulation, 1.2);
    EXPECT_NEAR(moments_of(before, VolumeChannel::flame).peak - moments_of(after, VolumeChannel::flame).peak, 0.5,
                1e-4);
    EXPECT_NEAR(moments_of(after).peak - moments_of(before).peak, 0.5 * 0.75 * 4, 1e-3);
    EXPECT_NEAR(moments_of(before, VolumeChannel::temperature).peak, 2000 - 300, 1);
    const Volume out = volume_at(simulation, 12);
    EXPECT_EQ(moments_of(out, VolumeChannel::flame).peak, 0);
    EXPECT_LT(moments_of(out, VolumeChannel::temperature).peak, 200);
}

TEST(Combustion, BurningGasSwells) {
    Air air = smoke_puff();
    air.sources[0].radius = 0.5;
    air.sources[0].smoke = 0;
    air.sources[0].fuel = 1;
    air.volume = VolumeSettings{.burn_time = 4.0, .wildness = 0, .expansion = 8, .buoyancy = 0};
    Simulation simulation({.forces = {{air}}});
    const auto burning_volume = [&](double time) {
        const GasMoments flame = moments_of(volume_at(simulation, time), VolumeChannel::flame);
        return flame.total / flame.peak;
    };
    const double before = burning_volume(0.2);
    // The logarithm of the volume grows by half the expansion for each unit of fuel.
    EXPECT_NEAR(burning_volume(0.7) / before, std::exp(0.5 * 8 * 0.5 / 4), 0.1);
}

/// Cetegen and Ahmed, "Experiments on the periodic instability of buoyant plumes and pool fires", 1993.
TEST(Combustion, APoolFirePuffsAtTheRateOfRealOnes) {
    for (const double width : {0.3, 3.0}) {
        SimulationSetup setup = pool_fire(width, 16, {.subdivide = 1}, 3);
        std::get<Air>(setup.forces[0].kind).sources[0].noise = 0;  // which has a rate of its own
        Simulation simulation(setup);
        std::vector<double> fuel;
        for (int step = 40; step < 300; ++step) {
            const auto is_low = [&](const Vec3& at) { return at.y > 0.3 * width && at.y < 0.5 * width; };
            fuel.push_back(
                moments_of(volume_at(simulation, step / setup.steps_per_second), VolumeChannel::flame, is_low).total);
        }
        const double mean = std::reduce(fuel.begin(), fuel.end()) / static_cast<double>(fuel.size());
        double best_rate = 0;
        double best_power = 0;
        for (double rate = 0.4; rate < 3; rate += 0.025) {  // times the root of the width
            std::complex<double> sum;
            for (size_t i = 0; i < fuel.size(); ++i)
                sum += std::polar(1.0, 2 * std::numbers::pi * rate * static_cast<double>(i) / 20) * (fuel[i] - mean);
            if (std::abs(sum) > best_power) std::tie(best_rate, best_power) = std::pair(rate, std::abs(sum));
        }
        EXPECT_NEAR(best_rate, 1.5, 0.15) << width;
    }
}

TEST(Combustion, FlamesAreAsTallAsAskedAtAnyResolution) {
    for (const double height : {0.7, 1.5}) {
        for (const double cells : {12, 18}) {
            EXPECT_NEAR(mean_flame_height(pool_fire(0.5, cells, {.flame_height = height}, 6)) / height, 1, 0.15)
                << height << " m, " << cells << " cells";
        }
    }
}

/// Heskestad's correlation gives about these heights for burning wood and oil.
TEST(Combustion, AnySizeOfSourceBurnsWithNoSettings) {
    SimulationSetup match = pool_fire(0.01, 10, {}, 8);
    std::get<Air>(match.forces[0].kind).sources = {{.position = Vec3(0, 0.015, 0), .radius = 0.005, .fuel = 1}};
    // A small flame is several times as tall as it is wide, and a large one is squat.
    const double widths = mean_flame_height(match) / 0.01 - 1.5;
    EXPECT_GT(widths, 3);
    EXPECT_LT(widths, 8);
    EXPECT_NEAR(mean_flame_height(pool_fire(10, 14)) / 10, 1.5, 0.3);
}

}  // namespace
}  // namespace plume
