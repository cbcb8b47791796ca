#pragma once

/// The integrator: SIMD kernels that advance a block by one step. docs/internals/methods.md has the formulas.

#include "sim/clock.h"
#include "sim/step/step_motion.h"

namespace plume {

/// Each particle's age at `tick`, never below 0. Returns how many are alive then.
size_t compute_ages(const Block& block, Clock clock, double tick, Column& age);

/// The seconds for which each particle moves in a step of length `seconds`: only its age if it was born during the
/// step, and 0 if it is stuck.
void compute_durations(const Block& block, const Column& age_at_end, int64_t step, float seconds, Column& duration);

/// For a block with `travel_time`: shortens each duration so that it ends when the particle stops.
void clip_durations_to_travel(const Block& block, const Column& age_at_start, Column& duration);

/// For a block with `travel_time`: zeroes the velocity of the particles that have stopped.
void stop_after_travel(const Column& age_at_end, Block& block);

/// Shortens the seconds `before` and `after` the batch's time to those in which each particle is alive and has not
/// stopped. One that has stopped gets none. The results are not uniform.
void clip_flight_to_life(const ParticleBatch& batch, Column& before, Column& after);

/// Extrapolates each position by half of its duration, at its current velocity. Forces are evaluated there.
void predict_midpoints(const Block& block, const Column& duration, Column3& midpoint);

/// The coefficients of the exact solution under linear drag. They are `Column`s so that they too can be uniform.
struct DragFactors {
    Column decay;                  ///< exp(-drag × duration): the fraction of the velocity that is left.
    Column decay_integral;         ///< In s: displacement per unit velocity, and velocity per unit acceleration.
    Column decay_double_integral;  ///< In s²: displacement per unit acceleration.
};
/// An exponential integrator: exact for constant acceleration and linear drag. The outputs of `motion` may be the
/// block's own columns.
void integrate(const StepMotion& motion, DragFactors& scratch);

}  // namespace plume
