#pragma once

#include <vector>

#include "core/math/spline.h"
#include "sim/clock.h"

namespace plume {

struct Burst;
struct Emitter;

/// Maps between particle ids and birth times for one emitter, in closed form. It covers the rate, the bursts and the
/// initial fill of a population. Births by rate invert the rate's integral (docs/internals/methods.md).
class BirthSchedule {
public:
    BirthSchedule(const Emitter& emitter, double detail, Clock clock);

    /// How many are born at or before `tick`.
    uint64_t count_by(double tick) const;
    /// The birth time of a particle, in ticks.
    double tick_of(uint64_t id) const;
    /// The random seed of a particle: its id, taken modulo the births per cycle in a loop.
    uint64_t seed_of(uint64_t id) const { return per_cycle_ > 0 ? id % per_cycle_ : id; }
    /// In a loop: the births that the rate would give in one cycle, before they are rounded to a whole number.
    double unrounded_per_cycle() const { return unrounded_per_cycle_; }

private:
    struct SingleBurst {
        double tick;
        uint64_t first_id;
        uint64_t count;
        uint64_t cumulative_count;  ///< Particles in this burst and all earlier ones.
    };
    /// A burst that repeats, perhaps without end.
    struct RepeatingBurst {
        double time;
        double every;
        uint64_t times;
        uint64_t count;
    };

    /// One polynomial piece of the rate curve, clipped to the time in which the emitter is on. Times are in seconds.
    struct RateSegment {
        Spline::Segment rate;
        double start;
        double end;
        double integral_before;  ///< The integral of the rate up to `start`.

        double integral_to(double time) const;
        double inverse_integral(double integral) const;
    };

    void add_rate_segments(const Spline& rate, double scale, double start, double stop);
    void add_burst(const plume::Burst& burst, uint64_t count, double start, double stop);
    void round_to_whole_births();
    // In a loop, these all work within one cycle.
    double tick_in_cycle(uint64_t id) const;
    uint64_t rate_count_by(double tick) const;
    uint64_t burst_count_by(double tick) const;
    /// The id of the first particle of the bursts at `tick`.
    uint64_t first_id_at(double tick) const;
    double tick_of_repeat(const RepeatingBurst& repeating, uint64_t index) const;
    /// How many times the burst has fired at or before `tick`.
    uint64_t repeats_by(const RepeatingBurst& repeating, double tick) const;

    Clock clock_;
    int64_t cycle_steps_;  ///< 0 outside a loop.
    uint64_t per_cycle_ = 0;
    double unrounded_per_cycle_ = 0;
    std::vector<RateSegment> segments_;
    std::vector<SingleBurst> bursts_;
    std::vector<RepeatingBurst> repeating_bursts_;
};

}  // namespace plume
