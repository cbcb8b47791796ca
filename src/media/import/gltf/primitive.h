#pragma once

#include <cstdint>
#include <glm/mat4x4.hpp>
#include <span>
#include <vector>

#include "core/math/vectors.h"
#include "media/import/gltf/document.h"

namespace plume::gltf {

/// The geometry of a mesh primitive in its own space, read once so that it can be posed many times.
struct Primitive {
    /// Four joints and their weights for each vertex.
    struct InfluenceSet {
        std::vector<uint32_t> joints;
        std::vector<double> weights;
    };

    std::vector<Vec3> positions;
    std::vector<uint32_t> triangles;               ///< Three indices into `positions` for each; not yet checked.
    std::vector<std::vector<Vec3>> morph_targets;  ///< Displacements. Empty for a target that moves no position.
    std::vector<InfluenceSet> influences;
};

/// Strips and fans become triangles. Points, lines and a primitive with no positions give an empty result.
Primitive read_primitive(const Document& document, const tinygltf::Primitive& source);

struct PosedVertices {
    std::vector<Vec3> positions;
    bool is_mirrored = false;  ///< If so, the winding must be reversed.
};

/// Applies the morph targets, and then either linear blend skinning or, with no joints, `transform`. As the
/// specification says, a skinned primitive ignores its node's transform.
PosedVertices pose_primitive(const Primitive& primitive, std::span<const double> morph_weights,
                             std::span<const glm::dmat4> joint_matrices, const glm::dmat4& transform);

}  // namespace plume::gltf
