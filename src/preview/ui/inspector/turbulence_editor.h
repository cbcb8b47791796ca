#pragma once

#include "sim/forces/turbulence.h"

namespace plume::preview {

/// A curve editor for the outer and the core turbulence levels against height. Returns whether it changed them.
bool edit_turbulence(Turbulence& turbulence);

}  // namespace plume::preview
