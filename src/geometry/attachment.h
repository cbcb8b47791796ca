#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/fields/fields.h"
#include "geometry/pose.h"

namespace plume {

/// A span of scene time, in seconds. Empty by default.
struct TimeRange {
    double first = infinity;
    double last = -infinity;

    bool empty() const { return !(first < last); }
    void grow(const TimeRange& other) { *this = {std::min(first, other.first), std::max(last, other.last)}; }
    /// The keys of a curve. Nothing for a constant.
    void grow(const Value& value);
    /// `intervals` + 1 evenly spaced times, or just 0 if it is empty.
    std::vector<double> samples(int intervals) const;
};

/// A frame of reference that things can be attached to: a model's node, or a collider's or a prop's `motion`.
class MovingFrame {
public:
    virtual ~MovingFrame() = default;

    virtual Pose at(double time) const = 0;
    /// Outside it the frame stands still or repeats. Empty if it never moves.
    virtual TimeRange active_range() const = 0;
    /// Appends, in any order, the times after `from` and up to `to` at which its path may have a corner or a jump.
    virtual void append_key_times(double from, double to, std::vector<double>& times) const = 0;

    /// The rate of change of each element of the pose. A jump adds none.
    Pose derivative_at(double time) const;
    /// The world velocity of a point that is fixed in the frame.
    Vec3 velocity_of(const Vec3& local, double time) const { return derivative_at(time).to_world(local); }
};

/// Appends the times of a curve's keys that lie after `from` and up to `to`.
void append_curve_keys(const Value& value, double from, double to, std::vector<double>& times);

/// The field `attach`. Loading the scene fills in `frame`, which stays null if there is no name.
struct Attachment {
    std::string name;
    std::shared_ptr<const MovingFrame> frame;

    Field field();
    Pose at(double time) const { return frame ? frame->at(time) : Pose{}; }
    TimeRange active_range() const { return frame ? frame->active_range() : TimeRange{}; }
    bool moves() const { return !active_range().empty(); }
    bool operator==(const Attachment&) const = default;
};

}  // namespace plume
