#pragma once

#include "core/fields/diagnostics.h"

namespace plume {

struct Scene;

/// Whether an `air` force has a `volume`.
bool has_simulated_volume(const Scene& scene);
/// The same, or a prop is a volume.
bool has_volume(const Scene& scene);

/// Reports the largest box of gas if all together have too many voxels. Call once the air's cells are within limits.
void check_voxel_limit(const Scene& scene, Diagnostics& diagnostics);

/// Warns of each sequence that lacks files for the start or the end of the clip, or that does not close a loop.
void check_volume_sequences(const Scene& scene, Diagnostics& diagnostics);

}  // namespace plume
