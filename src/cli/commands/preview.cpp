#include "preview/preview.h"

#include "cli/options.h"
#include "cli/signals.h"
#include "core/errors.h"

namespace plume::cli {
namespace {

struct PreviewCommand {
    JobArguments arguments;
    std::optional<double> ui_scale;

    Options options() {
        const auto parse_scale = [this](const std::string& value) {
            ui_scale = parse_number<double>(value);
            if (!(ui_scale >= 0.5 && ui_scale <= 4)) throw_invalid_value("--ui-scale", value, "a number from 0.5 to 4");
        };
        const Options own_options{
            arguments.scene_argument(),
            {"--ui-scale", "X", "The size of the panels. By default the desktop's scale.", parse_scale}};
        return concat_options({own_options, simulation_options(arguments.load), clip_options(arguments.load)});
    }

    ExitStatus run() const {
#ifdef PLUME_NO_PREVIEW
        throw MachineError("this plume was built without the preview; build it with PLUME_PREVIEW=ON to have one");
#else
        const SceneSource source = find_scene(arguments.scene);
        SignalScope signals;
        preview::run(source, arguments.load, ui_scale, signals.job_context());
        return success;
#endif
    }
};

}  // namespace

Command preview_command() {
    return make_command<PreviewCommand>("preview", "Play a scene in a window, tune it and save it.",
                                        {"plume preview snowstorm", "plume preview scene.json --detail 0.25"});
}

}  // namespace plume::cli
