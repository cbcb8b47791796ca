/// Fuzzes the glTF reader, as a mesh and as a model, and the posing of what it accepts. Bytes after a form feed are the
/// file a.bin, so that the JSON and the numbers mutate apart.

#include <algorithm>
#include <cassert>

#include "geometry/model/animated_surface.h"
#include "media/import/gltf/model_reader.h"
#include "media/import/gltf/surface.h"
#include "number_mutator.h"
#include "scratch_folder.h"

namespace plume {
namespace {

/// The limits allow gigabytes, which would stop the fuzzer.
bool has_only_small_accessors(const gltf::Document& document) {
    return std::ranges::all_of(document.accessors, [](const tinygltf::Accessor& accessor) {
        return accessor.count < 1000 || accessor.count > 1'000'000'000 || accessor.bufferView >= 0;
    });
}

void pose_whole_model(Model model) {
    const ModelInstance instance{.file = {"", std::make_shared<const Model>(std::move(model))}, .repeat = true};
    const AnimatedSurface surface(std::make_shared<const Rig>(instance), Model::root);
    const size_t vertex_count = surface.vertices_at(0.7).size();
    for (const auto& [a, b, c] : surface.triangles()) assert(std::max({a, b, c}) < vertex_count);
}

}  // namespace
}  // namespace plume

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
    using namespace plume;
    static const ScratchFolder folder;
    const std::string_view input(data, size);
    const size_t split = input.starts_with("glTF") ? size : std::min(input.find('\f'), size);
    folder.save("a.bin", input.substr(std::min(split + 1, size)));
    try {
        ImportReport report;
        const gltf::Document document = gltf::parse_document(input.substr(0, split), folder.path(), report);
        if (!has_only_small_accessors(document)) return 0;
        try {
            const TriangleMesh mesh = gltf::rest_pose_mesh(document);
            for (const auto& [a, b, c] : mesh.triangles) assert(std::max({a, b, c}) < mesh.points.size());
        } catch (const InputError&) {
        }
        pose_whole_model(gltf::read_model(document, folder.path(), report));
    } catch (const InputError&) {
    }
    return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(char* data, size_t size, size_t max_size, unsigned seed) {
    return plume::mutate_bytes_or_number(data, size, max_size, seed);
}
