#pragma once

#include "core/findings.h"

namespace plume {

struct Setup;

/// Checks each box of air against the rest of the scene. Paths are from the scene's root.
void check_air(const Setup& setup, Findings& findings);

}  // namespace plume
