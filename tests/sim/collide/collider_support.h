#pragma once

#include <random>

#include "geometry/triangle_mesh.h"
#include "sim/support.h"

namespace plume {

inline constexpr double earth_gravity = 9.81;

/// One particle under gravity.
inline SimulationSetup single_particle_setup(const std::vector<Collider>& colliders, const Vec3& position,
                                             const Vec3& velocity, const Response& response) {
    SimulationSetup setup{.forces = {{Gravity{}}}, .colliders = colliders, .emitters = {burst_of(1)}};
    setup.emitters[0].position = position;
    setup.emitters[0].velocity = VectorValue(velocity);
    setup.emitters[0].response = response;
    return setup;
}

inline SimulationSetup without_gravity(SimulationSetup setup) {
    setup.forces.clear();
    return setup;
}

/// Many particles from one point, with each velocity component uniform in [-speed, speed].
inline SimulationSetup spray_setup(const std::vector<Collider>& colliders, const Vec3& position, double speed,
                                   const Response& response, int64_t count) {
    SimulationSetup setup = single_particle_setup(colliders, position, Vec3(0.0), response);
    VectorValue velocity(Vec3{-speed});
    velocity.max = Vec3(speed);
    velocity.per_channel = true;
    setup.emitters[0].velocity = velocity;
    setup.emitters[0].bursts[0].count = count;
    return setup;
}

inline Particle single_particle_at(const SimulationSetup& setup, double time) {
    return particles_at(setup, time).at(0);
}

inline VectorValue keyframes(const std::vector<CurveKey>& keys, Interpolation interpolation = Interpolation::linear) {
    VectorValue value;
    static_cast<Value&>(value) = curve_over(CurveInput::time, keys, interpolation);
    return value;
}

/// A linear ramp from 0, for the first 100 seconds.
inline VectorValue constant_rate(const Vec3& per_second) {
    return keyframes({{0, Vec3(0.0)}, {100, 100.0 * per_second}});
}

inline Vec3 random_in(const Bounds& box, std::mt19937& random) {
    Vec3 point;
    for (int axis = 0; axis < 3; ++axis)
        point[axis] = box.min[axis] + box.size()[axis] * 0x1p-32 * static_cast<double>(random());
    return point;
}

/// All the points with |x| + |y| + |z| = 1.
inline Mesh octahedron() {
    const TriangleMesh mesh{{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}},
                            {{0, 2, 4}, {2, 1, 4}, {1, 3, 4}, {3, 0, 4}, {2, 0, 5}, {1, 2, 5}, {3, 1, 5}, {0, 3, 5}}};
    return {.file = {"octahedron", std::make_shared<TriangleMesh>(mesh)}};
}

}  // namespace plume
