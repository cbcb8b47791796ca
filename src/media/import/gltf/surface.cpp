#include "media/import/gltf/surface.h"

#include <algorithm>
#include <array>
#include <glm/gtc/type_ptr.hpp>
#include <utility>

#include "media/import/gltf/accessor.h"
#include "media/import/gltf/node_tree.h"
#include "media/import/gltf/primitive.h"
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
                spend(1 + primitive.positions.size() + primitive.triangles.size());
                add_triangles(primitive.triangles, pose_primitive(primitive, morph_weights, joint_matrices, transform));
            }
        }
    }

    TriangleMesh finish() { return builder_.finish(); }

private:
    /// Instances multiply the work, and the limit on triangles counts neither degenerate ones nor unused vertices.
    void spend(size_t work) {
        constexpr size_t max_work = 500'000'000;
        work_ += work;
        if (work_ > max_work) throw InputError("its instances have more than 500 million vertices and indices in all");
    }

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
    size_t work_ = 0;
};

}  // namespace

std::vector<glm::dmat4> inverse_bind_matrices(const Document& document, const tinygltf::Skin& skin) {
    std::vector<glm::dmat4> matrices(skin.joints.size(), glm::dmat4(1));
    if (skin.inverseBindMatrices < 0) return matrices;
    const std::vector<double> numbers = read_accessor(document, skin.inverseBindMatrices, TINYGLTF_TYPE_MAT4);
    if (numbers.size() < 16 * matrices.size()) throw InputError("a skin has fewer inverse bind matrices than joints");
    for (size_t joint = 0; joint < matrices.size(); ++joint) matrices[joint] = glm::make_mat4(&numbers[16 * joint]);
    return matrices;
}

std::vector<glm::dmat4> instance_transforms(const Document& document, const tinygltf::Node& node) {
    const tinygltf::Value* extension = find_extension(node.extensions, "EXT_mesh_gpu_instancing");
    if (extension == nullptr) return {glm::dmat4(1)};
    const auto read = [&](const char* name, int type) {
        const int accessor = integer_member(member_of(*extension, "attributes"), name);
        return accessor >= 0 ? read_accessor(document, accessor, type) : std::vector<double>();
    };
    const std::vector<double> translations = read("TRANSLATION", TINYGLTF_TYPE_VEC3);
    const std::vector<double> rotations = read("ROTATION", TINYGLTF_TYPE_VEC4);
    const std::vector<double> scales = read("SCALE", TINYGLTF_TYPE_VEC3);
    const std::array counts{translations.size() / 3, rotations.size() / 4, scales.size() / 3};
    const size_t count = std::max<size_t>(std::ranges::max(counts), 1);
    if (std::ranges::any_of(counts, [&](size_t given) { return given != 0 && given != count; })) {
        throw InputError("a node's instance attributes have different counts");
    }
    if (count > max_mesh_triangles)
        throw InputError(fmt::format("a node has more than {} instances", max_mesh_triangles));

    std::vector<glm::dmat4> transforms;
    transforms.reserve(count);
    for (size_t i = 0; i < count; ++i) {
        const glm::dvec4 xyzw = rotations.empty() ? glm::dvec4(0, 0, 0, 1) : glm::make_vec4(&rotations[4 * i]);
        transforms.push_back(
            compose_transform(translations.empty() ? glm::dvec3(0) : glm::make_vec3(&translations[3 * i]),
                              glm::dquat(xyzw.w, xyzw.x, xyzw.y, xyzw.z),
                              scales.empty() ? glm::dvec3(1) : glm::make_vec3(&scales[3 * i])));
    }
    return transforms;
}

TriangleMesh rest_pose_mesh(const Document& document) {
    SurfaceBuilder surface(document);
    if (document.nodes.empty()) {
        for (const tinygltf::Mesh& mesh : document.meshes)
            surface.add_mesh(mesh, mesh.weights, {}, std::array{glm::dmat4(1)});
        return surface.finish();
    }
    const NodeTree tree(document);
    const std::vector<glm::dmat4> world_transforms = tree.world_transforms(rest_transforms(document));
    for (const int index : tree.visible_nodes(tree.scene_roots())) {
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
