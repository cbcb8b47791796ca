#include "media/import/gltf/model_reader.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>

#include "media/import/gltf/accessor.h"
#include "media/import/gltf/material_reader.h"
#include "media/import/gltf/node_tree.h"
#include "media/import/gltf/primitive.h"
#include "media/import/gltf/size_limits.h"
#include "media/import/mesh_builder.h"

namespace plume::gltf {
namespace {

void require_finite(std::span<const double> numbers, std::string_view what) {
    if (std::ranges::all_of(numbers, [](double number) { return std::abs(number) < 1e30; })) return;
    throw InputError(fmt::format("{} holds a number that is infinite or undefined", what));
}

void require_finite(const std::vector<Vec3>& vectors, std::string_view what) {
    for (const Vec3& vector : vectors) require_finite({&vector.x, 3}, what);
}

std::vector<Primitive> read_mesh(const Document& document, const tinygltf::Mesh& mesh) {
    std::vector<Primitive> primitives;
    for (const tinygltf::Primitive& source : mesh.primitives) {
        Primitive primitive = read_primitive(document, source);
        if (primitive.triangles.empty()) continue;
        if (std::ranges::max(primitive.triangles) >= primitive.positions.size())
            throw InputError("a triangle names a vertex that is not there");
        require_finite(primitive.positions, "a mesh");
        for (const std::vector<Vec3>& target : primitive.morph_targets) require_finite(target, "a morph target");
        for (const Primitive::InfluenceSet& set : primitive.influences) require_finite(set.weights, "a skin");
        read_shading(document, source, primitive);
        primitives.push_back(std::move(primitive));
    }
    return primitives;
}

ModelCamera read_camera(const tinygltf::Camera& camera) {
    if (camera.type == "orthographic") {
        const double height = 2 * std::abs(camera.orthographic.ymag);
        if (!(height > 0)) throw InputError("a camera's ymag is 0");
        return {.ortho_height = height};
    }
    const double fov = glm::degrees(camera.perspective.yfov);
    if (!(fov > 0 && fov < 180)) throw InputError("a camera's yfov is not between 0 and π");
    return {.fov = fov};
}

ModelLight read_light(const tinygltf::Light& light) {
    using Kind = ModelLight::Kind;
    return {light.type == "directional" ? Kind::directional : (light.type == "spot" ? Kind::spot : Kind::point),
            light.color.size() == 3 ? glm::clamp(glm::make_vec3(light.color.data()), 0.0, 1.0) : Vec3(1.0),
            std::clamp(light.intensity, 0.0, 1e12)};
}

/// `rest` is its transform, which has been checked.
ModelNode read_node(const Document& document, const tinygltf::Node& source, const glm::dmat4& rest) {
    require_finite({glm::value_ptr(rest), 16}, "a node's transform");
    ModelNode node{.name = source.name};
    if (!source.matrix.empty()) node.matrix = rest;
    if (source.translation.size() == 3) node.translation = glm::make_vec3(source.translation.data());
    if (source.scale.size() == 3) node.scale = glm::make_vec3(source.scale.data());
    if (const std::vector<double>& xyzw = source.rotation; xyzw.size() == 4)
        node.rotation = {xyzw[3], xyzw[0], xyzw[1], xyzw[2]};
    if (source.camera >= 0) node.camera = read_camera(item_at(document.cameras, source.camera, "camera"));
    if (const tinygltf::Value* light = find_extension(source.extensions, "KHR_lights_punctual"))
        node.light = read_light(item_at(document.lights, integer_member(*light, "light"), "light"));
    if (source.mesh < 0) return node;
    const tinygltf::Mesh& mesh = item_at(document.meshes, source.mesh, "mesh");
    node.mesh = source.mesh;
    node.morph_weights = source.weights.empty() ? mesh.weights : source.weights;
    node.instances = instance_transforms(document, source);
    if (source.skin >= 0 && !item_at(document.skins, source.skin, "skin").joints.empty()) node.skin = source.skin;
    return node;
}

/// `new_indices` takes the document's nodes to the model's.
Skin read_skin(const Document& document, const tinygltf::Skin& source, const std::vector<int>& new_indices) {
    Skin skin{.inverse_binds = inverse_bind_matrices(document, source)};
    for (const int joint : source.joints) skin.joints.push_back(item_at(new_indices, joint, "node"));
    for (const glm::dmat4& matrix : skin.inverse_binds) require_finite({glm::value_ptr(matrix), 16}, "a skin");
    return skin;
}

Channel read_channel(const Document& document, const tinygltf::AnimationSampler& sampler, Channel::Property property) {
    constexpr std::array types{TINYGLTF_TYPE_VEC3, TINYGLTF_TYPE_VEC4, TINYGLTF_TYPE_VEC3, TINYGLTF_TYPE_SCALAR};
    Channel channel{.property = property,
                    .times = read_accessor(document, sampler.input, TINYGLTF_TYPE_SCALAR),
                    .values = read_accessor(document, sampler.output, types[static_cast<size_t>(property)])};
    if (sampler.interpolation == "STEP") channel.interpolation = Channel::Interpolation::step;
    if (sampler.interpolation == "CUBICSPLINE") channel.interpolation = Channel::Interpolation::cubic;
    require_finite(channel.times, "an animation");
    require_finite(channel.values, "an animation");
    if (channel.times.empty() || !std::ranges::is_sorted(channel.times))
        throw InputError("an animation's keys are not in order of time");
    const size_t width =
        property == Channel::Property::weights ? channel.width() : (property == Channel::Property::rotation ? 4 : 3);
    const size_t per_key = width * (channel.interpolation == Channel::Interpolation::cubic ? 3 : 1);
    if (width == 0 || channel.values.size() != per_key * channel.times.size())
        throw InputError("an animation has more or fewer values than times");
    return channel;
}

Animation read_animation(const Document& document, const tinygltf::Animation& source,
                         const std::vector<int>& new_indices, ImportReport& report) {
    constexpr std::array<std::string_view, Channel::property_count> paths{"translation", "rotation", "scale",
                                                                          "weights"};
    Animation animation{source.name};
    bool has_other_targets = false;
    for (const tinygltf::AnimationChannel& entry : source.channels) {
        const auto* path = std::ranges::find(paths, entry.target_path);
        if (path == paths.end() || entry.target_node < 0) {
            has_other_targets = true;
            continue;
        }
        animation.channels.push_back(read_channel(document, item_at(source.samplers, entry.sampler, "sampler"),
                                                  static_cast<Channel::Property>(path - paths.begin())));
        animation.channels.back().node = item_at(new_indices, entry.target_node, "node");
    }
    if (has_other_targets)
        report.warnings.emplace_back("animates a lens, a light or a material, which Plume holds still");
    return animation;
}

/// Posing a node walks through all its ancestors.
void check_depth(const NodeTree& tree) {
    constexpr int max_depth = 1000;
    std::vector<int> depths(tree.order().size());
    for (const int node : tree.order()) {
        depths[node] = tree.parent_of(node) >= 0 ? depths[tree.parent_of(node)] + 1 : 1;
        if (depths[node] > max_depth)
            throw InputError(fmt::format("its nodes are nested more than {} deep", max_depth));
    }
}

/// Checks what the meshes come to with their instances and skins.
void check_meshes(const Model& model) {
    size_t triangles = 0;
    size_t vertices = 0;
    for (const ModelNode& node : model.nodes) {
        if (node.mesh < 0) continue;
        for (const Primitive& primitive : model.meshes[node.mesh]) {
            triangles += node.instances.size() * primitive.triangles.size() / 3;
            vertices += node.instances.size() * primitive.positions.size();
            if (triangles > max_model_triangles || vertices > 3 * max_model_triangles)
                throw InputError(fmt::format("it has over {} triangles; export less of it", max_model_triangles));
            if (node.skin >= 0) pose_primitive(primitive, {}, model.skins[node.skin].inverse_binds, glm::dmat4(1));
        }
    }
}

}  // namespace

Model read_model(const Document& document, const std::filesystem::path& folder, ImportReport& report) {
    check_model_size(document);
    const NodeTree tree(document);
    check_depth(tree);
    const std::vector<glm::dmat4> rest = rest_transforms(document);
    std::vector<int> new_indices(document.nodes.size());
    Model model{.materials = read_materials(document, folder, report)};
    for (const int index : tree.order()) {
        new_indices[index] = static_cast<int>(model.nodes.size());
        ModelNode& node = model.nodes.emplace_back(read_node(document, document.nodes[index], rest[index]));
        node.parent = tree.parent_of(index) >= 0 ? new_indices[tree.parent_of(index)] : Model::root;
        node.is_visible = false;
    }
    for (const int index : tree.visible_nodes(tree.scene_roots())) model.nodes[new_indices[index]].is_visible = true;
    for (const tinygltf::Mesh& mesh : document.meshes) model.meshes.push_back(read_mesh(document, mesh));
    for (const tinygltf::Skin& skin : document.skins) model.skins.push_back(read_skin(document, skin, new_indices));
    for (const tinygltf::Animation& source : document.animations) {
        Animation& animation = model.animations.emplace_back(read_animation(document, source, new_indices, report));
        if (animation.name.empty()) animation.name = fmt::format("animation{}", model.animations.size());
    }
    check_meshes(model);
    return model;
}

}  // namespace plume::gltf
