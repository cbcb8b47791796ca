#pragma once

#include <span>

#include "sim/collide/kinematic/kinematic_body.h"
#include "sim/particles/block.h"

namespace plume {

/// Casts a ray from each particle along its velocity times `direction`, which is 1 for the future or -1 for the past,
/// and shortens its `seconds` to the first surface that the ray meets. Bodies move as they do in that time.
/// `seconds` must not be uniform.
void clip_flight_to_surfaces(const CollisionWorld& static_world, std::span<const KinematicBody> bodies,
                             const ParticleBatch& batch, float direction, Column& seconds);

}  // namespace plume
