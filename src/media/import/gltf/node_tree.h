#pragma once

#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>
#include <span>
#include <vector>

#include "media/import/gltf/document.h"

namespace plume::gltf {

/// Each node's transform relative to its parent, with no animation applied.
std::vector<glm::dmat4> rest_transforms(const Document& document);

/// One for each joint.
std::vector<glm::dmat4> inverse_bind_matrices(const Document& document, const tinygltf::Skin& skin);

/// The transforms of EXT_mesh_gpu_instancing, relative to the node. Without it there is one instance.
std::vector<glm::dmat4> instance_transforms(const Document& document, const tinygltf::Node& node);

/// The hierarchy of a document's nodes, checked to be a forest.
class NodeTree {
public:
    /// The document must outlive it.
    explicit NodeTree(const Document& document);

    /// -1 for a root.
    int parent_of(int node) const { return parents_[node]; }
    /// Every node, with parents before their children.
    const std::vector<int>& order() const { return order_; }
    /// Those of the default scene, or else of the first. With no scenes, every node that has no parent.
    std::vector<int> scene_roots() const;
    /// These nodes and their descendants, depth first, without those that KHR_node_visibility hides.
    std::vector<int> visible_nodes(std::span<const int> roots) const;
    /// From each node's transform relative to its parent.
    std::vector<glm::dmat4> world_transforms(std::vector<glm::dmat4> transforms) const;

private:
    std::vector<int> depth_first(std::span<const int> roots, bool visible_only) const;

    const Document& document_;
    std::vector<int> parents_;
    std::vector<int> roots_;
    std::vector<int> order_;
};

}  // namespace plume::gltf
