#pragma once

#include "geometry/volume/volume.h"

namespace plume {

/// A volume with one frame's lighting: all that a ray marcher needs.
struct LitVolume {
    Volume volume;
    /// The radiance that smoke scatters towards the eye, with its albedo and without the exposure: what an opaque
    /// layer of it would show. Red, green and blue, in the same bricks as `volume.voxels`, and set in all their voxels.
    /// It has no channels if a device is to light the volume.
    SparseGrid scattered;
};

}  // namespace plume
