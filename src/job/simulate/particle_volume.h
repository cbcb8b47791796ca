#pragma once

#include "geometry/volume/volume.h"

namespace plume {

class Simulation;
struct Scene;

/// The drawn particles, deposited on a grid: their extinction, and their mean temperature and velocity by extinction.
/// The voxel size is a power of two, in metres, that suits the particles' size and spread at this instant.
Volume deposit_particles(const Simulation& simulation, const Scene& scene);

}  // namespace plume
