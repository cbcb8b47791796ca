#include "scene/load.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/errors.h"
#include "scene/assets.h"
#include "scene/faces.h"
#include "scene/in_view.h"
#include "scene/lint.h"
#include "scene/looping.h"
#include "scene/path.h"
#include "scene/read.h"
#include "scene/text.h"
#include "scene/write.h"
#include "sim/air/check.h"

namespace plume {
namespace {

/// Runs before the reader, which would report a newer format as many unknown keys.
void refuse_newer_version(const Node& root, Report& report) {
    const Node* version = root.find("version");
    if (version == nullptr || version->number <= scene_version) return;
    report.error(version->place, "version",
                 fmt::format("is {}, and Plume {} reads only version {}; this scene needs a newer Plume",
                             version->summary(), PLUME_VERSION, scene_version));
    report.throw_if_errors();
}

/// Names the unnamed emitters emitter1, emitter2 and so on. A name seeds the emitter's random numbers, so only
/// unnamed ones are counted: adding a named emitter changes no other.
void name_emitters(Node& root) {
    Node* emitters = root.find("emitters");
    if (emitters == nullptr || emitters->kind != Node::Kind::list) return;
    std::set<std::string> taken{""};
    for (const Node& emitter : emitters->children) {
        if (const Node* name = emitter.find("name")) taken.insert(name->text);
    }
    int count = 0;
    for (Node& emitter : emitters->children) {
        if (emitter.kind != Node::Kind::object) continue;
        if (emitter.find("name") == nullptr) {
            emitter.children.push_back({.kind = Node::Kind::text, .place = emitter.place, .key = "name"});
        }
        Node& name = *emitter.find("name");
        if (name.kind != Node::Kind::text || !name.text.empty()) continue;
        while (taken.contains(name.text)) name.text = fmt::format("emitter{}", ++count);
    }
}

/// The frame height in the file, before overrides. An invalid size is reported later, by the reader.
int height_in(const Node& root) {
    const Node* output = root.find("output");
    const Node* size = output != nullptr ? output->find("size") : nullptr;
    if (size == nullptr || size->children.size() != 2) return Output().size.height;
    return static_cast<int>(std::clamp(size->children[1].number, 1.0, 1e6));
}

void apply_overrides(const std::vector<Override>& overrides, Node& root, Assets& assets, Report& report) {
    const auto in_full = [&] {
        Scene scene;
        Report ignored("", "");
        read_document(root, slot(scene), assets, ignored);
        return to_text(slot(scene));
    };
    name_emitters(root);
    if (root.kind != Node::Kind::object) return;
    for (const Override& change : overrides) {
        apply(change, root, in_full, report);
        name_emitters(root);
    }
}

void check_scene(Scene& scene, const Node& root, std::optional<double> end_time, Report& report) {
    Findings findings;
    if (!report.has_error_at("emitters")) check_names(scene, findings);
    check_limits(scene, end_time.value_or(scene.duration), findings);
    if (!end_time && scene.frame_count() == 0) {
        findings.error("duration", fmt::format("{} s at {} fps is no frame at all; lengthen it",
                                               number_text(scene.duration), scene.output.fps.text()));
    }
    if (!report.has_errors()) {
        check_faces(scene, findings);
        check_air(setup_of(scene), findings);
        check_effect(scene, std::max(scene.duration, end_time.value_or(0)), findings);
    }
    report_findings(findings, root, "", report);
    if (report.has_errors() || !scene.output.loop) return;

    Findings of_loop;
    plan_looping(scene, of_loop);
    check_limits(scene, end_time.value_or(scene.duration), of_loop);  // again, with the loop's longer warm-up
    report_findings(of_loop, root, "", report);
}

}  // namespace

LoadedScene load_scene(const SceneSource& source, const LoadOptions& options) {
    const std::optional<std::string> text = decode_text(source.bytes);
    if (!text) throw InputError(fmt::format("{}: is not text; a scene is JSON, best saved as UTF-8", source.name));
    Report report(source.name, *text);
    Node root = parse_document(*text, report).value_or(Node{});
    report.throw_if_errors();
    Assets own_assets(source.file.parent_path());
    Assets& assets = options.assets != nullptr ? *options.assets : own_assets;
    const int own_height = height_in(root);
    apply_overrides(options.overrides, root, assets, report);
    refuse_newer_version(root, report);

    LoadedScene loaded;
    read_document(root, slot(loaded.scene), assets, report);
    loaded.scene.output.own_height = own_height;
    check_scene(loaded.scene, root, options.end_time, report);
    report.throw_if_errors();
    if (options.checks_view) {
        Findings findings;
        check_in_view(loaded.scene, findings);
        report_findings(findings, root, "", report);
    }

    loaded.warnings = report.warnings();
    loaded.files = assets.files();
    if (!source.file.empty()) loaded.files.push_back(source.file);
    return loaded;
}

}  // namespace plume
