#include "cli/options.h"

#include <fmt/format.h>

#include <cmath>

#include "core/errors.h"
#include "scene/text.h"

namespace plume::cli {
namespace {

constexpr int most_threads = 1024;

/// An option that is shorthand for overriding a scene field. The scene loader validates the value.
Option field_option(LoadOptions& load, const std::string& name, std::string value_name, std::string help,
                    std::string path, std::string (*to_json)(const std::string&)) {
    const auto take = [&load, name, path = std::move(path), to_json](const std::string& value) {
        load.overrides.push_back({name + " " + value, path, to_json(value)});
    };
    return {name, std::move(value_name), std::move(help), take};
}

Option field_switch(LoadOptions& load, const std::string& name, std::string help, std::string path) {
    const auto take = [&load, name, path = std::move(path)](const std::string&) {
        load.overrides.push_back({name, path, "true"});
    };
    return {name, "", std::move(help), take};
}

/// Normalises numbers such as .5 and 007, which are not valid JSON.
std::string number_json(const std::string& value) {
    const std::optional<double> number = parse_number<double>(value);
    return number && std::isfinite(*number) ? number_text(*number) : value;
}

/// Turns "3x2" into "[3, 2]".
std::optional<std::string> pair_json(const std::string& value) {
    for (const std::string_view times : {"x", "X", "×"}) {
        const size_t at = value.find(times);
        if (at == std::string::npos) continue;
        const auto width = parse_number<int64_t>(value.substr(0, at));
        const auto height = parse_number<int64_t>(value.substr(at + times.size()));
        if (width && height) return fmt::format("[{}, {}]", *width, *height);
    }
    return std::nullopt;
}

std::string size_json(const std::string& value) {
    if (const auto pair = pair_json(value)) return *pair;
    refuse_value("--size", value, "WxH in pixels, such as 1280x720");
}

std::string grid_json(const std::string& value) {
    if (const auto pair = pair_json(value)) return *pair;
    refuse_value("--flipbook", value, "columns by rows, such as 8x8");
}

std::string as_typed(const std::string& value) {
    return value;
}

std::string passes_json(const std::string& value) {
    std::vector<std::string> names;
    for (size_t start = 0; start <= value.size();) {
        const size_t end = std::min(value.find(',', start), value.size());
        const auto pass =
            parse_choice<size_t>("a pass of --passes", value.substr(start, end - start), extra_pass_names);
        names.push_back(in_quotes(extra_pass_names[pass]));
        start = end + 1;
    }
    return fmt::format("[{}]", fmt::join(names, ", "));
}

/// A field option that implies --transparent, since it has no effect without it.
Option matte_option(LoadOptions& load, const std::string& field, std::string value_name, std::string help) {
    Option option =
        field_option(load, "--" + field, std::move(value_name), std::move(help), "output." + field, as_typed);
    option.take = [&load, name = option.name, take = option.take](const std::string& value) {
        load.overrides.push_back({name, "output.transparent", "true"});
        take(value);
    };
    return option;
}

}  // namespace

void refuse_value(std::string_view option, std::string_view value, std::string_view wanted) {
    throw InputError(fmt::format("{} is {}; it must be {}", option, in_quotes(value), wanted));
}

double parse_between(std::string_view option, std::string_view text, double least, double most) {
    const std::optional<double> number = parse_number<double>(text);
    if (number && *number >= least && *number <= most) return *number;
    refuse_value(option, text, fmt::format("a number from {} to {}", least, most));
}

FrameChoice parse_frames(std::string_view text) {
    const size_t colon = text.find(':');
    const auto first = parse_number<int32_t>(text.substr(0, colon));
    const auto last = colon == std::string_view::npos ? first : parse_number<int32_t>(text.substr(colon + 1));
    if (!first || !last || *first < 0 || *last < *first) {
        refuse_value("--frames", text, "a frame such as 30, or a rising range such as 0:59, counted from 0");
    }
    return {*first, colon == std::string_view::npos ? std::nullopt : last};
}

Option quiet_option(bool& quiet) {
    return {"-q,--quiet", "", "Print errors only.", [&quiet](const std::string&) { quiet = true; }};
}

Options join(std::initializer_list<Options> groups) {
    Options all;
    for (const Options& group : groups) all.insert(all.end(), group.begin(), group.end());
    return all;
}

Options particle_options(LoadOptions& load) {
    const auto set = [&load](const std::string& value) { load.overrides.push_back(Override::from_assignment(value)); };
    return {{"--set", "PATH=JSON", "Override any field of the scene. May be repeated.", set, Count::any},
            field_option(load, "--seed", "N", "The random seed: another variation of the same scene.", "seed", number_json),
            field_option(load, "--detail", "X", "Multiply the particle count: 0.1 for a draft, 10 for a final.",
                         "output.detail", number_json),
            field_switch(load, "--loop", "Make the clip repeat without a seam.", "output.loop")};
}

Options timing_options(LoadOptions& load) {
    return {field_option(load, "--fps", "R", "Frames per second: 25, 29.97 or 30000/1001.", "output.fps", number_json),
            field_option(load, "--duration", "S", "The clip's length in seconds.", "duration", number_json)};
}

Options clip_options(LoadOptions& load) {
    return join({{field_option(load, "--size", "WxH", "The frame's size in pixels.", "output.size", size_json)},
                 timing_options(load)});
}

Options delivery_options(LoadOptions& load) {
    return {
        field_switch(load, "--transparent", "No background, sky or ground; alpha in the output.", "output.transparent"),
        matte_option(load, "alpha", "KIND",
                     "straight to blend in linear light (the default), straight-srgb for a browser, or premultiplied. "
                     "Implies --transparent."),
        matte_option(load, "solids", "HOW",
                     "Colliders and props: drawn (the default), hidden, or holdout, which is transparent and hides what is "
                     "behind it. Implies --transparent."),
        matte_option(load, "ground", "HOW",
                     "The ground and the snow cover: hidden (the default), holdout or drawn. Implies --transparent."),
        field_option(
            load, "--flipbook", "CxR",
            "Write a sprite sheet of C by R frames over the duration, and a JSON file beside it. --size is one cell.",
            "output.flipbook", grid_json),
        field_option(load, "--passes", "LIST", "Extra flipbook sheets (AOVs): any of emission,depth,motion,six-way.",
                     "output.passes", passes_json),
        field_option(load, "--quality", "Q", "Quality of MP4, WebM, MOV and WebP, from 0 to 100. By default 80.", "output.quality",
                     number_json),
        field_option(load, "--codec", "NAME", "Video codec of an MP4: h264 (the default), hevc or av1.", "output.codec", as_typed),
        field_option(load, "--bits", "8|16", "Bits per channel of a PNG or an MKV. By default 8.", "output.bits",
                     number_json),
        field_switch(load, "--repeat", "Make a GIF, APNG or WebP replay, even without --loop.", "output.repeat")};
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
    return {{"--threads", "N", "The number of worker threads. By default one per core.", take_threads},
            quiet_option(job.quiet),
            {"--stats", "FILE", "Write counts, timings and the state hash as JSON.", take_stats}};
}

Scene load_for(JobOptions& job, const std::string& scene, const LoadOptions& load) {
    const SceneSource source = find_scene(scene);
    LoadedScene loaded = load_scene(source, load);
    if (!job.quiet) {
        for (const std::string& warning : loaded.warnings) print_message(warning);
    }
    job.inputs.insert(job.inputs.end(), loaded.files.begin(), loaded.files.end());
    job.assets = loaded.files;
    std::erase(job.assets, source.file);
    return std::move(loaded.scene);
}

}  // namespace plume::cli
