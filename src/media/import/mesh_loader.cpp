#include "media/import/mesh_loader.h"

#include <fmt/core.h>

#include "core/errors.h"
#include "core/files.h"
#include "core/strings.h"
#include "media/import/gltf/document.h"
#include "media/import/gltf/surface.h"
#include "media/import/mesh_builder.h"
#include "media/import/model_loader.h"
#include "media/import/obj.h"
#include "media/import/ply.h"
#include "media/import/stl.h"

namespace plume {
namespace {

TriangleMesh parse_mesh_file(const std::filesystem::path& path, std::string_view bytes, ImportReport& report) {
    const std::string_view content = without_byte_order_mark(bytes);
    if (content.empty()) throw InputError("it is empty");
    const std::string extension = lower_case(path.extension().string());
    if (is_gltf_path(path)) {
        return gltf::rest_pose_mesh(gltf::parse_document(content, path.parent_path(), report));
    }
    if (extension != ".obj" && extension != ".ply" && extension != ".stl") {
        const std::string advice = export_advice(path);
        throw InputError("a mesh's name must end in .obj, .stl, .ply, .gltf or .glb" +
                         (advice.empty() ? "" : ". " + advice));
    }
    if (extension == ".obj") return parse_obj(content);
    std::vector<std::string> warnings;
    TriangleMesh mesh = extension == ".ply" ? parse_ply(content, warnings) : parse_stl(bytes, warnings);
    for (const std::string& warning : warnings) report.warnings.push_back(fmt::format("{} {}", path.string(), warning));
    return mesh;
}

}  // namespace

TriangleMesh load_mesh(const std::filesystem::path& path, ImportReport* report) {
    std::string bytes;
    try {
        bytes = read_file(path, max_mesh_mebibytes);
        ImportReport unused;
        return parse_mesh_file(path, bytes, report != nullptr ? *report : unused);
    } catch (const InputError& cause) {
        const bool is_utf16 = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
        throw InputError(fmt::format("cannot read {}: {}", path.string(),
                                     is_utf16 ? "it is UTF-16 text; save it as UTF-8" : cause.what()));
    }
}

}  // namespace plume
