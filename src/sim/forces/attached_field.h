#pragma once

#include "sim/forces/force.h"
#include "sim/forces/force_field.h"

namespace plume {

/// Evaluates `field`, and the force's region, in the frame that `force` is attached to.
std::unique_ptr<ForceField> attach_field(std::unique_ptr<ForceField> field, const Force& force);

}  // namespace plume
