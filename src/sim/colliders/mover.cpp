#include "sim/colliders/mover.h"

#include <algorithm>
#include <cmath>

namespace plume {
namespace {

/// In degrees. The chord of this arc deviates from it by 0.15 mm for each metre of radius.
constexpr double widest_turn = 2;
constexpr size_t most_slices = 128;
/// In seconds. Over less, rounding error would swamp a body's acceleration.
constexpr double shortest_slice = 1e-6;

Pose weighed(double a_weight, const Pose& a, double b_weight, const Pose& b) {
    return {a_weight * a.rotation + b_weight * b.rotation, a_weight * a.shift + b_weight * b.shift};
}

double degrees_turned(std::span<const Mover> movers, double start_time, double end_time) {
    double most = 0;
    for (const Mover& mover : movers) {
        const Vec3 turn = glm::abs(mover.angles.at(end_time) - mover.angles.at(start_time));
        most = std::max(most, turn.x + turn.y + turn.z);
    }
    return most;
}

}  // namespace

Mover::Mover(const Movement& movement, std::shared_ptr<const Scenery> own_scenery)
    : scenery(std::move(own_scenery)), course(movement), angles(movement.rotation) {
    for (const VectorValue* value : {&movement.offset, &movement.rotation}) {
        if (!value->curve) continue;
        for (const Key& key : value->curve->keys) key_times.push_back(key.x);
    }
    std::ranges::sort(key_times);
}

Stretch::Stretch(const Mover& mover, double start_time, double end_time)
    : scenery_(mover.scenery.get()),
      seconds_(end_time - start_time),
      start_(mover.course.at(start_time)),
      end_(mover.course.at(end_time)) {
    const Pose half = weighed(1, mover.course.at(0.5 * (start_time + end_time)), -1, end_);
    const Pose whole = weighed(1, start_, -1, end_);
    slope_ = weighed(4 / seconds_, half, -1 / seconds_, whole);
    bend_ = weighed(-4 / (seconds_ * seconds_), half, 2 / (seconds_ * seconds_), whole);
}

Pose Stretch::at(double left) const {
    if (left <= 0) return end_;
    return left >= seconds_ ? start_ : weighed(1, end_, left, weighed(1, slope_, left, bend_));
}

Pose Stretch::rate(double left) const {
    return weighed(-1, slope_, -2 * left, bend_);
}

Vec3 Stretch::acceleration_of(const Vec3& local, const Vec3& slip, double left) const {
    return 2.0 * (bend_.to_world(local) + rate(left).rotation * (slip * at(left).rotation));  // With the Coriolis term.
}

void Timetable::cut_at_keys(std::span<const Mover> movers, double start_time, double end_time) {
    keys_.assign({start_time});
    for (const Mover& mover : movers) {
        keys_.insert(keys_.end(), std::ranges::upper_bound(mover.key_times, start_time),
                     std::ranges::upper_bound(mover.key_times, end_time));
    }
    std::ranges::sort(keys_);
    const double least = keys_.size() > most_slices ? (end_time - start_time) / most_slices : 0;
    size_t kept = 1;
    for (const double key : std::span(keys_).subspan(1)) {
        if (std::min(key - keys_[kept - 1], end_time - key) > std::max(least, shortest_slice)) keys_[kept++] = key;
    }
    keys_.resize(kept);
    keys_.push_back(end_time);
}

void Timetable::plan(std::span<const Mover> movers, double start_time, double end_time) {
    cut_at_keys(movers, start_time, end_time);
    times_.assign({start_time});
    for (size_t key = 1; key < keys_.size(); ++key) {
        const double from = keys_[key - 1];
        const double seconds = keys_[key] - from;
        const double allowed = std::ceil(most_slices * seconds / (end_time - start_time));
        const double parts = std::min(std::ceil(degrees_turned(movers, from, keys_[key]) / widest_turn), allowed);
        for (int part = 1; part < parts; ++part) times_.push_back(from + seconds * (part / parts));
        times_.push_back(keys_[key]);
    }
    stretches_.clear();
    for (size_t slice = 0; slice < slices(); ++slice) {
        for (const Mover& mover : movers) stretches_.emplace_back(mover, start_of(slice), end_of(slice));
    }
}

}  // namespace plume
