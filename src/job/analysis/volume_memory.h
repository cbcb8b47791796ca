#pragma once

#include <string>

namespace plume {

struct Scene;

/// How much of each box of air is taken to hold gas.
enum class GasExtent {
    none,
    whole_box,
    by_trial,  ///< What a run on a coarse grid fills, or the whole box if that run would be long.
};

/// The peak memory of a scene's volumes, simulated and from files, besides the air's own cells.
struct VolumeMemory {
    double to_simulate = 0;
    double to_render = 0;   ///< On top of that: a frame's voxels, their lighting and the ray marcher's copy.
    bool is_bound = false;  ///< These are upper bounds: each box counts as full.
    std::string largest;    ///< The path of the field that makes the largest volume. Empty if there is none.
};

VolumeMemory volume_memory(const Scene& scene, double end_time, GasExtent extent);

}  // namespace plume
