#include "media/import/gltf/primitive.h"

#include <algorithm>
#include <glm/matrix.hpp>
#include <map>
#include <numeric>
#include <utility>

#include "media/import/gltf/accessor.h"
#include "media/import/mesh_builder.h"

namespace plume::gltf {
namespace {

/// Empty if there is no POSITION among the attributes.
std::vector<Vec3> read_positions(const Document& document, const std::map<std::string, int>& attributes) {
    const auto found = attributes.find("POSITION");
    if (found == attributes.end()) return {};
    const std::vector<double> numbers = read_accessor(document, found->second, TINYGLTF_TYPE_VEC3);
    std::vector<Vec3> positions;
    positions.reserve(numbers.size() / 3);
    for (size_t i = 0; i < numbers.size(); i += 3) positions.emplace_back(numbers[i], numbers[i + 1], numbers[i + 2]);
    return positions;
}

std::vector<uint32_t> read_triangles(const Document& document, const tinygltf::Primitive& source, size_t vertex_count) {
    std::vector<uint32_t> indices(source.indices < 0 ? vertex_count : 0);
    std::iota(indices.begin(), indices.end(), 0);
    if (source.indices >= 0) indices = read_indices(document, source.indices, TINYGLTF_TYPE_SCALAR);
    if (source.mode == TINYGLTF_MODE_TRIANGLE_STRIP) return triangulate_strip(indices);
    if (source.mode == TINYGLTF_MODE_TRIANGLE_FAN) {
        std::vector<uint32_t> triangles;
        for (size_t i = 2; i < indices.size(); ++i)
            triangles.insert(triangles.end(), {indices[0], indices[i - 1], indices[i]});
        return triangles;
    }
    indices.resize(indices.size() / 3 * 3);
    return indices;
}

/// The weighted mean of the vertex's joint matrices: quantized weights do not quite sum to 1. A vertex with no
/// weights follows the first joint.
glm::dmat4 skin_matrix(const Primitive& primitive, size_t vertex, std::span<const glm::dmat4> joint_matrices) {
    glm::dmat4 sum(0);
    double total = 0;
    for (const auto& [joints, weights] : primitive.influences) {
        for (size_t i = 4 * vertex; i < 4 * vertex + 4; ++i) {
            if (weights[i] == 0) continue;
            if (joints[i] >= joint_matrices.size()) {
                throw InputError(fmt::format("a vertex names joint {}, which its skin lacks", joints[i]));
            }
            sum += weights[i] * joint_matrices[joints[i]];
            total += weights[i];
        }
    }
    return total != 0 ? sum / total : joint_matrices.front();
}

}  // namespace

Primitive read_primitive(const Document& document, const tinygltf::Primitive& source) {
    if (source.mode < 0 || source.mode > TINYGLTF_MODE_TRIANGLE_FAN) {
        throw InputError(fmt::format("a primitive has the unknown mode {}", source.mode));
    }
    if (source.mode < TINYGLTF_MODE_TRIANGLES) return {};
    Primitive primitive{.positions = read_positions(document, source.attributes)};
    const size_t count = primitive.positions.size();
    if (count == 0) return {};
    primitive.triangles = read_triangles(document, source, count);

    const auto check_size = [](bool matches) {
        if (!matches) throw InputError("a primitive's attributes have different counts");
    };
    for (const std::map<std::string, int>& target : source.targets) {
        const size_t size = primitive.morph_targets.emplace_back(read_positions(document, target)).size();
        check_size(size == 0 || size == count);
    }
    for (int set = 0;; ++set) {
        const auto joints = source.attributes.find(fmt::format("JOINTS_{}", set));
        const auto weights = source.attributes.find(fmt::format("WEIGHTS_{}", set));
        if (joints == source.attributes.end() || weights == source.attributes.end()) return primitive;
        primitive.influences.push_back({read_indices(document, joints->second, TINYGLTF_TYPE_VEC4),
                                        read_accessor(document, weights->second, TINYGLTF_TYPE_VEC4)});
        const Primitive::InfluenceSet& added = primitive.influences.back();
        check_size(added.joints.size() == 4 * count && added.weights.size() == 4 * count);
    }
}

PosedVertices pose_primitive(const Primitive& primitive, std::span<const double> morph_weights,
                             std::span<const glm::dmat4> joint_matrices, const glm::dmat4& transform) {
    std::vector<Vec3> positions = primitive.positions;
    for (size_t target = 0; target < std::min(morph_weights.size(), primitive.morph_targets.size()); ++target) {
        if (morph_weights[target] == 0) continue;
        const std::vector<Vec3>& displacements = primitive.morph_targets[target];
        for (size_t i = 0; i < displacements.size(); ++i) positions[i] += morph_weights[target] * displacements[i];
    }
    if (joint_matrices.empty() || primitive.influences.empty()) {
        for (Vec3& position : positions) position = transform * glm::dvec4(position, 1);
        return {std::move(positions), glm::determinant(glm::dmat3(transform)) < 0};
    }
    size_t mirrored_count = 0;
    for (size_t i = 0; i < positions.size(); ++i) {
        const glm::dmat4 matrix = skin_matrix(primitive, i, joint_matrices);
        positions[i] = matrix * glm::dvec4(positions[i], 1);
        mirrored_count += glm::determinant(glm::dmat3(matrix)) < 0 ? 1 : 0;
    }
    const bool is_mirrored = 2 * mirrored_count > positions.size();
    return {std::move(positions), is_mirrored};
}

}  // namespace plume::gltf
