#pragma once

#include "stage/camera.h"

namespace plume {

/// Follows the camera from `time` for `seconds`, backwards if they are negative, and returns the time that it reaches
/// without passing a cut.
///
/// A cut is a key at which a `step` curve changes, or a jump between two keys that are at most half of `seconds` apart
/// and that is much larger than the camera's movement on either side. At a `step` key's own time the new shot has
/// begun.
double follow_until_cut(const Camera& camera, double time, double seconds);

}  // namespace plume
