#include "preview/preview.h"

#include "cli/options.h"
#include "cli/signals.h"
#include "core/errors.h"

namespace plume::cli {
namespace {

struct PreviewCommand {
    std::optional<std::string> scene;
    preview::PreviewOptions settings;

    Options options() {
        const auto parse_scale = [this](const std::string& value) {
            const std::optional<double> ui_scale = settings.ui_scale = parse_number<double>(value);
            if (!(ui_scale >= 0.5 && ui_scale <= 4)) throw_invalid_value("--ui-scale", value, "a number from 0.5 to 4");
        };
        const Options own_options{
            {"SCENE", "SCENE",
             "A scene file, or the name of a bundled scene. Left out, it opens a gallery of the library.",
             [this](const std::string& value) { scene = value; }},
            splatter_option(settings.rasterizer),
            {"--ui-scale", "X", "The size of the panels. By default the desktop's scale.", parse_scale}};
        return concat_options({own_options, simulation_options(settings.load), clip_options(settings.load)});
    }

    ExitStatus run() const {
#ifdef PLUME_NO_PREVIEW
        throw MachineError("this plume was built without the preview; build it with PLUME_PREVIEW=ON to have one");
#else
        const std::optional<SceneSource> source = scene ? std::optional(find_scene(*scene)) : std::nullopt;
        SignalScope signals;
        preview::run(source, settings, signals.job_context());
        return success;
#endif
    }
};

}  // namespace

Command preview_command() {
    return make_command<PreviewCommand>(
        "preview", "Play a scene in a window, lay it out, tune it and save it.",
        {"plume preview", "plume preview snowstorm", "plume preview scene.json --detail 0.25"});
}

}  // namespace plume::cli
