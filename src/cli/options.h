#pragma once

/// Options and value parsers that several commands share.

#include <algorithm>
#include <optional>

#include "cli/command.h"
#include "cli/console.h"
#include "core/errors.h"
#include "core/parse_number.h"
#include "core/strings.h"
#include "job/frame_selection.h"
#include "job/job_options.h"
#include "render/renderer.h"
#include "scene/load.h"
#include "scene/text.h"

namespace plume::cli {

/// Throws InputError. `expected` ends the sentence "it must be ...".
[[noreturn]] void throw_invalid_value(std::string_view option, std::string_view value, std::string_view expected);

/// Returns the enumerator whose value is the index of `text` in `names`, ignoring case. Throws InputError.
template <class Enum>
Enum parse_choice(std::string_view option, std::string_view text, std::span<const std::string_view> names) {
    const auto found = std::ranges::find(names, lower_case(text));
    if (found == names.end()) throw_invalid_value(option, text, prose_list(names, "or"));
    return static_cast<Enum>(found - names.begin());
}

/// These throw InputError.
double parse_in_range(std::string_view option, std::string_view text, double min, double max);
FrameSelection parse_frames(std::string_view text);
std::filesystem::path parse_folder(std::string_view option, const std::string& text);

/// Both configure the console.
Option quiet_option();
Option progress_option();
/// Looks for `--progress json` ahead of parsing, so that a usage error is printed as JSON too.
bool asks_for_json_progress(std::span<const std::string> args);

Options concat_options(std::initializer_list<Options> groups);

/// --set, --with, --seed, --detail and --loop.
Options simulation_options(LoadOptions& load);
/// --fps, --duration and --start-number.
Options timing_options(LoadOptions& load);
/// --size, and the timing options.
Options clip_options(LoadOptions& load);
/// The options for alpha, flipbooks and encoding.
Options output_options(LoadOptions& load);

/// The scene and thread count given to a command that runs a job.
struct JobArguments {
    std::string scene;
    LoadOptions load;
    int threads = 0;

    Option scene_argument();
    /// --threads, --quiet, --progress and --stats.
    Options run_options(JobOptions& job);
};

Option splatter_option(RasterizerKind& rasterizer);

/// Loads the scene, prints its warnings, and records its files as the job's inputs.
Scene load_job_scene(JobOptions& job, const std::string& scene, const LoadOptions& load);

}  // namespace plume::cli
