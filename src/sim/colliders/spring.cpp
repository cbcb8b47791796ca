#include "sim/colliders/spring.h"

namespace plume {
namespace {

/// Along a normal.
struct Push {
    double thrust = 0;
    double wander = 0;
};

/// The theta method along the normal. A soft spring takes the trapezoid rule, which keeps its energy; as the step
/// grows too long to follow it, that blends into backward Euler, which is stable at any stiffness.
Push push_of(const Spring& spring, double margin, const Face::Gap& gap, const Interval& interval, const Body& body) {
    const Vec3& normal = gap.direction;
    const double speed = glm::dot(body.velocity, normal);
    const double free_acceleration = glm::dot(body.acceleration(), normal);
    const double coast = (speed + glm::dot(body.wander, normal)) * interval.time;
    const double depth = margin - gap.distance;
    const double free_depth = depth - coast - free_acceleration * interval.to_position;
    if (depth <= 0 && free_depth <= 0) return {};
    // The share of the step that is spent inside the margin.
    const double share = depth > 0 && free_depth > 0 ? 1 : std::max(depth, free_depth) / std::abs(depth - free_depth);

    const double hardness = 0.5 * spring.stiffness * interval.time * interval.time;
    const double blend = hardness * hardness / (1 + hardness * hardness);
    const double early_stiffness = 0.5 * (1 - blend) * spring.stiffness * share;
    const double late_stiffness = 0.5 * (1 + blend) * spring.stiffness * share;
    const double lead = blend * (interval.time * interval.to_velocity - interval.to_position);
    const double to_position = interval.to_position + lead;

    // The weight of the end speed is such that damping alone never reverses the particle.
    const double damping = spring.damping * share;
    const double late_damping = damping * (1 + damping * interval.time) / (2 + damping * interval.time);
    const double inertia = 1 + late_damping * interval.to_velocity;

    // Solves for the whole acceleration twice, as if it ended outside the margin and inside. The larger is right.
    const double drive = free_acceleration + early_stiffness * std::max(depth, 0.0) - damping * speed;
    const double acceleration = std::max(
        drive / inertia, (drive + late_stiffness * (depth - coast)) / (inertia + late_stiffness * to_position));
    // One that reaches the surface even so is stopped there. A push that went on after that would add energy.
    if (gap.distance + coast + acceleration * to_position < 0) return {};
    return {acceleration - free_acceleration, acceleration * lead / interval.time};
}

void apply(const Push& push, const Vec3& direction, Body& body) {
    body.thrust += push.thrust * direction;
    body.wander += push.wander * direction;
}

}  // namespace

void add_springs(const Spring& spring, double margin, std::span<const NearestPoints::Entry> points,
                 const Interval& interval, Body& body) {
    if (points.size() == 1)
        return apply(push_of(spring, margin, points[0].gap, interval, body), points[0].gap.direction, body);

    // Each spring is solved again, given the others' latest push (Gauss-Seidel).
    constexpr int rounds = 4;
    std::array<Push, NearestPoints::capacity> pushes{};
    for (int round = 0; round < rounds; ++round) {
        for (size_t i = 0; i < points.size(); ++i) {
            apply(pushes[i], -points[i].gap.direction, body);
            pushes[i] = push_of(spring, margin, points[i].gap, interval, body);
            apply(pushes[i], points[i].gap.direction, body);
        }
    }
}

}  // namespace plume
