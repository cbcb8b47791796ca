#pragma once

#include <cmath>
#include <cstdint>

namespace plume {

/// Counts time in steps from the start of the warm-up. Step s runs from tick s to tick s + 1.
struct Clock {
    double warmup;
    double steps_per_second;

    double time_of(double tick) const { return tick / steps_per_second - warmup; }

    /// A time that misses a tick only by rounding, as 0.1 does at 60 steps a second, lands on it.
    double tick_of(double time) const {
        const double tick = (time + warmup) * steps_per_second;
        const double nearest = std::round(tick);
        return std::abs(tick - nearest) < 1e-6 ? nearest : tick;
    }
};

}  // namespace plume
