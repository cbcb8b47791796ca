#include <fmt/core.h>

#include "cli/options.h"
#include "core/errors.h"
#include "job/analysis/analyzed_load.h"
#include "job/analysis/resource_estimate.h"
#include "job/analysis/visibility.h"

namespace plume::cli {
namespace {

struct CheckCommand {
    std::vector<std::string> scenes;
    LoadOptions load{.extra_check = check_visibility};

    Options options() {
        const Option positional{"SCENE", "SCENE", "Scene files, or the names of bundled scenes.",
                                [this](const std::string& value) { scenes.push_back(value); }, Occurrence::one_or_more};
        return concat_options({{positional}, simulation_options(load), clip_options(load), output_options(load)});
    }

    bool check_scene(const std::string& name) const {
        try {
            const LoadedScene loaded = load_and_analyze(find_scene(name), load);
            for (const std::string& warning : loaded.warnings) print_warning(warning);
            print_summary(fmt::format("{}: valid; {}", name, estimate_resources(loaded.scene).text()));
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
    return make_command<CheckCommand>("check", "Validate scenes, warn of likely mistakes, and estimate memory.",
                                      {"plume check scene.json", "plume check scenes/*.json --detail 10"});
}

}  // namespace plume::cli
