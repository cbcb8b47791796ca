#pragma once

#include "sim/collide/broad_phase/row_set.h"
#include "sim/step/step_motion.h"

namespace plume {

class CollisionWorld;
class BodyMotion;

/// The moving particles whose straight path may come within `margin` plus a few skins of a collider. Only these
/// candidates go on to the narrow phase.
RowSet broad_phase(const CollisionWorld& world, const StepMotion& motion, const Column& margin);

/// Likewise among `rows` for a kinematic body's colliders, over the part of each path between two `fractions` of it.
/// Stuck particles can be candidates too, and newborns always are, because their paths start at other times.
RowSet broad_phase(const BodyMotion& body_motion, const CollisionWorld& world, const StepMotion& motion,
                   const RowSet& rows, const Column& margin, ValueRange fractions);

/// A box around each particle's step, for culling whole kinematic bodies. It reaches the step's length and many skins
/// from the start in every direction, so that it also holds a bounce off a static surface, and the body that the
/// particle is stuck to.
struct PathBounds {
    /// `seconds` is the length of the step.
    void compute(const StepMotion& motion, double seconds, double min_skin);
    Bounds at(size_t row) const { return {low.at(row), high.at(row)}; }
    RowSet overlapping(const Bounds& box) const;

    Column3 low;
    Column3 high;
    size_t count = 0;
};

/// Removes from `rows` the particles that do not move in this step.
void keep_moving(const StepMotion& motion, RowSet& rows);

}  // namespace plume
