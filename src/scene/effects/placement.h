#pragma once

#include "geometry/frames.h"

namespace plume {

struct Scene;

/// Moves the emitters, forces, colliders, props, lamps and hearth of a linked scene into `frame`. Gravity, buoyancy and
/// height stay vertical. What cannot follow a moving frame is placed as that is at the time `start`.
void place_scene(Scene& scene, const FramePointer& frame, double start);

}  // namespace plume
