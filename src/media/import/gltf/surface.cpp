#include "media/import/gltf/surface.h"

#include <algorithm>
#include <array>
#include <utility>

#include "media/import/gltf/node_tree.h"
#include "media/import/gltf/primitive.h"
#include "media/import/gltf/size_limits.h"
#include "media/import/mesh_builder.h"

namespace plume::gltf {
namespace {

/// For each joint, the transform from the mesh's bind pose to the world.
std::vector<glm::dmat4> skin_joint_matrices(const Document& document, const tinygltf::Skin& skin,
                                            const std::vector<glm::dmat4>& world_transforms) {
    std::vector<glm::dmat4> matrices = inverse_bind_matrices(document, skin);
    for (size_t joint = 0; joint < matrices.size(); ++joint)
        matrices[joint] = item_at(world_transforms, skin.joints[joint], "node") * matrices[joint];
    return matrices;
}

/// Poses meshes and gathers their triangles.
class SurfaceBuilder {
public:
    explicit SurfaceBuilder(const Document& document) : document_(document) {}

    void add_mesh(const tinygltf::Mesh& mesh, std::span<const double> morph_weights,
                  std::span<const glm::dmat4> joint_matrices, std::span<const glm::dmat4> transforms) {
        const bool is_morphed = std::ranges::any_of(morph_weights, [](double weight) { return weight != 0; });
        for (tinygltf::Primitive source : mesh.primitives) {
            if (!is_morphed) source.targets.clear();  // a face may have hundreds, which need not be read
            const Primitive primitive = read_primitive(document_, source);
            for (const glm::dmat4& transform : transforms) {
                add_triangles(primitive.triangles, pose_primitive(primitive, morph_weights, joint_matrices, transform));
            }
        }
    }

    TriangleMesh finish() { return builder_.finish(); }

private:
    void add_triangles(std::span<const uint32_t> indices, PosedVertices posed) {
        builder_.set_vertices(std::move(posed.positions));
        for (size_t i = 0; i < indices.size(); i += 3) {
            std::array triangle{indices[i], indices[i + 1], indices[i + 2]};
            if (posed.is_mirrored) std::ranges::reverse(triangle);
            builder_.add_face(triangle);
        }
    }

    const Document& document_;
    MeshBuilder builder_;
};

}  // namespace

TriangleMesh rest_pose_mesh(const Document& document) {
    SurfaceBuilder surface(document);
    if (document.nodes.empty()) {
        check_mesh_size(document, {});
        for (const tinygltf::Mesh& mesh : document.meshes)
            surface.add_mesh(mesh, mesh.weights, {}, std::array{glm::dmat4(1)});
        return surface.finish();
    }
    const NodeTree tree(document);
    const std::vector<glm::dmat4> world_transforms = tree.world_transforms(rest_transforms(document));
    const std::vector<int> nodes = tree.visible_nodes(tree.scene_roots());
    check_mesh_size(document, nodes);
    for (const int index : nodes) {
        const tinygltf::Node& node = document.nodes[index];
        if (node.mesh < 0) continue;
        const tinygltf::Mesh& mesh = item_at(document.meshes, node.mesh, "mesh");
        std::vector<glm::dmat4> joint_matrices;
        if (node.skin >= 0) {
            joint_matrices =
                skin_joint_matrices(document, item_at(document.skins, node.skin, "skin"), world_transforms);
        }
        std::vector<glm::dmat4> transforms = instance_transforms(document, node);
        for (glm::dmat4& transform : transforms) transform = world_transforms[index] * transform;
        surface.add_mesh(mesh, node.weights.empty() ? mesh.weights : node.weights, joint_matrices, transforms);
    }
    return surface.finish();
}

}  // namespace plume::gltf
