#pragma once

#include "sim/collide/solver/contact_solver.h"

namespace plume {

/// Advances one particle through the substeps of a step, among the static colliders and the schedule's bodies. Records
/// its impacts, but does not store it. Grows `reach` around all the positions that were swept.
CollidingParticle sweep_substeps(const ContactContext& context, const SubstepSchedule& schedule,
                                 const StepMotion& motion, size_t row, Bounds& reach);

}  // namespace plume
