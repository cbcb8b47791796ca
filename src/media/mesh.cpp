#include "media/mesh.h"

#include <assimp/scene.h>
#include <fmt/core.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <cerrno>
#include <cmath>
#include <fstream>
#include <glm/gtc/type_ptr.hpp>
#include <map>

#include "core/errors.h"
#include "core/flat_polygon.h"
#include "media/mesh_text.h"

namespace plume {
namespace {

constexpr uintmax_t largest_mesh_file = 1 << 29;
/// Triangulation takes quadratic time in a face's vertex count, or worse.
constexpr size_t most_face_corners = 4096;

std::string mesh_file_bytes(const std::filesystem::path& path) {
    std::error_code error;
    if (std::filesystem::is_directory(path, error)) throw InputError("it is a folder");
    const uintmax_t size = std::filesystem::file_size(path, error);
    if (error) throw InputError(error.message());
    if (size == 0) throw InputError("it is empty");
    if (size > largest_mesh_file) throw InputError("it is larger than 512 MiB");

    std::string bytes(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
        throw InputError(std::generic_category().message(errno));
    }
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    if (bytes.starts_with(byte_order_mark)) bytes.erase(0, byte_order_mark.size());
    return bytes;
}

/// With no post-processing: Assimp's triangulation fails on some concave faces, and its transforms are in floats.
const aiScene& import_scene(Assimp::Importer& importer, const std::filesystem::path& path) {
    std::string bytes = mesh_file_bytes(path);
    std::string extension = path.extension().string();
    for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));

    const aiScene* scene = nullptr;
    if (extension == ".gltf" || extension == ".glb") {
        scene = importer.ReadFile(path.string(), 0);  // Its buffers may be files beside it.
    } else if (extension == ".obj" || extension == ".ply" || extension == ".stl") {
        if (extension == ".obj") bytes = plain_obj(bytes);
        if (extension == ".ply") check_ply(bytes);
        scene = importer.ReadFileFromMemory(bytes.data(), bytes.size(), 0, extension.c_str() + 1);
    } else {
        throw InputError("a mesh's name must end in .obj, .stl, .ply, .gltf or .glb");
    }
    if (scene != nullptr && scene->mRootNode != nullptr) return *scene;

    std::string cause = importer.GetErrorString();
    constexpr std::string_view memory_name = "$$$___magic___$$$";
    if (const size_t at = cause.find(memory_name); at != std::string::npos) {
        cause.replace(at, memory_name.size(), path.stem().string());
    }
    std::erase_if(cause, [](char letter) { return static_cast<unsigned char>(letter) < ' '; });
    throw InputError(fmt::format("it is broken, or no {} file ({:.200})", extension, cause));
}

/// Triangulates faces and welds identical vertices into an indexed mesh.
class MeshBuilder {
public:
    void add_node(const aiScene& scene, const aiNode& node, const glm::dmat4& parent) {
        const glm::dmat4 transform = parent * glm::dmat4(glm::transpose(glm::make_mat4(&node.mTransformation.a1)));
        for (size_t i = 0; i < node.mNumMeshes; ++i) {
            if (node.mMeshes[i] >= scene.mNumMeshes) throw InputError("a node names a mesh that is not there");
            const aiMesh& part = *scene.mMeshes[node.mMeshes[i]];
            for (size_t k = 0; part.HasFaces() && k < part.mNumFaces; ++k) add_face(part, part.mFaces[k], transform);
        }
        for (size_t i = 0; i < node.mNumChildren; ++i) add_node(scene, *node.mChildren[i], transform);
    }

    TriangleMesh finish() {
        if (mesh_.triangles.empty()) throw InputError("it has no faces with any area");
        return std::move(mesh_);
    }

private:
    void add_face(const aiMesh& part, const aiFace& face, const glm::dmat4& transform) {
        if (face.mNumIndices < 3) return;
        if (face.mNumIndices > most_face_corners) {
            throw InputError(
                fmt::format("a face has {} corners, and the limit is {}", face.mNumIndices, most_face_corners));
        }
        corners_.clear();
        for (size_t i = 0; i < face.mNumIndices; ++i) corners_.push_back(vertex_of(part, face.mIndices[i], transform));
        if (glm::determinant(transform) < 0) std::ranges::reverse(corners_);  // Mirroring flips the winding.
        if (corners_.size() == 3) return add_triangle(corners_[0], corners_[1], corners_[2]);
        for (const auto& [a, b, c] : flat::triangulate(corners_)) add_triangle(corners_[a], corners_[b], corners_[c]);
    }

    static Vec3 vertex_of(const aiMesh& part, size_t index, const glm::dmat4& transform) {
        if (!part.HasPositions() || index >= part.mNumVertices) {
            throw InputError(fmt::format("a face names vertex {}, but there are only {}", index, part.mNumVertices));
        }
        const aiVector3D& given = part.mVertices[index];
        const Vec3 point(transform * glm::dvec4(given.x, given.y, given.z, 1));
        if (!std::isfinite(glm::dot(point, point))) throw InputError("a vertex is not a finite number");
        return point;
    }

    void add_triangle(const Vec3& a, const Vec3& b, const Vec3& c) {
        if (glm::cross(b - a, c - a) == Vec3(0.0)) return;
        if (mesh_.triangles.size() == most_mesh_triangles) {
            throw InputError(
                fmt::format("it has more triangles than the limit of {}; decimate it", most_mesh_triangles));
        }
        mesh_.triangles.push_back({index_of(a), index_of(b), index_of(c)});
    }

    uint32_t index_of(const Vec3& point) {
        const auto [entry, is_new] = indices_.try_emplace({point.x, point.y, point.z}, mesh_.points.size());
        if (is_new) mesh_.points.push_back(point);
        return entry->second;
    }

    TriangleMesh mesh_;
    std::map<std::array<double, 3>, uint32_t> indices_;
    std::vector<Vec3> corners_;
};

}  // namespace

TriangleMesh load_mesh(const std::filesystem::path& path) {
    try {
        Assimp::Importer importer;
        const aiScene& scene = import_scene(importer, path);
        MeshBuilder builder;
        builder.add_node(scene, *scene.mRootNode, glm::dmat4(1.0));
        return builder.finish();
    } catch (const InputError& cause) {
        throw InputError(fmt::format("cannot read {}: {}", path.string(), cause.what()));
    }
}

}  // namespace plume
