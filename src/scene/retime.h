#pragma once

#include <optional>

#include "core/math/spline.h"

namespace plume {

/// Maps a clip's time to the scene's, both in seconds.
class Retime {
public:
    /// With no curve the two are the same.
    explicit Retime(const std::optional<NumberValue>& curve) {
        if (curve) spline_.emplace(*curve);
    }

    double scene_time(double clip_time) const { return spline_ ? spline_->at(clip_time).x : clip_time; }
    /// Seconds of the scene in each of the clip. Below 0 it runs backwards.
    double speed(double clip_time) const { return spline_ ? spline_->derivative_at(clip_time).x : 1; }

    /// The earliest and the latest time of the scene, in X and Y, that the clip shows up to `clip_time`.
    Vec2 range_until(double clip_time) const {
        Vec2 range(std::min(scene_time(0), scene_time(clip_time)), std::max(scene_time(0), scene_time(clip_time)));
        if (!spline_) return range;
        // No interpolation overshoots its keys.
        for (const Spline::Segment& segment : spline_->segments()) {
            const double time = scene_time(std::clamp(segment.start, 0.0, std::max(clip_time, 0.0)));
            range = {std::min(range.x, time), std::max(range.y, time)};
        }
        return range;
    }

private:
    std::optional<Spline> spline_;
};

}  // namespace plume
