#pragma once

/// Motion blur. The shutter is centred on the frame's time. A particle is taken to fly straight at its present
/// velocity, as far as `Simulation::clip_flight` allows, and the projection (shutter-inl.h) spreads its light along
/// that path.

#include "splat/view_constants.h"

namespace plume {

/// The camera's views `half_shutter` seconds either side of `time`, within one shot. `loop_seconds` is 0 for no loop.
ShutterViews shutter_views_at(const Camera& camera, Size frame, double time, double half_shutter, double loop_seconds);

/// Sets `motion` to a flight along `velocity` from `before` seconds ago to `after` seconds on.
void set_straight_motion(const Column3& velocity, const Column& before, const Column& after, size_t count,
                         ShutterMotion& motion);

/// Adds a steady drift from `now` to `at_close`, which also ran before now.
void add_drift(const Column3& now, const Column3& at_close, size_t count, ShutterMotion& motion);

}  // namespace plume
