#include "geometry/model/primitive.h"

#include <fmt/format.h>

#include <glm/gtc/matrix_transform.hpp>

#include "core/errors.h"

namespace plume {
namespace {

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

std::vector<Vec3> morphed(std::vector<Vec3> values, const std::vector<std::vector<Vec3>>& targets,
                          std::span<const double> weights) {
    for (size_t target = 0; target < std::min(weights.size(), targets.size()); ++target) {
        if (weights[target] == 0) continue;
        for (size_t i = 0; i < targets[target].size(); ++i) values[i] += weights[target] * targets[target][i];
    }
    return values;
}

/// The inverse transpose times the absolute determinant, which unlike the inverse exists at a scale of 0.
glm::dmat3 normal_matrix(const glm::dmat3& matrix) {
    const glm::dmat3 cofactors{glm::cross(matrix[1], matrix[2]), glm::cross(matrix[2], matrix[0]),
                               glm::cross(matrix[0], matrix[1])};
    return glm::dot(matrix[0], cofactors[0]) < 0 ? -cofactors : cofactors;
}

}  // namespace

PosedVertices pose_primitive(const Primitive& primitive, std::span<const double> morph_weights,
                             std::span<const glm::dmat4> joint_matrices, const glm::dmat4& transform,
                             bool with_normals) {
    PosedVertices posed{morphed(primitive.positions, primitive.morph_targets, morph_weights)};
    if (with_normals) posed.normals = morphed(primitive.normals, primitive.morph_normals, morph_weights);

    if (joint_matrices.empty() || primitive.influences.empty()) {
        const glm::dmat3 for_normals = normal_matrix(transform);
        for (Vec3& position : posed.positions) position = transform * glm::dvec4(position, 1);
        for (Vec3& normal : posed.normals) normal = for_normals * normal;
        posed.is_mirrored = glm::determinant(glm::dmat3(transform)) < 0;
        return posed;
    }

    size_t mirrored_count = 0;
    for (size_t i = 0; i < posed.positions.size(); ++i) {
        const glm::dmat4 matrix = skin_matrix(primitive, i, joint_matrices);
        posed.positions[i] = matrix * glm::dvec4(posed.positions[i], 1);
        if (!posed.normals.empty()) posed.normals[i] = normal_matrix(matrix) * posed.normals[i];
        mirrored_count += glm::determinant(glm::dmat3(matrix)) < 0 ? 1 : 0;
    }
    posed.is_mirrored = 2 * mirrored_count > posed.positions.size();
    return posed;
}

glm::dmat4 compose_transform(const glm::dvec3& translation, const glm::dquat& rotation, const glm::dvec3& scale) {
    // A quantized or rounded quaternion is not quite of unit length.
    return glm::scale(glm::translate(glm::dmat4(1), translation) * glm::mat4_cast(glm::normalize(rotation)), scale);
}

}  // namespace plume
