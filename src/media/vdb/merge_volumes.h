#pragma once

#include <span>

#include "geometry/volume/volume.h"

namespace plume::vdb {

/// Resamples one or more volumes onto the voxels of the finest, which are enlarged if the others would grow too much.
/// Where they overlap, densities and velocities add up, and the hotter gas wins. Flames get the first fire's material.
Volume merge_volumes(std::span<const Volume> volumes);

}  // namespace plume::vdb
