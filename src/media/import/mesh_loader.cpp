#include "media/import/mesh_loader.h"

#include <assimp/scene.h>
#include <fmt/core.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <cerrno>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>
#include <map>

#include "core/errors.h"
#include "core/files.h"
#include "core/strings.h"
#include "geometry/flat_polygon.h"
#include "media/import/mesh_text.h"

namespace plume {
namespace {

constexpr size_t max_mesh_mebibytes = 512;
/// Triangulation takes quadratic time in a face's vertex count, or worse.
constexpr size_t max_face_vertices = 4096;

std::string read_mesh_file(const std::filesystem::path& path) {
    std::string bytes = read_file(path, max_mesh_mebibytes);
    if (bytes.empty()) throw InputError("it is empty");
    bytes.erase(0, bytes.size() - without_byte_order_mark(bytes).size());
    return bytes;
}

/// With no post-processing: Assimp's triangulation fails on some concave faces, and its transforms are in floats.
const aiScene& import_scene(Assimp::Importer& importer, const std::filesystem::path& path) {
    std::string bytes = read_mesh_file(path);
    const std::string extension = lower_case(path.extension().string());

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
    constexpr std::string_view assimp_memory_name = "$$$___magic___$$$";
    if (const size_t offset = cause.find(assimp_memory_name); offset != std::string::npos) {
        cause.replace(offset, assimp_memory_name.size(), path.stem().string());
    }
    std::erase_if(cause, [](char c) { return static_cast<unsigned char>(c) < ' '; });
    throw InputError(fmt::format("it is broken, or no {} file ({:.200})", extension, cause));
}

/// Triangulates faces and welds identical vertices into an indexed mesh.
class MeshBuilder {
public:
    void add_node(const aiScene& scene, const aiNode& node, const glm::dmat4& parent) {
        const glm::dmat4 transform = parent * glm::dmat4(glm::transpose(glm::make_mat4(&node.mTransformation.a1)));
        for (size_t i = 0; i < node.mNumMeshes; ++i) {
            if (node.mMeshes[i] >= scene.mNumMeshes) throw InputError("a node names a mesh that is not there");
            const aiMesh& source_mesh = *scene.mMeshes[node.mMeshes[i]];
            for (size_t k = 0; source_mesh.HasFaces() && k < source_mesh.mNumFaces; ++k)
                add_face(source_mesh, source_mesh.mFaces[k], transform);
        }
        for (size_t i = 0; i < node.mNumChildren; ++i) add_node(scene, *node.mChildren[i], transform);
    }

    TriangleMesh finish() {
        if (mesh_.triangles.empty()) throw InputError("it has no faces with any area");
        return std::move(mesh_);
    }

private:
    void add_face(const aiMesh& source_mesh, const aiFace& face, const glm::dmat4& transform) {
        if (face.mNumIndices < 3) return;
        if (face.mNumIndices > max_face_vertices) {
            throw InputError(
                fmt::format("a face has {} corners, and the limit is {}", face.mNumIndices, max_face_vertices));
        }
        face_vertices_.clear();
        for (size_t i = 0; i < face.mNumIndices; ++i)
            face_vertices_.push_back(transformed_vertex(source_mesh, face.mIndices[i], transform));
        if (glm::determinant(transform) < 0) std::ranges::reverse(face_vertices_);  // Mirroring flips the winding.
        if (face_vertices_.size() == 3) return add_triangle(face_vertices_[0], face_vertices_[1], face_vertices_[2]);
        for (const auto& [a, b, c] : flat::triangulate(face_vertices_))
            add_triangle(face_vertices_[a], face_vertices_[b], face_vertices_[c]);
    }

    static Vec3 transformed_vertex(const aiMesh& source_mesh, size_t index, const glm::dmat4& transform) {
        if (!source_mesh.HasPositions() || index >= source_mesh.mNumVertices) {
            throw InputError(
                fmt::format("a face names vertex {}, but there are only {}", index, source_mesh.mNumVertices));
        }
        const aiVector3D& local = source_mesh.mVertices[index];
        const Vec3 point(transform * glm::dvec4(local.x, local.y, local.z, 1));
        if (!std::isfinite(glm::dot(point, point))) throw InputError("a vertex is not a finite number");
        return point;
    }

    void add_triangle(const Vec3& a, const Vec3& b, const Vec3& c) {
        if (glm::cross(b - a, c - a) == Vec3(0.0)) return;
        if (mesh_.triangles.size() == max_mesh_triangles) {
            throw InputError(
                fmt::format("it has more triangles than the limit of {}; decimate it", max_mesh_triangles));
        }
        mesh_.triangles.push_back({weld_vertex(a), weld_vertex(b), weld_vertex(c)});
    }

    uint32_t weld_vertex(const Vec3& point) {
        const auto [entry, is_new] = indices_.try_emplace({point.x, point.y, point.z}, mesh_.points.size());
        if (is_new) mesh_.points.push_back(point);
        return entry->second;
    }

    TriangleMesh mesh_;
    std::map<std::array<double, 3>, uint32_t> indices_;
    std::vector<Vec3> face_vertices_;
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
