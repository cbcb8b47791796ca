#include <fmt/core.h>

#include "cli/options.h"
#include "core/errors.h"
#include "geometry/built_in_meshes.h"
#include "job/analysis/analyzed_load.h"
#include "job/analysis/model_summary.h"
#include "job/analysis/resource_estimate.h"
#include "job/analysis/visibility.h"
#include "job/flipbook/flipbook_plan.h"
#include "job/render/render_plan.h"
#include "job/render/scene_clip.h"
#include "media/import/model_loader.h"
#include "scene/asset_cache.h"

namespace plume::cli {
namespace {

struct CheckCommand {
    std::vector<std::string> scenes;
    std::vector<std::string> outputs;
    LoadOptions load{.extra_check = check_visibility};

    Options options() {
        const Option positional{"SCENE", "SCENE",
                                "Scene files, or the names of bundled scenes. Of a glTF file, it lists the nodes, "
                                "cameras, animations and size.",
                                [this](const std::string& value) { scenes.push_back(value); }, Occurrence::one_or_more};
        const Option output{"-o,--output", "OUT",
                            "An output, as for `render`. It is validated and its encoder's memory is counted, but "
                            "nothing is written. May be repeated.",
                            [this](const std::string& value) { outputs.push_back(value); }, Occurrence::zero_or_more};
        return concat_options(
            {{positional, output}, simulation_options(load), clip_options(load), output_options(load)});
    }

    /// Throws what `render` would throw of the outputs before it draws.
    std::vector<Destination> plan_outputs(const std::string& name, const LoadedScene& loaded) const {
        if (outputs.empty()) return {};
        RenderJob job;
        job.inputs = loaded.files;
        job.outputs = outputs;
        job.name = std::filesystem::path(name).stem();
        if (loaded.scene.output.flipbook) {
            plan_flipbook(job, loaded.scene);
        } else {
            plan_render(job, clip_of(loaded.scene, job), !loaded.scene.output.passes.empty());
        }
        std::vector<Destination> destinations;
        for (const std::string& output : outputs) destinations.emplace_back(output, job.name);
        return destinations;
    }

    static void list_model(const std::string& path) {
        AssetCache assets({});
        const ModelFile file{path, assets.model(path)};
        for (const std::string& warning : assets.warnings(path)) print_warning("warning: " + warning);
        print_result(model_summary(file));
    }

    bool check_scene(const std::string& name) const {
        try {
            if (is_model_path(name) || name.starts_with(built_in_mesh_prefix)) {
                list_model(name);
                return true;
            }
            const LoadedScene loaded = load_and_analyze(find_scene(name), load);
            for (const std::string& warning : loaded.warnings) print_warning(warning);
            const ResourceEstimate estimate = estimate_resources(loaded.scene, plan_outputs(name, loaded));
            print_summary(fmt::format("{}: valid; {}", name, estimate.text()));
            return true;
        } catch (const InputError& error) {
            print_error(error.what());
            return false;
        }
    }

    ExitStatus run() const {
        bool all_valid = true;
        for (const std::string& name : scenes) all_valid &= check_scene(name);
        return all_valid ? success : bad_input;
    }
};

}  // namespace

Command check_command() {
    return make_command<CheckCommand>(
        "check", "Validate scenes, warn of likely mistakes, and estimate memory.",
        {"plume check scene.json", "plume check scenes/*.json --detail 10", "plume check shot.glb"});
}

}  // namespace plume::cli
