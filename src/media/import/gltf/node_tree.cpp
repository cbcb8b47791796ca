#include "media/import/gltf/node_tree.h"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include "geometry/model/primitive.h"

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
    const tinygltf::Value& visible = member_of(*extension, "visible");
    return visible.IsBool() && !visible.Get<bool>();
}

}  // namespace

std::vector<glm::dmat4> rest_transforms(const Document& document) {
    std::vector<glm::dmat4> transforms;
    transforms.reserve(document.nodes.size());
    for (const tinygltf::Node& node : document.nodes) transforms.push_back(rest_transform(node));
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
