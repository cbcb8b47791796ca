#include "media/import/gltf/node_tree.h"

#include <algorithm>
#include <array>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include "geometry/model/primitive.h"
#include "media/import/gltf/accessor.h"
#include "media/import/mesh_builder.h"

namespace plume::gltf {
namespace {

glm::dmat4 rest_transform(const tinygltf::Node& node) {
    const auto is_given = [](const std::vector<double>& numbers, size_t count, const char* name) {
        if (numbers.empty() || numbers.size() == count) return !numbers.empty();
        throw InputError(fmt::format("a node's {} must have {} numbers", name, count));
    };
    if (is_given(node.matrix, 16, "matrix")) return glm::make_mat4(node.matrix.data());
    const std::vector<double>& xyzw = node.rotation;
    return compose_transform(
        is_given(node.translation, 3, "translation") ? glm::make_vec3(node.translation.data()) : glm::dvec3(0),
        is_given(xyzw, 4, "rotation") ? glm::dquat(xyzw[3], xyzw[0], xyzw[1], xyzw[2]) : glm::dquat(1, 0, 0, 0),
        is_given(node.scale, 3, "scale") ? glm::make_vec3(node.scale.data()) : glm::dvec3(1));
}

bool is_hidden(const tinygltf::Node& node) {
    const tinygltf::Value* extension = find_extension(node.extensions, "KHR_node_visibility");
    if (extension == nullptr) return false;
    const std::string name = "visible";  // GCC 13 and 14 take a temporary here for a dangling reference
    const tinygltf::Value& visible = member_of(*extension, name);
    return visible.IsBool() && !visible.Get<bool>();
}

}  // namespace

std::vector<glm::dmat4> rest_transforms(const Document& document) {
    std::vector<glm::dmat4> transforms;
    transforms.reserve(document.nodes.size());
    for (const tinygltf::Node& node : document.nodes) transforms.push_back(rest_transform(node));
    return transforms;
}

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

NodeTree::NodeTree(const Document& document) : document_(document), parents_(document.nodes.size(), -1) {
    for (int node = 0; node < std::ssize(parents_); ++node) {
        for (const int child : document.nodes[node].children) {
            if (item_at(parents_, child, "node") >= 0) throw InputError(fmt::format("node {} has two parents", child));
            parents_[child] = node;
        }
    }
    for (int node = 0; node < std::ssize(parents_); ++node) {
        if (parents_[node] < 0) roots_.push_back(node);
    }
    order_ = depth_first(roots_, false);
    if (order_.size() < parents_.size()) throw InputError("a node is its own ancestor");
}

std::vector<int> NodeTree::scene_roots() const {
    if (document_.scenes.empty()) return roots_;
    return item_at(document_.scenes, std::max(document_.defaultScene, 0), "scene").nodes;
}

std::vector<int> NodeTree::visible_nodes(std::span<const int> roots) const {
    return depth_first(roots, true);
}

std::vector<glm::dmat4> NodeTree::world_transforms(std::vector<glm::dmat4> transforms) const {
    for (const int node : order_) {
        if (parents_[node] >= 0) transforms[node] = transforms[parents_[node]] * transforms[node];
    }
    return transforms;
}

std::vector<int> NodeTree::depth_first(std::span<const int> roots, bool visible_only) const {
    std::vector<int> order;
    std::vector<bool> is_listed(parents_.size());  // some exporters list children in the scene too
    for (std::vector<int> stack(roots.rbegin(), roots.rend()); !stack.empty();) {
        const int index = stack.back();
        stack.pop_back();
        const tinygltf::Node& node = item_at(document_.nodes, index, "node");
        if (is_listed[index] || (visible_only && is_hidden(node))) continue;
        is_listed[index] = true;
        order.push_back(index);
        stack.insert(stack.end(), node.children.rbegin(), node.children.rend());
    }
    return order;
}

}  // namespace plume::gltf
