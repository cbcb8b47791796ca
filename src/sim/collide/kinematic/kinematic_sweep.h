#pragma once

#include "sim/collide/solver/contact_solver.h"

namespace plume {

/// As `collide_static`, but with kinematic bodies too. It also moves the particles that are stuck to them.
void collide_kinematic(const ContactContext& context, const SubstepSchedule& schedule, const StepMotion& motion,
                       size_t row, Block& block);

}  // namespace plume
