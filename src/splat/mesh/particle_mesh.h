#pragma once

#include "geometry/rotation.h"
#include "geometry/triangle_mesh.h"
#include "stage/look.h"

namespace plume {

/// A mesh that is ready to be drawn for many particles: centred, with 1 as the longest side of its bounds.
struct ParticleMesh {
    /// One level of detail.
    struct Level {
        std::vector<glm::vec3> points;
        std::vector<std::array<uint32_t, 3>> triangles;
        std::vector<std::array<glm::vec3, 3>> normals;  ///< For each triangle's corners.
        float error = 0;                                ///< About how far it strays from the mesh.
    };

    explicit ParticleMesh(const ParticleSolid& settings);

    /// The coarsest that is within `max_error`.
    const Level& level_for(float max_error) const;
    /// How far it reaches along a unit direction.
    float support(const glm::vec3& direction) const;

    std::vector<Level> levels;  ///< From the finest.
    float radius = 0;
    /// Whether it has an inside, which is then on the clockwise side of every triangle.
    bool is_closed = false;
    Rotation to_card{1.0};  ///< Takes its thinnest axis to Z.
    float gloss;
    bool is_metal;
};

}  // namespace plume
