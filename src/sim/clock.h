#pragma once

#include <cmath>
#include <cstdint>

namespace plume {

/// The fixed time step. A tick is a time measured in steps from the start of the warm-up, and may be fractional.
/// Step s runs from tick s to tick s + 1.
struct Clock {
    double warmup;  ///< Seconds simulated before time 0.
    double steps_per_second;
    /// The steps in one cycle of a loop, or 0. In a loop, scene time wraps, and the warm-up is a whole number of
    /// cycles.
    int64_t loop_steps = 0;

    double time_of(double tick) const { return tick / steps_per_second - warmup; }

    double period() const { return static_cast<double>(loop_steps) / steps_per_second; }
    int64_t step_in_cycle(int64_t step) const { return loop_steps > 0 && step > 0 ? step % loop_steps : step; }

    /// The time that curves and forces see, at a tick within `step`. In a loop it has the same bits in every cycle.
    double scene_time(int64_t step, double tick) const {
        return loop_steps > 0 ? (tick - static_cast<double>(step - step_in_cycle(step))) / steps_per_second
                              : time_of(tick);
    }
    double scene_time(double tick) const { return scene_time(static_cast<int64_t>(tick), tick); }

    /// Rounds to a multiple of 2^-20, so that adding a whole number of steps to the result is exact.
    static double quantize(double ticks) { return std::round(ticks * 0x1p20) * 0x1p-20; }

    /// Converts seconds to ticks. Snaps to a whole tick that is missed only by rounding, as by 0.1 s at 60 steps a
    /// second.
    double tick_of(double time) const {
        const double tick = (time + warmup) * steps_per_second;
        const double nearest = std::round(tick);
        return std::abs(tick - nearest) < 1e-6 ? nearest : tick;
    }
};

}  // namespace plume
