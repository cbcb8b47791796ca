#include "scene/load.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/errors.h"
#include "scene/asset_cache.h"
#include "scene/check/emitter_names.h"
#include "scene/check/face_counts.h"
#include "scene/check/lint.h"
#include "scene/check/looping.h"
#include "scene/check/run_limits.h"
#include "scene/check/shot.h"
#include "scene/check/volumes.h"
#include "scene/default_names.h"
#include "scene/describe.h"
#include "scene/effects/expansion.h"
#include "scene/effects/rescale.h"
#include "scene/json/json_path.h"
#include "scene/link.h"
#include "scene/read.h"
#include "scene/text.h"
#include "scene/write.h"
#include "sim/air/check.h"
#include "sim/air/fit_box.h"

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

/// The frame height in the file, before overrides. An invalid size is reported later, by the reader.
int authored_height_of(const JsonNode& root) {
    const JsonNode* output = root.find("output");
    const JsonNode* size = output != nullptr ? output->find("size") : nullptr;
    if (size == nullptr || size->children.size() != 2) return OutputSettings().size.height;
    return static_cast<int>(std::clamp(size->children[1].number, 1.0, 1e6));
}

void apply_overrides(const std::vector<Override>& overrides, JsonNode& root, AssetCache& assets,
                     DiagnosticReport& report) {
    assign_default_names(root);
    if (root.kind != JsonNode::Kind::object) return;
    for (const Override& change : overrides) {
        apply_override(change, root, assets, report);
        assign_default_names(root);
    }
}

void fit_air_boxes(Scene& scene, Diagnostics& diagnostics) {
    std::optional<SimulationSetup> setup;
    for (size_t index = 0; index < scene.forces.size(); ++index) {
        auto* air = std::get_if<Air>(&scene.forces[index].kind);
        if (air == nullptr || !air->fit) continue;
        if (!setup) setup = to_simulation_setup(scene);
        const std::optional<Air> fitted = fit_box(*setup, index);
        if (fitted) std::tie(air->center, air->size, air->cell) = std::tie(fitted->center, fitted->size, fitted->cell);
        if (!fitted)
            diagnostics.error(index_path("forces", index) + ".fit",
                              "needs a source whose place is known; give the box a `size` instead");
    }
}

void check_scene(Scene& scene, const EffectExpansion& expansion, const LoadOptions& options, DiagnosticReport& report) {
    const std::optional<double> end_time = options.end_time;
    Diagnostics diagnostics;
    if (!report.has_error_at("emitters")) check_emitter_names(scene, diagnostics);
    check_run_limits(scene, end_time.value_or(scene.end_time()), diagnostics);
    if (!end_time && scene.frame_count() == 0) {
        diagnostics.error("duration", fmt::format("{} s at {} fps is no frame at all; lengthen it",
                                                  number_text(scene.duration), scene.output.fps.to_string()));
    }
    if (!report.has_errors()) {
        fit_air_boxes(scene, diagnostics);
        check_face_limits(scene, diagnostics);
        check_air(to_simulation_setup(scene), diagnostics);
        if (std::ranges::none_of(diagnostics.entries(), &Diagnostics::Entry::is_error))
            check_voxel_limit(scene, diagnostics);
        lint_scene(scene, std::max(scene.end_time(), end_time.value_or(0)), diagnostics);
        check_shot(scene, diagnostics);
    }
    expansion.report(diagnostics);
    if (report.has_errors() || !scene.output.loop) return;

    Diagnostics loop_diagnostics;
    prepare_loop(scene, options.birth_rate_probe, loop_diagnostics);
    // Again, since a loop lengthens the warm-up.
    check_run_limits(scene, end_time.value_or(scene.end_time()), loop_diagnostics);
    expansion.report(loop_diagnostics);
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
        } else if (const auto* font = std::get_if<FontSlot>(&leaf.kind)) {
            sources.push_back(assets.sources_of(*font->value->font));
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

    Parameters parameters;
    report.set_parameters(&parameters);
    const JsonNode with = parameter_overrides(options.overrides);
    const size_t earlier_errors = report.error_count();
    parameters.bind(root, &with, assets, report);
    if (report.error_count() > earlier_errors) report.throw_if_errors();  // each would be repeated wherever it is used

    LoadedScene loaded;
    read_slot(root, slot(loaded.scene), assets, report);
    loaded.scene.controls = parameters.list();
    loaded.scene.output.authored_height = authored_height;
    loaded.authored = loaded.scene;
    EffectCopies copies;
    if (!report.has_errors() && copies.unroll(root, source.file.parent_path(), report))
        read_slot(*root.find("effects"), list_slot(loaded.scene.effects, 0, max_list_items), assets, report, "effects");

    LinkCache links;
    Diagnostics link_diagnostics;
    scale_scene(loaded.scene, loaded.scene.scale, link_diagnostics);
    link_scene(loaded.scene, links, link_diagnostics);
    report_diagnostics(link_diagnostics, root, "", report);
    EffectExpansion expansion(loaded.scene, root, assets, links, report);
    if (!report.has_errors()) expansion.expand(source.file);
    if (!loaded.scene.effects.empty()) report.throw_if_errors();  // the checks would miss what was not expanded

    check_scene(loaded.scene, expansion, options, report);
    report.throw_if_errors();
    if (options.extra_check) {
        Diagnostics diagnostics;
        options.extra_check(loaded.scene, diagnostics);
        expansion.report(diagnostics);
    }

    loaded.warnings = report.warnings();
    loaded.files = assets.files();
    if (!loaded.files.empty()) loaded.asset_sources = asset_sources_of(loaded.scene, assets);
    for (const std::filesystem::path& file : expansion.used_files()) loaded.asset_sources.push_back({file});
    if (!source.file.empty()) loaded.files.push_back(source.file);
    return loaded;
}

SceneSummary summarize_scene(const SceneSource& source) {
    const JsonNode root = parse_json_or_string(source.bytes);
    DiagnosticReport report(source.name, source.bytes);
    AssetCache assets({});
    Parameters parameters;
    report.set_parameters(&parameters);
    parameters.bind(root, nullptr, assets, report);
    const JsonNode* description = root.find("description");
    return {description != nullptr ? description->text : "", parameters.list()};
}

}  // namespace plume
