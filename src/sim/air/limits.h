#pragma once

namespace plume::air {

/// Summed over all boxes of a scene. Fixed, so that a scene that is valid on one machine is valid on all.
inline constexpr double max_cells = 2e7;
inline constexpr double bytes_per_cell = 170;

/// The CFL limit: a step is split so that the fastest air moves at most this far in each substep.
constexpr double max_cells_per_substep(bool has_volume) {
    return has_volume ? 4 : 2;
}
inline constexpr int max_substeps = 8;
/// A moving wall travels at most one cell in a substep, if it needs no more of them than this.
inline constexpr int max_wall_substeps = 16;

/// Smaller sources are enlarged to this radius, so that they always contain a cell centre.
inline constexpr double min_source_radius_cells = 0.9;

}  // namespace plume::air
