#pragma once

#include <glm/vec4.hpp>

#include "geometry/indexed_mesh.h"
#include "stage/world.h"

namespace plume {

/// The inputs of shaders/geometry.vert.
struct WorldVertex {
    glm::vec3 position;
    glm::vec3 normal;
    glm::vec4 noise_coord;
    glm::vec4 color_gloss;
    glm::vec4 glow_mottle;
};

/// A prop's indexed triangles, with its material in each vertex, so that many props can share one draw call.
struct PropVertices {
    PropVertices() = default;
    /// `facets` are in the prop's local space, and `pose` is baked into the vertices.
    PropVertices(const Facets& facets, const Prop& prop, const Pose& pose);

    /// The `parts` of a prop that is a model, as they are posed at `time`. The indices are the same at any time.
    PropVertices(const Prop& prop, std::span<const size_t> parts, double time, const Pose& pose);

    /// With no material.
    explicit PropVertices(const IndexedMesh& mesh);

    /// Appends the triangles of `other`.
    void append(const PropVertices& other);
    /// A lower bound on the distance from `point` to the triangles, or `limit` if that is less.
    double distance_lower_bound(const Vec3& point, double limit) const;

    /// For each triangle, the first of those that are joined to it through shared vertices, and so shade smoothly.
    std::vector<uint32_t> smoothing_groups() const;

    std::vector<WorldVertex> vertices;
    std::vector<uint32_t> indices;
    Bounds bounds;
};

}  // namespace plume
