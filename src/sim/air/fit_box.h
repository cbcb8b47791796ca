#pragma once

#include "sim/simulation_setup.h"

namespace plume {

/// A copy of the `air` force at `index` with the `center`, `size` and `cell` that its `fit` asks for. Nothing if it has
/// no source whose place is known.
std::optional<Air> fit_box(const SimulationSetup& setup, size_t index);

}  // namespace plume
