#pragma once

#include <vector>

#include "sim/collide/impact.h"

namespace plume {

/// A request to spawn `count` particles at one instant: children of a particle, or replacements in a population.
struct SpawnEvent {
    int64_t step;
    double tick;  ///< Within that step, ends included.
    uint32_t parent_id = 0;
    uint32_t first_seed = 0;
    uint32_t count = 1;
    uint64_t first_id = 0;  ///< Assigned once the events of a `StepRange` have been sorted.

    // For children: the parent's frame, and what they inherit.
    glm::vec3 position{0};
    glm::vec3 velocity{0};
    glm::vec3 up{0, 1, 0};
    glm::vec3 color{1};
    float scale = 1;
    float root_height = 0;
    bool has_room = true;  ///< False if moving colliders had closed the gap that the parent was in.
};

/// The side effects of stepping one block over a `StepRange`.
struct StepEvents {
    /// Each with the index of the emitter that is to spawn the particles.
    std::vector<std::pair<size_t, SpawnEvent>> spawns;
    /// The impacts that killed or stuck, after `Stepper::record_landings`. Their `row` is no longer valid.
    Impacts landings;
    uint64_t crushed = 0;
    uint64_t particle_steps = 0;

    void clear() {
        spawns.clear();
        landings.clear();
        crushed = particle_steps = 0;
    }
};

}  // namespace plume
