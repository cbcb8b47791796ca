#include "sim/colliders/globe.h"

namespace plume {

double Globe::stop(const Sweep& sweep) const {
    const Vec3 offset = sweep.from - center;
    const Vec3 move = sweep.to - sweep.from;
    const double square = glm::dot(move, move);
    if (square == 0) return infinity;
    const double nearest = -glm::dot(offset, move) / square;
    // Half the chord that the line cuts from a sphere, as a fraction of the move. Working from the closest point avoids
    // the cancellation of the usual quadratic formula.
    const auto half_chord = [&](double reach) {
        const Vec3 miss = offset + nearest * move;
        return std::sqrt(std::max(reach * reach - glm::dot(miss, miss), 0.0) / square);
    };

    const double start = glm::length(offset) - radius;
    if (start < 0) {
        if (!(radius - glm::distance(sweep.to, center) < std::min(-start, sweep.trigger))) return infinity;
        return std::clamp(nearest + half_chord(std::max(radius - sweep.skin, 0.0)), 0.0, 1.0);
    }
    if (!(nearest > 0)) return infinity;
    const double lowest = glm::length(offset + std::min(nearest, 1.0) * move) - radius;
    if (!(lowest < std::min(start, sweep.trigger))) return infinity;
    return std::clamp(nearest - half_chord(radius + sweep.skin), 0.0, 1.0);
}

Face::Gap Globe::gap(const Vec3& point, double limit) const {
    const double height = glm::distance(point, center) - radius;
    if (!(std::abs(height) < limit)) return {};
    return {std::abs(height), (height >= 0 ? 1.0 : -1.0) * unit_or(point - center, {0, 1, 0})};
}

std::optional<Vec3> Globe::way_round(const Sweep& sweep) const {
    const double first = glm::distance(sweep.from, center);
    const double last = glm::distance(sweep.to, center);
    if (first < radius || last < radius + sweep.trigger) return std::nullopt;
    const Vec3 a = (sweep.from - center) / first;
    const Vec3 b = (sweep.to - center) / last;
    if (glm::dot(a, b) < 0.5) return std::nullopt;
    return center + std::max(first, last) / (1 + glm::dot(a, b)) * (a + b);  // Where their tangents meet.
}

}  // namespace plume
