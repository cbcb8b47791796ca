#pragma once

#include "core/fields/diagnostics.h"

namespace plume {

struct SimulationSetup;

/// The number of cells that all boxes of air keep in memory.
double air_cell_count(const SimulationSetup& setup);

/// Checks each box of air against the rest of the scene. Diagnostic paths are relative to the scene's root.
void check_air(const SimulationSetup& setup, Diagnostics& diagnostics);

}  // namespace plume
