#pragma once

#include <span>
#include <vector>

#include <glm/gtc/quaternion.hpp>
#include "core/math/vectors.h"

namespace plume {

/// The triangles of one material of a mesh, in the mesh's own space, as glTF has them.
struct Primitive {
    /// Four joints and their weights for each vertex.
    struct InfluenceSet {
        std::vector<uint32_t> joints;
        std::vector<double> weights;
    };

    std::vector<Vec3> positions;
    std::vector<uint32_t> triangles;               ///< Three indices into `positions` for each.
    std::vector<std::vector<Vec3>> morph_targets;  ///< Displacements. Empty for a target that moves no position.
    std::vector<InfluenceSet> influences;

    // For drawing. Each is empty if the file has none.
    std::vector<Vec3> normals;
    std::vector<std::vector<Vec3>> morph_normals;
    std::vector<glm::vec2> uvs;
    std::vector<glm::vec4> colors;
    int material = -1;
};

struct PosedVertices {
    std::vector<Vec3> positions;
    bool is_mirrored = false;   ///< If so, the winding must be reversed.
    std::vector<Vec3> normals;  ///< Not normalized.
};

/// Applies the morph targets, and then either linear blend skinning or, with no joints, `transform`. As glTF says, a
/// skinned primitive ignores its node's transform. Throws InputError if a vertex names a joint that is not there.
PosedVertices pose_primitive(const Primitive& primitive, std::span<const double> morph_weights,
                             std::span<const glm::dmat4> joint_matrices, const glm::dmat4& transform,
                             bool with_normals = false);

/// Scales, then rotates, then translates.
glm::dmat4 compose_transform(const glm::dvec3& translation, const glm::dquat& rotation, const glm::dvec3& scale);

}  // namespace plume
