#pragma once

/// Snow accumulation on a height field. `SnowSystem` feeds particles' impacts to a `SnowCover`, which holds the depths
/// over a `SnowTerrain` of the ground and the colliders' tops. Start with snow_cover.h.

#include "sim/snow/snow_cover.h"

namespace plume {

struct SimulationSetup;

/// A simulation's snow cover, with what each emitter adds to it and when it settles.
class SnowSystem {
public:
    /// The settings must have snow.
    explicit SnowSystem(const SimulationSetup& setup);

    /// The first tick after `tick` at which the cover settles. No `StepRange` may run past it.
    int64_t next_settling(int64_t tick) const;
    /// Thread-safe.
    void land(size_t emitter, std::span<const Impact> landings);

    SnowCover cover;

private:
    int64_t steps_between_settlings_;
    std::vector<int64_t> flake_units_;  ///< The depth units that a flake adds, for each emitter.
};

}  // namespace plume
