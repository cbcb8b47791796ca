#include "sim/colliders/supports.h"

namespace plume {

void Supports::add(const HalfSpace& side, double friction) {
    if (count_ == sides_.size()) {
        std::shift_left(sides_.begin(), sides_.end(), 1);
        std::shift_left(frictions_.begin(), frictions_.end(), 1);
        --count_;
    }
    sides_[count_] = side;
    frictions_[count_++] = friction;
}

void Supports::leave(const Vec3& position, double height) {
    size_t kept = 0;
    for (size_t i = 0; i < count_; ++i) {
        if (sides_[i].height(position) > height) continue;
        sides_[kept] = sides_[i];
        frictions_[kept++] = frictions_[i];
    }
    count_ = kept;
}

/// Tries the vector itself, then its shadow on each surface, then on each crease. In a corner it is zero.
Vec3 Supports::nearest_allowed(const Vec3& vector, const Rises& rises) const {
    Rises lacks{};
    for (size_t i = 0; i < count_; ++i) lacks[i] = rises[i] - glm::dot(vector, sides_[i].normal);
    const double most_lacking = std::max({lacks[0], lacks[1], lacks[2]});
    if (most_lacking <= 0) return vector;
    const auto suffices = [&](const Vec3& push) {
        for (size_t i = 0; i < count_; ++i) {
            if (glm::dot(push, sides_[i].normal) < lacks[i] - 1e-6 * most_lacking) return false;
        }
        return true;
    };

    for (size_t i = 0; i < count_; ++i) {
        const Vec3 push = lacks[i] * sides_[i].normal;
        if (lacks[i] > 0 && (count_ == 1 || suffices(push))) return vector + push;
    }
    for (size_t j = 1; j < count_; ++j) {
        for (size_t i = 0; i < j; ++i) {
            const double cosine = glm::dot(sides_[i].normal, sides_[j].normal);
            const double sine_squared = 1 - cosine * cosine;
            if (sine_squared < 1e-10) continue;
            const double first = (lacks[i] - cosine * lacks[j]) / sine_squared;
            const double second = (lacks[j] - cosine * lacks[i]) / sine_squared;
            const Vec3 push = first * sides_[i].normal + second * sides_[j].normal;
            if (first >= 0 && second >= 0 && suffices(push)) return vector + push;
        }
    }
    return Vec3(0.0);
}

Move Supports::constrain(const Body& body, const Move& free, const Interval& interval, double skin) const {
    Move move{free.shift, nearest_allowed(free.velocity, {})};

    const double friction = std::max({frictions_[0], count_ > 1 ? frictions_[1] : 0, count_ > 2 ? frictions_[2] : 0});
    const double braking = friction > 0 ? friction * glm::distance(move.velocity, free.velocity) : 0;
    if (braking > 0 && interval.time > 0) {
        const double speed = glm::length(move.velocity);
        if (speed <= braking) {
            // It stops within the interval, having slowed evenly.
            const double start = glm::length(body.velocity);
            const double share = start > 0 ? start / (start + braking - speed) : 0;
            move = {0.5 * share * interval.time * body.velocity, Vec3(0.0)};
        } else {
            const Vec3 loss = braking / speed * move.velocity;
            move = {move.shift - interval.to_position / interval.to_velocity * loss, move.velocity - loss};
        }
    }

    // Rounding lets a sliding particle sink. It is raised only past a quarter of the skin, so one at rest stays put.
    Rises rises{};
    for (size_t i = 0; i < count_; ++i) {
        const double sunk = skin - sides_[i].height(body.position);
        rises[i] = sunk > 0.25 * skin ? sunk : 0;
    }
    move.shift = nearest_allowed(move.shift, rises);
    return move;
}

}  // namespace plume
