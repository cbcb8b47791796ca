#pragma once

#include <functional>
#include <map>
#include <set>

#include "sim/simulation_setup.h"

namespace plume {

/// The changes that make a setup repeat exactly (docs/guides/loops.md). Everything that drives the particles is made
/// periodic. The particles are then periodic too, once all that were born before that have died.
struct LoopPlan {
    double period = 0;  ///< Of one cycle, in seconds.
    int64_t steps = 0;  ///< In one cycle.
    int64_t warmup_cycles = 1;
    /// Emitters that fire only in the warm-up, and whose particles are dead or at rest by time 0, as plants are.
    std::set<std::string> warmup_only;
    /// By emitter name: the rate at detail 1 that replaces a population, and keeps about as many particles alive.
    std::map<std::string, double> rates;
};

/// Measures the births per second that sustain an emitter's population where colliders kill its particles.
using BirthRateProbe = std::function<double(const SimulationSetup&, const Emitter&)>;

/// `setup` must be valid. Reports what cannot loop as errors, and adds a phrase to `changes` for each setting that
/// it rounds or replaces. Without a probe, every particle is taken to live out its life.
LoopPlan plan_loop(const SimulationSetup& setup, double period, Diagnostics& diagnostics,
                   std::vector<std::string>& changes, const BirthRateProbe& probe = {});

/// Returns the periodic version of `setup`.
SimulationSetup apply_loop(SimulationSetup setup, const LoopPlan& loop);

/// The nearest interval that divides `period` a whole number of times.
inline double fit_to_period(double interval, double period) {
    return period / std::max(std::round(period / interval), 1.0);
}

}  // namespace plume
