#include "media/import/model_loader.h"

#include <map>

#include "core/files.h"
#include "core/strings.h"
#include "media/import/gltf/model_reader.h"
#include "media/import/mesh_builder.h"

namespace plume {
bool is_gltf_path(const std::filesystem::path& path) {
    const std::string extension = lower_case(path.extension().string());
    return extension == ".gltf" || extension == ".glb";
}

std::string export_advice(const std::filesystem::path& path) {
    static const std::map<std::string, std::string_view> formats{
        {".fbx", "FBX"},  {".abc", "Alembic"}, {".usd", "USD"},     {".usda", "USD"},
        {".usdc", "USD"}, {".usdz", "USD"},    {".dae", "COLLADA"}, {".blend", ".blend"}};
    const auto format = formats.find(lower_case(path.extension().string()));
    if (format == formats.end()) return "";
    return fmt::format(
        "Plume does not read {} files; {} it in Blender, choose File > Export > glTF 2.0, tick Cameras and Punctual "
        "Lights under Include, and use the .glb",
        format->second, format->first == ".blend" ? "open" : "import");
}

bool is_model_path(const std::filesystem::path& path) {
    return is_gltf_path(path) || !export_advice(path).empty();
}

Model load_model(const std::filesystem::path& path, ImportReport& report) {
    try {
        if (const std::string advice = export_advice(path); !advice.empty()) throw InputError(advice);
        if (!is_gltf_path(path))
            throw InputError("a model's name must end in .gltf or .glb; for an OBJ, STL or PLY, use a `mesh`");
        const std::string bytes = read_file(path, max_mesh_mebibytes);
        const std::string_view content = without_byte_order_mark(bytes);
        if (content.empty()) throw InputError("it is empty");
        Model model =
            gltf::read_model(gltf::parse_document(content, path.parent_path(), report), path.parent_path(), report);
        for (std::string& warning : report.warnings) warning = fmt::format("{} {}", path.string(), warning);
        return model;
    } catch (const InputError& cause) {
        throw InputError(fmt::format("cannot read {}: {}", path.string(), cause.what()));
    }
}

}  // namespace plume
