#include "sim/collide/narrow_phase/collision_sphere.h"

namespace plume {

double CollisionSphere::time_of_impact(const Sweep& sweep) const {
    const Vec3 offset = sweep.from - center;
    const Vec3 delta = sweep.to - sweep.from;
    const double length_squared = glm::dot(delta, delta);
    if (length_squared == 0) return infinity;
    const double closest_fraction = -glm::dot(offset, delta) / length_squared;
    // Half the chord that the line cuts from a sphere, as a fraction of the move. Working from the closest point avoids
    // the cancellation of the usual quadratic formula.
    const auto half_chord = [&](double chord_radius) {
        const Vec3 closest_offset = offset + closest_fraction * delta;
        return std::sqrt(std::max(chord_radius * chord_radius - glm::dot(closest_offset, closest_offset), 0.0) /
                         length_squared);
    };

    const double start = glm::length(offset) - radius;
    if (start < 0) {
        if (!(radius - glm::distance(sweep.to, center) < std::min(-start, sweep.hit_distance))) return infinity;
        return std::clamp(closest_fraction + half_chord(std::max(radius - sweep.skin, 0.0)), 0.0, 1.0);
    }
    if (!(closest_fraction > 0)) return infinity;
    const double min_height = glm::length(offset + std::min(closest_fraction, 1.0) * delta) - radius;
    if (!(min_height < std::min(start, sweep.hit_distance))) return infinity;
    return std::clamp(closest_fraction - half_chord(radius + sweep.skin), 0.0, 1.0);
}

Face::Separation CollisionSphere::separation(const Vec3& point, double limit) const {
    const double height = glm::distance(point, center) - radius;
    if (!(std::abs(height) < limit)) return {};
    return {std::abs(height), (height >= 0 ? 1.0 : -1.0) * normalize_or(point - center, {0, 1, 0})};
}

std::optional<Vec3> CollisionSphere::detour_point(const Sweep& sweep) const {
    const double start_radius = glm::distance(sweep.from, center);
    const double end_radius = glm::distance(sweep.to, center);
    if (start_radius < radius || end_radius < radius + sweep.hit_distance) return std::nullopt;
    const Vec3 a = (sweep.from - center) / start_radius;
    const Vec3 b = (sweep.to - center) / end_radius;
    if (glm::dot(a, b) < 0.5) return std::nullopt;
    return center + std::max(start_radius, end_radius) / (1 + glm::dot(a, b)) * (a + b);  // Where their tangents meet.
}

}  // namespace plume
