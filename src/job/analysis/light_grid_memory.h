#pragma once

namespace plume {

struct Look;
struct Scene;

/// Whether particles of this look are deposited on the light grid, for the image or for a flipbook's six-way sheets.
bool casts_shadows(const Scene& scene, const Look& look);

/// The bytes of the grids on which smoke is lit. They fit the smoke, so this takes a trial run.
double light_grid_bytes(const Scene& scene);

}  // namespace plume
