#pragma once

#include <vector>

#include "core/spline.h"
#include "sim/clock.h"

namespace plume {

struct Burst;
struct Emitter;

/// Maps between particle ids and birth times for one emitter, in closed form. It covers the rate, the bursts and the
/// initial fill of a population. Births by rate invert the rate's integral (docs/methods.md).
class Births {
public:
    Births(const Emitter& emitter, double detail, Clock clock);

    /// How many are born at or before `tick`.
    uint64_t count_by(double tick) const;
    /// The birth time of a particle, in ticks.
    double tick_of(uint64_t id) const;
    /// The random seed of a particle: its id, taken modulo the births per cycle in a loop.
    uint64_t lot_of(uint64_t id) const { return per_lap_ > 0 ? id % per_lap_ : id; }
    /// In a loop: the births that the rate would give in one cycle, before they are rounded to a whole number.
    double unrounded_per_lap() const { return unrounded_per_lap_; }

private:
    struct Burst {
        double tick;
        uint64_t first_id;
        uint64_t count;
        uint64_t count_so_far;  ///< Particles in this burst and all earlier ones.
    };
    /// A burst that repeats, perhaps without end.
    struct Train {
        double time;
        double every;
        uint64_t times;
        uint64_t count;
    };

    /// One polynomial piece of the rate curve, clipped to the time in which the emitter is on. Times are in seconds.
    struct Stretch {
        Spline::Piece rate;
        double start;
        double end;
        double integral_before;  ///< The integral of the rate up to `start`.

        double integral_to(double time) const;
        double time_when(double integral) const;
    };

    void lay_stretches(const Spline& rate, double scale, double start, double stop);
    void add_burst(const plume::Burst& burst, uint64_t count, double start, double stop);
    void round_to_whole_births();
    // In a loop, these all work within one cycle.
    double tick_in_lap(uint64_t id) const;
    uint64_t steady_count_by(double tick) const;
    uint64_t burst_count_by(double tick) const;
    /// The id of the first particle of the bursts at `tick`.
    uint64_t first_id_at(double tick) const;
    double tick_in(const Train& train, uint64_t index) const;
    /// How many times the burst has fired at or before `tick`.
    uint64_t fired_by(const Train& train, double tick) const;

    Clock clock_;
    int64_t lap_steps_;  ///< 0 outside a loop.
    uint64_t per_lap_ = 0;
    double unrounded_per_lap_ = 0;
    std::vector<Stretch> stretches_;
    std::vector<Burst> bursts_;
    std::vector<Train> trains_;
};

}  // namespace plume
