#include "sim/colliders/supports.h"

#include <numbers>

namespace plume {
namespace {

/// The displacement of a particle that friction stops within the interval, at a constant deceleration. Without the
/// `friction_impulse` (in m/s) it would have ended at `speed`.
Vec3 slide_to_rest(const Vec3& slip, double braking, double speed, double seconds) {
    const double start = glm::length(slip);
    const double share = start > 0 ? start / (start + braking - speed) : 0;
    return 0.5 * share * seconds * slip;
}

bool comes_off_globe(const Side& side, const Body& body, const Move& free, double seconds, double skin, double left) {
    const double height = glm::distance(body.position + free.shift, side.center(left - seconds)) - side.globe->radius;
    return (side.inside ? -height : height) >= skin && side.load_of(body, left) < 0;
}

/// Bends a move in a sphere's tangent plane onto a great circle, keeping its length.
Move wrapped(const Side& side, const Body& body, const Move& flat, double seconds, double skin, double left) {
    const double then = left - seconds;
    const Vec3 center = side.center(then);
    const Vec3 outward = side.inside ? -side.plane.normal : side.plane.normal;
    const auto level = [&](const Vec3& vector) { return vector - glm::dot(vector, outward) * outward; };
    const Vec3 slide = level(body.position + flat.shift - center);
    const double length = glm::length(slide);
    const double radius = side.globe->radius + (side.inside ? -skin : skin);
    if (length < 1e-3 * skin || radius <= 0) return flat;

    const Vec3 along = slide / length;
    const double turns = length / (2 * std::numbers::pi * radius);
    const double cosine = portable::cos_turns(turns);
    const double sine = portable::sin_turns(turns);
    const Vec3 reach = radius * (cosine * outward + sine * along);
    const Vec3 drift = side.shape_velocity(center, then);
    Vec3 velocity = level(flat.velocity - drift);
    velocity += glm::dot(velocity, along) * ((cosine - 1) * along - sine * outward);
    // Twice the work per unit mass from the tangent plane to the sphere. With it, a frictionless slide conserves energy.
    const double gain = 2 * glm::dot(side.pull_on(body, left), reach - radius * outward - slide);
    const double speed = std::sqrt(std::max(glm::dot(velocity, velocity) + gain, 0.0));
    return {center + reach - body.position, drift + speed * unit_or(velocity, Vec3(0.0))};
}

}  // namespace

void Supports::drop(size_t index) {
    for (--nook_.count; index < nook_.count; ++index) {
        nook_.planes[index] = nook_.planes[index + 1];
        sides_[index] = sides_[index + 1];
        frictions_[index] = frictions_[index + 1];
    }
    frictions_[nook_.count] = 0;
}

void Supports::add(const Side& side, double friction, double left) {
    for (size_t i = nook_.count; side.globe != nullptr && i-- > 0;) {
        if (sides_[i].globe == side.globe) drop(i);
    }
    if (nook_.count == Nook::capacity) drop(0);
    nook_.planes[nook_.count] = side.at(left);
    sides_[nook_.count] = side;
    all_plain_ = all_plain_ && side.is_plain();
    frictions_[nook_.count++] = friction;
}

void Supports::leave(const Vec3& position, double height, double left) {
    for (size_t i = nook_.count; i-- > 0;) {
        if (!all_plain_) {
            sides_[i].fit(position, left);
            nook_.planes[i] = sides_[i].at(left);
        }
        if (nook_.planes[i].height(position) > height) drop(i);
    }
}

bool Supports::lead_onto(const Side& side, double left) const {
    for (size_t i = 0; i < nook_.count; ++i) {
        const double cosine = glm::dot(nook_.planes[i].normal, side.at(left).normal);
        if (sides_[i].collider == side.collider && cosine > smooth_bend) return true;
    }
    return false;
}

Move Supports::hold_up(const Body& body, const Move& free, const Interval& interval, double skin, double left) const {
    const Side* globe = lone_globe();
    if (globe != nullptr && comes_off_globe(*globe, body, free, interval.time, skin, left)) return free;
    const auto moves = [](const Side& side) { return side.stretch != nullptr; };
    if (std::ranges::any_of(std::span(sides_).first(nook_.count), moves))
        return carry(body, free, interval, skin, left);
    if (globe == nullptr) return constrain(body, free, interval, skin, 0);
    const Move flat = constrain(body, free, interval, skin, globe->swing_of(body, left) * interval.time);
    return wrapped(*globe, body, flat, interval.time, skin, left);
}

Move Supports::constrain(const Body& body, const Move& free, const Interval& interval, double skin,
                         double swing) const {
    Move move{free.shift, nook_.nearest_allowed(free.velocity, {})};

    const double friction = std::max({frictions_[0], frictions_[1], frictions_[2]});
    const double braking = friction > 0 ? friction * (glm::distance(move.velocity, free.velocity) + swing) : 0;
    if (braking > 0 && interval.time > 0) {
        const double speed = glm::length(move.velocity);
        if (speed <= braking) {
            move = {slide_to_rest(body.velocity, braking, speed, interval.time), Vec3(0.0)};
        } else {
            const Vec3 loss = braking / speed * move.velocity;
            move = {move.shift - interval.to_position / interval.to_velocity * loss, move.velocity - loss};
        }
    }

    // Rounding lets a sliding particle sink. It is raised only past a quarter of the skin, so a resting one stays put.
    Nook::Rises rises{};
    for (size_t i = 0; i < nook_.count; ++i) {
        const double sunk = skin - nook_.planes[i].height(body.position);
        rises[i] = sunk > 0.25 * skin ? sunk : 0;
    }
    move.shift = nook_.nearest_allowed(move.shift, rises);
    return move;
}

/// As `constrain_static`, but against the planes' end positions, and with friction relative to the moving surface.
Move Supports::carry(const Body& body, const Move& free, const Interval& interval, double skin, double left) const {
    const double then = left - interval.time;
    Nook ahead{.count = nook_.count};
    Nook::Rises rises{};
    for (size_t i = 0; i < ahead.count; ++i) {
        ahead.planes[i] = sides_[i].at(then);
        rises[i] = skin - ahead.planes[i].height(body.position);
    }
    const auto ride = [&](const Side& side, const Vec3& slide) {
        const Vec3 end = side.carried(body.position + slide, left, then);
        return Move{end - body.position, side.velocity_at(end, then)};
    };
    const std::optional<Vec3> shift = ahead.way_out(free.shift, rises);
    if (!shift) return ride(sides_[nook_.count - 1], Vec3(0.0));
    Nook::Rises speeds{};
    for (size_t i = 0; i < ahead.count; ++i) {
        speeds[i] = glm::dot(sides_[i].shape_velocity(body.position + *shift, then), ahead.planes[i].normal);
    }
    Move move{free.shift, ahead.way_out(free.velocity, speeds).value_or(free.velocity)};

    // All friction is applied at the surface that can exert the most.
    const Vec3 impulse = move.velocity - free.velocity;
    const auto grip = [&](size_t i) { return frictions_[i] * glm::dot(impulse, ahead.planes[i].normal); };
    size_t holder = 0;
    for (size_t i = 1; i < ahead.count; ++i) holder = grip(i) > grip(holder) ? i : holder;
    const Side& side = sides_[holder];
    const double swing = lone_globe() != nullptr ? side.swing_of(body, left) * interval.time : 0;
    if (const double braking = grip(holder) + frictions_[holder] * swing; braking > 0 && interval.time > 0) {
        const Vec3& normal = ahead.planes[holder].normal;
        Vec3 slip = move.velocity - side.velocity_at(body.position + *shift, then);
        slip -= glm::dot(slip, normal) * normal;
        const double speed = glm::length(slip);
        if (speed <= braking) {
            move = ride(side, slide_to_rest(side.slip_of(body, left), braking, speed, interval.time));
            if (lone_globe() != nullptr) {
                const Vec3 reach = body.position + move.shift - side.center(then);
                const double radius = side.globe->radius + (side.inside ? -skin : skin);
                return {move.shift + radius * unit_or(reach, normal) - reach, move.velocity};
            }
        } else {
            const Vec3 loss = braking / speed * slip;
            move = {move.shift - interval.to_position / interval.to_velocity * loss, move.velocity - loss};
        }
        move.velocity = ahead.way_out(move.velocity, speeds).value_or(move.velocity);
    }
    move.shift = ahead.way_out(move.shift, rises).value_or(*shift);
    return lone_globe() != nullptr ? wrapped(side, body, move, interval.time, skin, left) : move;
}

}  // namespace plume
