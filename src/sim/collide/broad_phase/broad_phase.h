#pragma once

#include "sim/collide/broad_phase/row_set.h"
#include "sim/step/step_motion.h"

namespace plume {

class CollisionWorld;
class BodyMotion;

/// The moving particles whose straight path may come within `margin` plus a few skins of a collider. Only these
/// candidates go on to the narrow phase.
RowSet broad_phase(const CollisionWorld& world, const StepMotion& motion, const Column& margin);

/// Likewise for a kinematic body's colliders, over the part of each path between two `fractions` of it. Stuck particles
/// can be candidates too, and newborns always are, because their paths start at other times.
RowSet broad_phase(const BodyMotion& body_motion, const CollisionWorld& world, const StepMotion& motion,
                   const Column& margin, ValueRange fractions);

/// Removes from `rows` the particles that do not move in this step.
void keep_moving(const StepMotion& motion, RowSet& rows);

}  // namespace plume
