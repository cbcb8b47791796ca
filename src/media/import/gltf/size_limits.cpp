#include "media/import/gltf/size_limits.h"

#include <algorithm>

namespace plume::gltf {
namespace {

// Counts are doubles, since a product of a file's own counts may overflow any integer.
constexpr double max_held_numbers = 200e6;
constexpr double max_posed_numbers = 2000e6;
constexpr double matrix_numbers = 16;

/// 0 for an index that is not valid, which is reported if the accessor is read.
double accessor_elements(const Document& document, int index) {
    return index >= 0 && index < std::ssize(document.accessors) ? static_cast<double>(document.accessors[index].count)
                                                                : 0;
}

double accessor_numbers(const Document& document, int index) {
    const double elements = accessor_elements(document, index);
    if (elements == 0) return 0;
    return elements *
           std::max(tinygltf::GetNumComponentsInType(static_cast<uint32_t>(document.accessors[index].type)), 1);
}

/// Which attributes are read.
struct Attributes {
    bool shading;
    bool morph_targets;
};

double primitive_numbers(const Document& document, const tinygltf::Primitive& primitive, Attributes read) {
    const auto sum_of = [&](const std::map<std::string, int>& attributes) {
        double sum = 1;
        for (const auto& [name, accessor] : attributes) {
            const bool is_geometry = name == "POSITION" || name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_");
            if (is_geometry || (read.shading && name != "TANGENT")) sum += accessor_numbers(document, accessor);
        }
        return sum;
    };
    double numbers = sum_of(primitive.attributes) + accessor_numbers(document, primitive.indices);
    for (const std::map<std::string, int>& target : primitive.targets)
        numbers += read.morph_targets ? sum_of(target) : 1;
    return numbers;
}

double instance_count(const Document& document, const tinygltf::Node& node) {
    const tinygltf::Value* extension = find_extension(node.extensions, "EXT_mesh_gpu_instancing");
    if (extension == nullptr) return 1;
    double count = 1;
    for (const char* name : {"TRANSLATION", "ROTATION", "SCALE"})
        count = std::max(count, accessor_elements(document, integer_member(member_of(*extension, "attributes"), name)));
    return count;
}

double skin_numbers(const Document& document, const tinygltf::Skin& skin) {
    return matrix_numbers * static_cast<double>(skin.joints.size()) +
           accessor_numbers(document, skin.inverseBindMatrices);
}

double skin_numbers(const Document& document, const tinygltf::Node& node) {
    return node.skin >= 0 ? skin_numbers(document, item_at(document.skins, node.skin, "skin")) : 0;
}

void require_numbers_within(double numbers, double limit) {
    if (numbers <= limit) return;
    throw InputError(
        fmt::format("it expands to over {:.0f} million numbers, which is too many; export less of it", limit / 1e6));
}

double posed_numbers(const Document& document, const tinygltf::Mesh& mesh, std::span<const double> morph_weights) {
    const bool is_morphed = std::ranges::any_of(morph_weights, [](double weight) { return weight != 0; });
    double sum = static_cast<double>(morph_weights.size());
    for (const tinygltf::Primitive& primitive : mesh.primitives) {
        const double numbers = primitive_numbers(document, primitive, {.shading = false, .morph_targets = is_morphed});
        require_numbers_within(numbers, max_held_numbers);
        sum += matrix_numbers + numbers;
    }
    return sum;
}

}  // namespace

void check_model_size(const Document& document) {
    double numbers = 0;
    for (const tinygltf::Mesh& mesh : document.meshes) {
        for (const tinygltf::Primitive& primitive : mesh.primitives)
            numbers += primitive_numbers(document, primitive, {.shading = true, .morph_targets = true});
    }
    for (const tinygltf::Skin& skin : document.skins) numbers += skin_numbers(document, skin);
    for (const tinygltf::Node& node : document.nodes) {
        if (node.mesh < 0) continue;
        const tinygltf::Mesh& mesh = item_at(document.meshes, node.mesh, "mesh");
        // Each instance of each primitive is posed by itself.
        const double parts =
            instance_count(document, node) * static_cast<double>(std::max<size_t>(mesh.primitives.size(), 1));
        const auto weights = static_cast<double>(std::max(node.weights.size(), mesh.weights.size()));
        numbers += parts * (matrix_numbers + weights + skin_numbers(document, node));
    }
    for (const tinygltf::Animation& animation : document.animations) {
        for (const tinygltf::AnimationChannel& channel : animation.channels) {
            if (channel.sampler < 0 || channel.sampler >= std::ssize(animation.samplers)) continue;
            const tinygltf::AnimationSampler& sampler = animation.samplers[channel.sampler];
            numbers += accessor_numbers(document, sampler.input) + accessor_numbers(document, sampler.output);
        }
    }
    require_numbers_within(numbers, max_held_numbers);
}

void check_mesh_size(const Document& document, std::span<const int> nodes) {
    double numbers = 0;
    if (document.nodes.empty()) {
        for (const tinygltf::Mesh& mesh : document.meshes) numbers += posed_numbers(document, mesh, mesh.weights);
    }
    for (size_t index = 0; index < nodes.size() && numbers <= max_posed_numbers; ++index) {
        const tinygltf::Node& node = document.nodes[nodes[index]];
        if (node.mesh < 0) continue;
        const tinygltf::Mesh& mesh = item_at(document.meshes, node.mesh, "mesh");
        const double each = posed_numbers(document, mesh, node.weights.empty() ? mesh.weights : node.weights);
        numbers += skin_numbers(document, node) + instance_count(document, node) * (matrix_numbers + each);
    }
    require_numbers_within(numbers, max_posed_numbers);
}

}  // namespace plume::gltf
