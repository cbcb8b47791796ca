#pragma once

/// A camera that looks straight down or up, where "Y stays up" no longer fixes how the image is turned.

#include "stage/camera.h"

namespace plume {

/// Whether the eye is on the vertical through the target, to within rounding.
bool is_overhead(const Vec3& eye, const Vec3& target);

/// The image's right, before any orbit, for a camera that is overhead at `time`. It keeps the heading with which the
/// camera arrived, or takes the one with which it leaves, and turns smoothly between the two if they differ. It is +X
/// for a shot that is overhead throughout; a cut starts a new shot.
Vec3 overhead_right(const Camera& camera, double time);

}  // namespace plume
