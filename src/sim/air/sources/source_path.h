#pragma once

#include <vector>

#include "core/math/spline.h"
#include "geometry/rigid_motion.h"
#include "sim/forces/air.h"

namespace plume::air {

/// An instant at which a source acts.
struct SweepSample {
    double time;
    double fraction;  ///< Of the substep.
};

/// A source's keyed motion. Within a substep it is sampled all along its path and between all of its keys, so a fast
/// source leaves no gaps and a short puff is not missed.
class SourcePath {
public:
    explicit SourcePath(const AirSource& settings);

    Vec3 position_at(double time) const { return attach_.at(time).to_world(position_.at(time)); }
    Vec3 velocity_at(double time) const;
    Pose pose_at(double time) const;
    /// Turns a direction with what the source is attached to.
    Vec3 to_world(const Vec3& direction, double time) const { return attach_.at(time).rotation * direction; }
    /// Roughly how far its fastest point moves while it is on, in metres. A jump does not count.
    double travel(double time, double seconds) const;
    /// Chooses the instants of a substep, at most half a cell of travel apart.
    void plan_sweep(double time, double seconds, double cell_size, std::vector<SweepSample>& sweep) const;

private:
    /// Cuts a span of time at the keys, and calls `visit(start, seconds)` for each piece.
    template <class Visit>
    void for_each_piece(double time, double seconds, const Visit& visit) const;
    /// For a span with no key inside it.
    double travel_between_keys(double time, double seconds) const;

    /// What `attach` and a deforming shape add to the speed of its fastest point.
    double carried_speed(double time, double seconds) const;

    Attachment attach_;
    std::optional<ModelSurface> model_;
    Spline position_;
    Spline rotation_;
    Spline strength_;
    double metres_per_degree_ = 0;   ///< At the shape's furthest point.
    std::vector<double> key_times_;  ///< Of all its curves, sorted.
};

}  // namespace plume::air
