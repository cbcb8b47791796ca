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

}  // namespace

std::vector<Vec3> read_vectors(const Document& document, const std::map<std::string, int>& attributes,
                               const std::string& name) {
    const auto found = attributes.find(name);
    if (found == attributes.end()) return {};
    const std::vector<double> numbers = read_accessor(document, found->second, TINYGLTF_TYPE_VEC3);
    std::vector<Vec3> vectors;
    vectors.reserve(numbers.size() / 3);
    for (size_t i = 0; i < numbers.size(); i += 3) vectors.emplace_back(numbers[i], numbers[i + 1], numbers[i + 2]);
    return vectors;
}

Primitive read_primitive(const Document& document, const tinygltf::Primitive& source) {
    if (source.mode < 0 || source.mode > TINYGLTF_MODE_TRIANGLE_FAN) {
        throw InputError(fmt::format("a primitive has the unknown mode {}", source.mode));
    }
    if (source.mode < TINYGLTF_MODE_TRIANGLES) return {};
    Primitive primitive{.positions = read_vectors(document, source.attributes, "POSITION")};
    const size_t count = primitive.positions.size();
    if (count == 0) return {};
    primitive.triangles = read_triangles(document, source, count);

    const auto check_size = [](bool matches) {
        if (!matches) throw InputError("a primitive's attributes have different counts");
    };
    for (const std::map<std::string, int>& target : source.targets) {
        const size_t size = primitive.morph_targets.emplace_back(read_vectors(document, target, "POSITION")).size();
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

}  // namespace plume::gltf
