#pragma once

#include "geometry/triangle_mesh.h"
#include "media/import/gltf/document.h"

namespace plume::gltf {

/// The default scene as one mesh, with no animation applied: node transforms, instances, default morph weights, and
/// skins posed by their joints' own transforms. A document with no nodes gives each of its meshes once.
TriangleMesh rest_pose_mesh(const Document& document);

}  // namespace plume::gltf
