#include "scene/load.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/errors.h"
#include "scene/asset_cache.h"
#include "scene/check/face_counts.h"
#include "scene/check/lint.h"
#include "scene/check/looping.h"
#include "scene/check/shot.h"
#include "scene/check/volumes.h"
#include "scene/describe.h"
#include "scene/json/json_path.h"
#include "scene/link.h"
#include "scene/read.h"
#include "scene/text.h"
#include "scene/write.h"
#include "sim/air/check.h"

namespace plume {
namespace {

/// Runs before the reader, which would report a newer format as many unknown keys.
void reject_newer_version(const JsonNode& root, DiagnosticReport& report) {
    const JsonNode* version = root.find("version");
    if (version == nullptr || version->number <= scene_version) return;
    report.error(version->location, "version",
                 fmt::format("is {}, and Plume {} reads only version {}; this scene needs a newer Plume",
                             version->summary(), PLUME_VERSION, scene_version));
    report.throw_if_errors();
}

/// Names the unnamed emitters emitter1, emitter2 and so on. A name seeds the emitter's random numbers, so only
/// unnamed ones are counted: adding a named emitter changes no other.
void assign_default_emitter_names(JsonNode& root) {
    JsonNode* emitters = root.find("emitters");
    if (emitters == nullptr || emitters->kind != JsonNode::Kind::array) return;
    std::set<std::string> taken{""};
    for (const JsonNode& emitter : emitters->children) {
        if (const JsonNode* name = emitter.find("name")) taken.insert(name->text);
    }
    int count = 0;
    for (JsonNode& emitter : emitters->children) {
        if (emitter.kind != JsonNode::Kind::object) continue;
        if (emitter.find("name") == nullptr) {
            emitter.children.push_back({.kind = JsonNode::Kind::string, .location = emitter.location, .key = "name"});
        }
        JsonNode& name = *emitter.find("name");
        if (name.kind != JsonNode::Kind::string || !name.text.empty()) continue;
        while (taken.contains(name.text)) name.text = fmt::format("emitter{}", ++count);
    }
}

/// The frame height in the file, before overrides. An invalid size is reported later, by the reader.
int authored_height_of(const JsonNode& root) {
    const JsonNode* output = root.find("output");
    const JsonNode* size = output != nullptr ? output->find("size") : nullptr;
    if (size == nullptr || size->children.size() != 2) return OutputSettings().size.height;
    return static_cast<int>(std::clamp(size->children[1].number, 1.0, 1e6));
}

void apply_overrides(const std::vector<Override>& overrides, JsonNode& root, AssetCache& assets,
                     DiagnosticReport& report) {
    const auto expanded_json = [&] {
        Scene scene;
        DiagnosticReport ignored("", "");
        read_slot(root, slot(scene), assets, ignored);
        return to_json_text(slot(scene));
    };
    assign_default_emitter_names(root);
    if (root.kind != JsonNode::Kind::object) return;
    for (const Override& change : overrides) {
        apply_override(change, root, expanded_json, report);
        assign_default_emitter_names(root);
    }
}

void check_scene(Scene& scene, const JsonNode& root, const LoadOptions& options, DiagnosticReport& report) {
    const std::optional<double> end_time = options.end_time;
    Diagnostics diagnostics;
    link_scene(scene, diagnostics);
    report_diagnostics(std::exchange(diagnostics, {}), root, "", report);
    if (!report.has_error_at("emitters")) check_emitter_names(scene, diagnostics);
    check_run_limits(scene, end_time.value_or(scene.end_time()), diagnostics);
    if (!end_time && scene.frame_count() == 0) {
        diagnostics.error("duration", fmt::format("{} s at {} fps is no frame at all; lengthen it",
                                                  number_text(scene.duration), scene.output.fps.to_string()));
    }
    if (!report.has_errors()) {
        check_face_limits(scene, diagnostics);
        check_air(to_simulation_setup(scene), diagnostics);
        if (std::ranges::none_of(diagnostics.entries(), &Diagnostics::Entry::is_error))
            check_voxel_limit(scene, diagnostics);
        lint_scene(scene, std::max(scene.end_time(), end_time.value_or(0)), diagnostics);
        check_shot(scene, diagnostics);
    }
    report_diagnostics(diagnostics, root, "", report);
    if (report.has_errors() || !scene.output.loop) return;

    Diagnostics loop_diagnostics;
    prepare_loop(scene, options.birth_rate_probe, loop_diagnostics);
    // Again, since a loop lengthens the warm-up.
    check_run_limits(scene, end_time.value_or(scene.end_time()), loop_diagnostics);
    report_diagnostics(loop_diagnostics, root, "", report);
}

std::vector<std::vector<std::filesystem::path>> asset_sources_of(Scene& scene, const AssetCache& assets) {
    std::vector<std::vector<std::filesystem::path>> sources;
    for_each_leaf(slot(scene), "", [&](const Slot& leaf, const std::string& /*path*/) {
        if (const auto* image = std::get_if<ImageSlot>(&leaf.kind)) {
            sources.push_back(assets.sources_of(*image->value->image));
        } else if (const auto* mesh = std::get_if<MeshSlot>(&leaf.kind)) {
            sources.push_back(assets.sources_of(*mesh->value->mesh));
        } else if (const auto* volume = std::get_if<VolumeSlot>(&leaf.kind)) {
            sources.push_back(assets.sources_of(*volume->value->sequence));
        } else if (const auto* model = std::get_if<ModelSlot>(&leaf.kind)) {
            sources.push_back(assets.sources_of(*model->value->model));
        } else if (const auto* footage = std::get_if<FootageSlot>(&leaf.kind)) {
            sources.push_back(assets.sources_of(*footage->value->footage));
        }
    });
    return sources;
}

}  // namespace

LoadedScene load_scene(const SceneSource& source, const LoadOptions& options) {
    const std::optional<std::string> text = decode_text(source.bytes);
    if (!text) throw InputError(fmt::format("{}: is not text; a scene is JSON, best saved as UTF-8", source.name));
    DiagnosticReport report(source.name, *text);
    JsonNode root = parse_json(*text, report).value_or(JsonNode{});
    report.throw_if_errors();
    AssetCache local_assets(source.file.parent_path());
    AssetCache& assets = options.assets != nullptr ? *options.assets : local_assets;
    const int authored_height = authored_height_of(root);
    apply_overrides(options.overrides, root, assets, report);
    reject_newer_version(root, report);

    LoadedScene loaded;
    read_slot(root, slot(loaded.scene), assets, report);
    loaded.scene.output.authored_height = authored_height;
    check_scene(loaded.scene, root, options, report);
    report.throw_if_errors();
    if (options.extra_check) {
        Diagnostics diagnostics;
        options.extra_check(loaded.scene, diagnostics);
        report_diagnostics(diagnostics, root, "", report);
    }

    loaded.warnings = report.warnings();
    loaded.files = assets.files();
    if (!loaded.files.empty()) loaded.asset_sources = asset_sources_of(loaded.scene, assets);
    if (!source.file.empty()) loaded.files.push_back(source.file);
    return loaded;
}

}  // namespace plume
