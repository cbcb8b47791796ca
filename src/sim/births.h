#pragma once

#include <vector>

#include "core/spline.h"
#include "sim/clock.h"

namespace plume {

struct Emitter;

/// When each of an emitter's particles is born. Ids count births, from the rate and the bursts together.
class Births {
public:
    Births(const Emitter& emitter, double detail, Clock clock);

    /// How many are born at or before `tick`.
    uint64_t count_by(double tick) const;
    double tick_of(uint64_t id) const;

private:
    struct Burst {
        double tick;
        uint64_t first_id;
        uint64_t count;
        uint64_t count_so_far;  ///< In this burst and the earlier ones.
    };
    /// A piece of the rate's spline, from the start of the warm-up on.
    struct Stretch {
        Spline::Piece rate;
        double start;
        double end;
        double integral_before;

        double integral_to(double time) const;
        double time_when(double integral) const;
    };

    uint64_t steady_count_by(double tick) const;

    Clock clock_;
    std::vector<Stretch> stretches_;
    std::vector<Burst> bursts_;
};

}  // namespace plume
