#pragma once

#include <glm/vec4.hpp>

#include "geometry/indexed_mesh.h"
#include "sim/snow/snow_cover.h"

namespace plume {

/// Meshes and a height map built from a snow cover. The meshes lie `dusting` metres below the true snow surface, so
/// that they emerge from surfaces that the shader has already whitened.
struct SnowGeometry {
    SnowGeometry(const SnowCover& cover, double dusting);

    IndexedMesh blanket;                ///< On the ground, out to the horizon.
    IndexedMesh caps;                   ///< On raised surfaces, such as roofs.
    std::vector<glm::vec4> height_map;  ///< In the layout of shaders/snow.glsl.
    double outside_depth = 0;           ///< Outside the map, in metres: the mean along its border.
    double max_depth = 0;               ///< In metres.
};

}  // namespace plume
