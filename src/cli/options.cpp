#include "cli/options.h"

#include <fmt/core.h>

#include <cmath>

#include "core/errors.h"
#include "scene/text.h"

namespace plume::cli {
namespace {

constexpr int most_threads = 1024;

/// An option that stands for a field of the scene, where its value is then checked.
Option field_option(LoadOptions& load, const std::string& name, std::string value_name, std::string help,
                    std::string path, std::string (*to_json)(const std::string&)) {
    const auto take = [&load, name, path = std::move(path), to_json](const std::string& value) {
        load.overrides.push_back({name + " " + value, path, to_json(value)});
    };
    return {name, std::move(value_name), std::move(help), take};
}

/// People type .5 and 007, which JSON lacks.
std::string number_json(const std::string& value) {
    const std::optional<double> number = parse_number<double>(value);
    return number && std::isfinite(*number) ? number_text(*number) : value;
}

std::string size_json(const std::string& value) {
    for (const std::string_view times : {"x", "X", "×"}) {
        const size_t at = value.find(times);
        if (at == std::string::npos) continue;
        const auto width = parse_number<int64_t>(value.substr(0, at));
        const auto height = parse_number<int64_t>(value.substr(at + times.size()));
        if (width && height) return fmt::format("[{}, {}]", *width, *height);
    }
    refuse_value("--size", value, "WxH in pixels, such as 1280x720");
}

}  // namespace

void refuse_value(std::string_view option, std::string_view value, std::string_view wanted) {
    throw InputError(fmt::format("{} is {}; it must be {}", option, in_quotes(value), wanted));
}

Options join(std::initializer_list<Options> groups) {
    Options all;
    for (const Options& group : groups) all.insert(all.end(), group.begin(), group.end());
    return all;
}

Options particle_options(LoadOptions& load) {
    const auto set = [&load](const std::string& value) { load.overrides.push_back(Override::from_assignment(value)); };
    return {{"--set", "PATH=JSON", "Override any field of the scene. May be repeated.", set, Count::any},
            field_option(load, "--seed", "N", "Another take of the same scene.", "seed", number_json),
            field_option(load, "--detail", "X", "X times the particles: 0.1 for a draft, 10 for a final.",
                         "output.detail", number_json)};
}

Options clip_options(LoadOptions& load) {
    return {field_option(load, "--size", "WxH", "The frame's size in pixels.", "output.size", size_json),
            field_option(load, "--fps", "R", "Frames each second: 25, 29.97 or 30000/1001.", "output.fps", number_json),
            field_option(load, "--duration", "S", "The clip's length in seconds.", "duration", number_json)};
}

Option JobRequest::scene_operand() {
    return {"SCENE", "SCENE", "A scene file, or the name of a bundled scene.",
            [this](const std::string& value) { scene = value; }, Count::required};
}

Options JobRequest::run_options(JobOptions& job) {
    const auto take_threads = [this](const std::string& value) {
        threads = parse_number<int>(value).value_or(0);
        if (threads < 1 || threads > most_threads) {
            refuse_value("--threads", value, fmt::format("a whole number from 1 to {}", most_threads));
        }
    };
    const auto take_stats = [&job](const std::string& value) {
        if (value.empty()) refuse_value("--stats", value, "a file's name");
        job.stats = value;
    };
    return {{"--threads", "N", "How many work at once. By default one for each core.", take_threads},
            {"-q,--quiet", "", "Print errors only.", [&job](const std::string&) { job.quiet = true; }},
            {"--stats", "FILE", "Write counts, timings and the state hash as JSON.", take_stats}};
}

Scene JobRequest::load_for(JobOptions& job) const {
    LoadedScene loaded = load_scene(find_scene(scene), load);
    if (!job.quiet) {
        for (const std::string& warning : loaded.warnings) print_message(warning);
    }
    job.inputs = std::move(loaded.files);
    return std::move(loaded.scene);
}

}  // namespace plume::cli
