#include "media/import/mesh_loader.h"

#include <assimp/scene.h>
#include <fmt/core.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "core/errors.h"
#include "core/files.h"
#include "core/strings.h"
#include "media/import/mesh_builder.h"
#include "media/import/obj.h"
#include "media/import/ply.h"

namespace plume {
namespace {

constexpr size_t max_mesh_mebibytes = 512;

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
    } else if (extension == ".ply" || extension == ".stl") {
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

void add_node(MeshBuilder& builder, const aiScene& scene, const aiNode& node, const glm::dmat4& parent) {
    const glm::dmat4 transform = parent * glm::dmat4(glm::transpose(glm::make_mat4(&node.mTransformation.a1)));
    for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
        if (index >= scene.mNumMeshes) throw InputError("a node names a mesh that is not there");
        const aiMesh& mesh = *scene.mMeshes[index];
        std::vector<Vec3> vertices;
        for (const aiVector3D& local : std::span(mesh.mVertices, mesh.HasPositions() ? mesh.mNumVertices : 0)) {
            vertices.emplace_back(transform * glm::dvec4(local.x, local.y, local.z, 1));
        }
        builder.set_vertices(std::move(vertices));
        for (const aiFace& face : std::span(mesh.mFaces, mesh.HasFaces() ? mesh.mNumFaces : 0)) {
            std::vector<uint32_t> indices(face.mIndices, face.mIndices + face.mNumIndices);
            if (glm::determinant(transform) < 0) std::ranges::reverse(indices);  // Mirroring flips the winding.
            builder.add_face(indices);
        }
    }
    for (size_t i = 0; i < node.mNumChildren; ++i) add_node(builder, scene, *node.mChildren[i], transform);
}

}  // namespace

TriangleMesh load_mesh(const std::filesystem::path& path, ImportReport* /*report*/) {
    try {
        if (lower_case(path.extension().string()) == ".obj") return parse_obj(read_mesh_file(path));
        Assimp::Importer importer;
        const aiScene& scene = import_scene(importer, path);
        MeshBuilder builder;
        add_node(builder, scene, *scene.mRootNode, glm::dmat4(1.0));
        return builder.finish();
    } catch (const InputError& cause) {
        throw InputError(fmt::format("cannot read {}: {}", path.string(), cause.what()));
    }
}

}  // namespace plume
