#include "sim/collide/kinematic/kinematic_body.h"

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>

#include "sim/collide/collision_world.h"

namespace plume {
namespace {

/// In degrees. The chord of this arc deviates from it by 0.15 mm for each metre of radius.
constexpr double max_substep_rotation = 2;
constexpr size_t max_kinematic_substeps = 128;
/// In seconds. Over less, rounding error would swamp a body's acceleration.
constexpr double min_substep_duration = 1e-6;

Pose weighted_sum(double a_weight, const Pose& a, double b_weight, const Pose& b) {
    return {a_weight * a.rotation + b_weight * b.rotation, a_weight * a.translation + b_weight * b.translation};
}

/// How far the rotation from one pose to the other moves a point, for each metre from its axis.
double turn_between(const Pose& from, const Pose& to) {
    const Rotation change = to.rotation - from.rotation;
    return std::sqrt(
        0.5 * (glm::dot(change[0], change[0]) + glm::dot(change[1], change[1]) + glm::dot(change[2], change[2])));
}

double max_rotation(std::span<const KinematicBody* const> bodies, double start_time, double end_time) {
    double max_degrees = 0;
    for (const KinematicBody* body : bodies) {
        if (body->animation->is_attached) {
            const AnimatedTransform& transform = body->animation->transform;
            const Pose middle = transform.at(0.5 * (start_time + end_time));
            const double radians =
                turn_between(transform.at(start_time), middle) + turn_between(middle, transform.at(end_time));
            max_degrees = std::max(max_degrees, glm::degrees(radians));
            continue;
        }
        const Vec3 rotation = glm::abs(body->animation->angles.at(end_time) - body->animation->angles.at(start_time));
        max_degrees = std::max(max_degrees, rotation.x + rotation.y + rotation.z);
    }
    return max_degrees;
}

}  // namespace

BodyAnimation::BodyAnimation(const RigidMotion& motion)
    : transform(motion),
      offsets(motion.offset),
      angles(motion.rotation),
      pivot(motion.pivot),
      is_attached(motion.attach.frame != nullptr) {}

/// The curves are monotonic between keys, so their extremes are at keys or at the end.
Bounds BodyEnvelope::follow_curves(const BodyAnimation& animation, std::span<const double> times) {
    const Vec3 start_offset = animation.offsets.at(times.front());
    const Vec3 start_angles = animation.angles.at(times.front());
    Bounds shifts{Vec3(0.0), Vec3(0.0)};
    Vec3 degrees(0.0);
    for (const double time : times.subspan(1)) {
        shifts.grow(animation.offsets.at(time) - start_offset);
        degrees = glm::max(degrees, glm::abs(animation.angles.at(time) - start_angles));
    }
    max_turn_ = std::min(glm::radians(degrees.x + degrees.y + degrees.z), 2.0);
    return shifts;
}

/// Between two samples the body is taken to stray by no more than it moves from one to the next.
Bounds BodyEnvelope::sample_poses(const AnimatedTransform& transform, const Vec3& pivot,
                                  std::span<const double> times) {
    constexpr int samples_per_piece = 4;
    Bounds shifts{Vec3(0.0), Vec3(0.0)};
    Pose previous = start_;
    for (size_t piece = 1; piece < times.size(); ++piece) {
        for (int sample = 1; sample <= samples_per_piece; ++sample) {
            const Pose pose = transform.at(std::lerp(times[piece - 1], times[piece], 1.0 * sample / samples_per_piece));
            const Vec3 shift = pose.to_world(pivot) - start_pivot_;
            shifts.grow(Bounds{shift, shift}.padded(glm::distance(pose.to_world(pivot), previous.to_world(pivot))));
            max_turn_ = std::max(max_turn_, turn_between(start_, pose) + turn_between(previous, pose));
            previous = pose;
        }
    }
    return shifts;
}

BodyEnvelope::BodyEnvelope(const KinematicBody& body, double start_time, double end_time)
    : geometry_(body.geometry.get()), start_(body.animation->transform.at(start_time)) {
    const BodyAnimation& animation = *body.animation;
    const Vec3 pivot =
        animation.is_attached && !geometry_->bounds().empty() ? geometry_->bounds().center() : animation.pivot;
    start_pivot_ = start_.to_world(pivot);
    static thread_local std::vector<double> times;
    times.assign({start_time, end_time});
    animation.transform.append_key_times(start_time, end_time, times);
    std::ranges::sort(times);
    const Bounds shifts =
        animation.is_attached ? sample_poses(animation.transform, pivot, times) : follow_curves(animation, times);
    max_shift_ = glm::length(glm::max(-shifts.min, shifts.max));

    const Bounds& local = geometry_->bounds();
    if (!geometry_->infinite_planes().empty()) {
        bounds_ = {Vec3(-infinity), Vec3(infinity)};
    } else if (!local.empty()) {
        Vec3 extent(max_turn_ * glm::length(glm::max(pivot - local.min, local.max - pivot)));
        for (int axis = 0; axis < 3; ++axis) extent += 0.5 * local.size()[axis] * glm::abs(start_.rotation[axis]);
        const Vec3 center = start_.to_world(local.center());
        bounds_ = {center - extent + shifts.min, center + extent + shifts.max};
    }
}

bool BodyEnvelope::may_enter(const Bounds& region) const {
    // In the body's frame, the region stays within this of where its centre starts.
    const double radius =
        0.5 * glm::length(region.size()) + max_shift_ + max_turn_ * glm::distance(region.center(), start_pivot_);
    static thread_local ClosestPoints closest;
    geometry_->find_closest(start_.to_local(region.center()), radius, closest);
    return !closest.entries().empty();
}

BodyMotion::BodyMotion(const KinematicBody& body, double start_time, double end_time)
    : geometry_(body.geometry.get()),
      transform_(&body.animation->transform),
      end_time_(end_time),
      duration_(end_time - start_time),
      start_(body.animation->transform.at(start_time)),
      end_(body.animation->transform.at(end_time)) {
    const Pose half = weighted_sum(1, body.animation->transform.at(0.5 * (start_time + end_time)), -1, end_);
    const Pose whole = weighted_sum(1, start_, -1, end_);
    linear_ = weighted_sum(4 / duration_, half, -1 / duration_, whole);
    quadratic_ = weighted_sum(-4 / (duration_ * duration_), half, 2 / (duration_ * duration_), whole);
}

Pose BodyMotion::at(double time_left) const {
    if (time_left <= 0) return end_;
    return time_left >= duration_ ? start_
                                  : weighted_sum(1, end_, time_left, weighted_sum(1, linear_, time_left, quadratic_));
}

Pose BodyMotion::exact_at(double time_left) const {
    return time_left >= duration_ ? start_ : transform_->at(end_time_ - time_left);
}

Pose BodyMotion::derivative(double time_left) const {
    return weighted_sum(-1, linear_, -2 * time_left, quadratic_);
}

Vec3 BodyMotion::acceleration_of(const Vec3& local, const Vec3& relative_velocity, double time_left) const {
    const Vec3 half_coriolis = derivative(time_left).rotation * (relative_velocity * at(time_left).rotation);
    return 2.0 * (quadratic_.to_world(local) + half_coriolis);
}

void SubstepSchedule::split_at_keys(std::span<const KinematicBody* const> bodies, double start_time, double end_time) {
    keys_.assign({start_time});
    for (const KinematicBody* body : bodies) body->animation->transform.append_key_times(start_time, end_time, keys_);
    std::ranges::sort(keys_);
    const double min_spacing =
        keys_.size() > max_kinematic_substeps ? (end_time - start_time) / max_kinematic_substeps : 0;
    size_t kept = 1;
    for (const double key : std::span(keys_).subspan(1)) {
        if (std::min(key - keys_[kept - 1], end_time - key) > std::max(min_spacing, min_substep_duration))
            keys_[kept++] = key;
    }
    keys_.resize(kept);
    keys_.push_back(end_time);
}

void SubstepSchedule::plan(std::span<const KinematicBody* const> bodies, double start_time, double end_time) {
    split_at_keys(bodies, start_time, end_time);
    times_.assign({start_time});
    for (size_t key = 1; key < keys_.size(); ++key) {
        const double from = keys_[key - 1];
        const double duration = keys_[key] - from;
        const double allowed = std::ceil(max_kinematic_substeps * duration / (end_time - start_time));
        const double parts =
            std::min(std::ceil(max_rotation(bodies, from, keys_[key]) / max_substep_rotation), allowed);
        for (int part = 1; part < parts; ++part) times_.push_back(from + duration * (part / parts));
        times_.push_back(keys_[key]);
    }
    body_motions_.clear();
    for (size_t substep = 0; substep < substep_count(); ++substep) {
        for (const KinematicBody* body : bodies) body_motions_.emplace_back(*body, start_of(substep), end_of(substep));
    }
}

}  // namespace plume
