#pragma once

#include <memory>
#include <span>

#include "sim/colliders/movement.h"

namespace plume {

class Scenery;

/// Colliders that share one animation, and that particles cannot push. Their geometry is kept in the body's local
/// frame, so its grid and BVH are built once.
struct Mover {
    Mover(const Movement& movement, std::shared_ptr<const Scenery> own_scenery);

    std::shared_ptr<const Scenery> scenery;
    Course course;
    Spline angles;
    std::vector<double> key_times;  ///< Sorted. Between two, every coordinate and angle is monotonic.
};

/// A kinematic body over a short interval, with its pose interpolated quadratically through the exact poses at the
/// start, the midpoint and the end. An instant is given as `time_left`, the seconds until the end.
class Stretch {
public:
    Stretch(const Mover& mover, double start_time, double end_time);

    const Scenery& scenery() const { return *scenery_; }
    /// Exact, so that each interval starts bit for bit where the last one ended.
    const Pose& start() const { return start_; }
    const Pose& end() const { return end_; }
    Pose at(double left) const;

    /// The world velocity of a point that is given in the body's frame.
    Vec3 velocity_of(const Vec3& local, double left) const { return rate(left).to_world(local); }
    /// The world acceleration that a particle needs to keep a constant velocity in the body's frame.
    /// `relative_velocity` is that velocity, along the world's axes.
    Vec3 acceleration_of(const Vec3& local, const Vec3& slip, double left) const;

private:
    Pose rate(double left) const;

    const Scenery* scenery_;
    double seconds_;
    Pose start_;
    Pose end_;
    /// The pose is end + time_left × (linear + time_left × quadratic), element by element.
    Pose slope_;
    Pose bend_;
};

/// Divides a step into substeps in which no kinematic body passes a keyframe or rotates far. A path that is straight in
/// the world is then nearly straight in each body's frame too.
class Timetable {
public:
    void plan(std::span<const Mover> movers, double start_time, double end_time);

    size_t slices() const { return times_.size() - 1; }
    double start_of(size_t slice) const { return times_[slice]; }
    double end_of(size_t slice) const { return times_[slice + 1]; }
    /// One for each body.
    std::span<const Stretch> stretches(size_t slice) const {
        const size_t movers = stretches_.size() / slices();
        return std::span(stretches_).subspan(slice * movers, movers);
    }

private:
    void cut_at_keys(std::span<const Mover> movers, double start_time, double end_time);

    std::vector<double> keys_;
    std::vector<double> times_;
    std::vector<Stretch> stretches_;
};

}  // namespace plume
