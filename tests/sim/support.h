#pragma once

/// Helpers for simulation tests: run a setup, and read its particles back as plain structs.

#include <gtest/gtest.h>

#include <vector>

#include "sim/simulation.h"
#include "sim/simulation_setup.h"

namespace plume {

struct Particle {
    size_t emitter;
    uint32_t id;
    Vec3 position;
    Vec3 velocity;
    double age;
    double life;
};

inline std::vector<Particle> particles_of(const Simulation& simulation) {
    std::vector<Particle> particles;
    simulation.visit_in_order([&](const Simulation::Chunk& chunk) {
        const Block& block = chunk.batch.block;
        for (size_t row = 0; row < block.count; ++row) {
            particles.push_back({chunk.emitter, block.ids[row], block.position.at(row), block.velocity.at(row),
                                 chunk.batch.age[row], block.life[row]});
        }
    });
    return particles;
}

inline std::vector<Particle> particles_at(const SimulationSetup& setup, double time) {
    Simulation simulation(setup);
    simulation.advance_to(time);
    return particles_of(simulation);
}

inline uint64_t hash_at(const SimulationSetup& setup, double time) {
    Simulation simulation(setup);
    simulation.advance_to(time);
    return simulation.summary().state_hash;
}

/// Long-lived particles, all born at time 0.
inline Emitter burst_of(int64_t count) {
    return {.name = "p", .bursts = {{0, count}}, .life = 1000};
}

inline Value curve_over(CurveInput over, const std::vector<CurveKey>& keys,
                        Interpolation interpolation = Interpolation::linear) {
    Value value(Vec3(1.0));
    value.curve = Curve{over, keys, interpolation};
    return value;
}

inline testing::AssertionResult near(const Vec3& actual, const Vec3& expected, double tolerance) {
    // Component by component, since a maximum would drop a NaN.
    if (glm::all(glm::lessThanEqual(glm::abs(actual - expected), Vec3(tolerance)))) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "got (" << actual.x << ", " << actual.y << ", " << actual.z << "), expected ("
                                       << expected.x << ", " << expected.y << ", " << expected.z << ")";
}

}  // namespace plume
