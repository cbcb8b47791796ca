#pragma once

#include <glm/vec4.hpp>

#include "sim/snow/snow_cover.h"

namespace plume {

/// An indexed triangle mesh in world space.
struct SnowMesh {
    struct Vertex {
        glm::vec3 position;
        glm::vec3 normal;
    };
    std::vector<Vertex> vertices;
    std::vector<uint32_t> indices;  ///< Three for each triangle.
};

/// Meshes and a height map built from a snow cover. The meshes lie `dusting` metres below the true snow surface, so
/// that they emerge from surfaces that the shader has already whitened.
struct SnowGeometry {
    SnowGeometry(const SnowCover& cover, double dusting);

    SnowMesh blanket;                   ///< On the ground, out to the horizon.
    SnowMesh caps;                      ///< On raised surfaces, such as roofs.
    std::vector<glm::vec4> height_map;  ///< In the layout of shaders/snow.glsl.
    double outside_depth = 0;           ///< Outside the map, in metres: the mean along its border.
    double max_depth = 0;               ///< In metres.
};

}  // namespace plume
