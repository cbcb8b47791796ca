#pragma once

#include "core/findings.h"

namespace plume {

struct Setup;

/// The number of cells that all boxes of air keep in memory.
double air_cells(const Setup& setup);

/// Checks each box of air against the rest of the scene. Diagnostic paths are relative to the scene's root.
void check_air(const Setup& setup, Findings& findings);

}  // namespace plume
