#pragma once

#include "geometry/triangle_mesh.h"
#include "media/import/gltf/document.h"

namespace plume::gltf {

/// One for each joint.
std::vector<glm::dmat4> inverse_bind_matrices(const Document& document, const tinygltf::Skin& skin);

/// The transforms of EXT_mesh_gpu_instancing, relative to the node. Without it there is one instance.
std::vector<glm::dmat4> instance_transforms(const Document& document, const tinygltf::Node& node);

/// The default scene as one mesh, with no animation applied: node transforms, instances, default morph weights, and
/// skins posed by their joints' own transforms. A document with no nodes gives each of its meshes once.
TriangleMesh rest_pose_mesh(const Document& document);

}  // namespace plume::gltf
