#pragma once

#include <vector>

#include "core/math/vectors.h"

namespace plume {

/// A collision event: a particle arrives at a surface. Resting and sliding contacts raise none.
struct Impact {
    enum class Outcome : uint8_t { continues, stuck, killed, crushed };

    uint32_t row;        ///< The particle's index in its block.
    float seconds;       ///< Since the particle began to move in this step.
    glm::vec3 position;  ///< Just off the surface, on the particle's side.
    glm::vec3 normal;    ///< Towards the particle.
    glm::vec3 velocity;  ///< Just before the impact.
    Outcome outcome;
};

using Impacts = std::vector<Impact>;

}  // namespace plume
