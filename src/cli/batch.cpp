#include "cli/batch.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>

#include "cli/signals.h"
#include "core/strings.h"
#include "job/analysis/visibility.h"
#include "media/output/formats.h"
#include "media/output/frame_pattern.h"
#include "scene/asset_cache.h"

namespace plume::cli {
namespace {

void check_batch(const std::vector<std::string>& scenes, const RenderJob& job) {
    std::map<std::string, std::string> scenes_by_name;
    for (const std::string& scene : scenes) {
        if (find_output_format(scene) != nullptr) {
            throw InputError(fmt::format("plume render: {} is one word too many; to write to it, put -o before it",
                                         in_quotes(scene)));
        }
        const auto [first, is_new] = scenes_by_name.emplace(scene_name(scene), scene);
        if (is_new) continue;
        throw InputError(
            fmt::format("{} and {} have one name, so one's output would replace the other's; render them apart",
                        first->second, scene));
    }
    const auto require_name = [&](std::string_view option, const std::string& path, std::string_view example) {
        if (path.find(name_placeholder) != std::string::npos) return;
        throw InputError(
            fmt::format("{0} {1}: all {2} scenes would be written to it; put {{name}} in it, as in {0} {3}", option,
                        path, scenes.size(), example));
    };
    for (const std::string& output : job.outputs) {
        if (output != "null") require_name("-o", output, "out/{name}.mp4");
    }
    if (!job.stats.empty()) require_name("--stats", job.stats, "stats/{name}.json");
}

/// The scene files and assets of the whole batch, so that no output overwrites what a later scene reads.
std::vector<std::filesystem::path> all_input_files(const std::vector<std::string>& scenes, LoadOptions load) {
    std::vector<std::filesystem::path> files;
    for (const std::string& scene : scenes) {
        AssetCache assets(std::filesystem::path(scene).parent_path());
        load.assets = &assets;
        try {
            const SceneSource source = find_scene(scene);
            if (!source.file.empty()) files.push_back(source.file);
            load_scene(source, load);
        } catch (const std::exception&) {  // reported when that scene is rendered
            files.emplace_back(scene);
        }
        std::ranges::copy(assets.files(), std::back_inserter(files));
    }
    return files;
}

/// Prints a failure instead of throwing it.
ExitStatus try_render_scene(const std::string& scene, const LoadOptions& load, const RenderJob& job) {
    try {
        render_scene(scene, load, job);
        return success;
    } catch (const InputError& error) {
        print_error(error.what());
        return bad_input;
    } catch (const MachineError& error) {
        print_error(error.what());
    } catch (const std::bad_alloc&) {
        print_error(scene + ": out of memory; lower --detail or --size");
    }
    return machine_failed;
}

}  // namespace

std::string scene_name(const std::string& scene) {
    return std::filesystem::path(scene).stem();
}

void render_scene(const std::string& scene, LoadOptions load, RenderJob job) {
    if (!console().is_quiet) load.extra_check = check_visibility;
    const Scene loaded = load_job_scene(job, scene, load);
    job.name = scene_name(scene);
    job.stats = substitute_name(job.stats, job.name);
    job.checkpoints = substitute_name(job.checkpoints, job.name);
    if (job.outputs.empty()) job.outputs.emplace_back(loaded.output.flipbook ? "{name}.png" : "{name}.mp4");
    SignalScope signals;
    run(job, loaded, signals.job_context());
}

ExitStatus render_batch(const std::vector<std::string>& scenes, const LoadOptions& load, RenderJob job) {
    check_batch(scenes, job);
    job.inputs = all_input_files(scenes, load);

    SignalScope signals;  // for a signal that comes as one scene ends
    ExitStatus status = success;
    std::vector<std::string> failed;
    for (const std::string& scene : scenes) {
        if (signals.job_context().cancel.is_cancelled()) throw Cancelled("interrupted before " + scene);
        const ExitStatus scene_status = try_render_scene(scene, load, job);
        if (scene_status == success) continue;
        failed.push_back(scene);
        if (status != machine_failed) status = scene_status;
    }
    console().on_message(failed.empty() ? MessageKind::summary : MessageKind::error,
                         fmt::format("{} {} of {}{}", job.is_dry_run ? "Checked" : "Rendered",
                                     scenes.size() - failed.size(), counted(std::ssize(scenes), "scene"),
                                     failed.empty() ? "" : fmt::format("; {} failed", prose_list(failed, "and"))));
    return status;
}

}  // namespace plume::cli
