#pragma once

#include "core/triangle_mesh.h"
#include "support.h"

namespace plume {

inline constexpr double earth_gravity = 9.81;

/// One particle under gravity.
inline Setup toss(const std::vector<Collider>& colliders, const Vec3& position, const Vec3& velocity,
                  const Response& response) {
    Setup setup{.forces = {{Gravity{}}}, .colliders = colliders, .emitters = {burst_of(1)}};
    setup.emitters[0].position = position;
    setup.emitters[0].velocity = VectorValue(velocity);
    setup.emitters[0].response = response;
    return setup;
}

inline Setup weightless(Setup setup) {
    setup.forces.clear();
    return setup;
}

/// Many particles from one point, with each velocity component uniform in [-speed, speed].
inline Setup spray(const std::vector<Collider>& colliders, const Vec3& position, double speed, const Response& response,
                   int64_t count) {
    Setup setup = toss(colliders, position, Vec3(0.0), response);
    VectorValue velocity(Vec3{-speed});
    velocity.max = Vec3(speed);
    velocity.per_channel = true;
    setup.emitters[0].velocity = velocity;
    setup.emitters[0].bursts[0].count = count;
    return setup;
}

inline Particle only_one_at(const Setup& setup, double time) {
    return particles_at(setup, time).at(0);
}

inline VectorValue keyed(const std::vector<Key>& keys, Interpolation interpolation = Interpolation::linear) {
    VectorValue value;
    static_cast<Value&>(value) = curve_over(Over::time, keys, interpolation);
    return value;
}

/// A linear ramp from 0, for the first 100 seconds.
inline VectorValue steadily(const Vec3& each_second) {
    return keyed({{0, Vec3(0.0)}, {100, 100.0 * each_second}});
}

/// All the points with |x| + |y| + |z| = 1.
inline Mesh octahedron() {
    const TriangleMesh mesh{{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}},
                            {{0, 2, 4}, {2, 1, 4}, {1, 3, 4}, {3, 0, 4}, {2, 0, 5}, {1, 2, 5}, {3, 1, 5}, {0, 3, 5}}};
    return {.file = {"octahedron", std::make_shared<TriangleMesh>(mesh)}};
}

}  // namespace plume
