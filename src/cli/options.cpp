#include "cli/options.h"

#include <fmt/format.h>

#include <cmath>

#include "core/errors.h"
#include "job/analysis/analyzed_load.h"
#include "scene/text.h"

namespace plume::cli {
namespace {

constexpr int max_threads = 1024;

/// An option that is shorthand for overriding a scene field. The scene loader validates the value.
Option field_option(LoadOptions& load, const std::string& name, std::string value_name, std::string help,
                    std::string path, std::string (*to_json)(const std::string&)) {
    const auto parse = [&load, name, path = std::move(path), to_json](const std::string& value) {
        load.overrides.push_back({name + " " + value, path, to_json(value)});
    };
    return {name, std::move(value_name), std::move(help), parse};
}

Option field_flag(LoadOptions& load, const std::string& name, std::string help, std::string path) {
    const auto parse = [&load, name, path = std::move(path)](const std::string&) {
        load.overrides.push_back({name, path, "true"});
    };
    return {name, "", std::move(help), parse};
}

/// Normalises numbers such as .5 and 007, which are not valid JSON.
std::string number_json(const std::string& value) {
    const std::optional<double> number = parse_number<double>(value);
    return number && std::isfinite(*number) ? number_text(*number) : value;
}

/// Turns "3x2" into "[3, 2]".
std::optional<std::string> pair_json(const std::string& value) {
    for (const std::string_view separator : {"x", "X", "×"}) {
        const size_t offset = value.find(separator);
        if (offset == std::string::npos) continue;
        const auto width = parse_number<int64_t>(value.substr(0, offset));
        const auto height = parse_number<int64_t>(value.substr(offset + separator.size()));
        if (width && height) return fmt::format("[{}, {}]", *width, *height);
    }
    return std::nullopt;
}

std::string size_json(const std::string& value) {
    if (const auto pair = pair_json(value)) return *pair;
    throw_invalid_value("--size", value, "WxH in pixels, such as 1280x720");
}

std::string grid_json(const std::string& value) {
    if (const auto pair = pair_json(value)) return *pair;
    throw_invalid_value("--flipbook", value, "columns by rows, such as 8x8");
}

std::string verbatim_json(const std::string& value) {
    return value;
}

std::string passes_json(const std::string& value) {
    std::vector<std::string> names;
    for (size_t start = 0; start <= value.size();) {
        const size_t end = std::min(value.find(',', start), value.size());
        const auto pass = parse_choice<size_t>("a pass of --passes", value.substr(start, end - start), pass_names);
        names.push_back(in_quotes(pass_names[pass]));
        start = end + 1;
    }
    return fmt::format("[{}]", fmt::join(names, ", "));
}

/// A field option that implies --transparent, since it has no effect without it.
Option transparency_option(LoadOptions& load, const std::string& field, std::string value_name, std::string help) {
    Option option =
        field_option(load, "--" + field, std::move(value_name), std::move(help), "output." + field, verbatim_json);
    option.parse = [&load, name = option.name, parse = option.parse](const std::string& value) {
        load.overrides.push_back({name, "output.transparent", "true"});
        parse(value);
    };
    return option;
}

}  // namespace

void throw_invalid_value(std::string_view option, std::string_view value, std::string_view expected) {
    throw InputError(fmt::format("{} is {}; it must be {}", option, in_quotes(value), expected));
}

double parse_in_range(std::string_view option, std::string_view text, double min, double max) {
    const std::optional<double> number = parse_number<double>(text);
    if (number && *number >= min && *number <= max) return *number;
    throw_invalid_value(option, text, fmt::format("a number from {} to {}", min, max));
}

FrameSelection parse_frames(std::string_view text) {
    const size_t colon = text.find(':');
    const auto first = parse_number<int32_t>(text.substr(0, colon));
    const auto last = colon == std::string_view::npos ? first : parse_number<int32_t>(text.substr(colon + 1));
    if (!first || !last || *first < 0 || *last < *first) {
        throw_invalid_value("--frames", text, "a frame such as 30, or a rising range such as 0:59, counted from 0");
    }
    return {*first, colon == std::string_view::npos ? std::nullopt : last};
}

std::filesystem::path parse_folder(std::string_view option, const std::string& text) {
    if (text.empty()) throw_invalid_value(option, text, "a folder's name");
    return text;
}

Option quiet_option() {
    return {"-q,--quiet", "", "Print errors only.", [](const std::string&) { console().is_quiet = true; }};
}

Option progress_option() {
    static constexpr std::array<std::string_view, 2> formats{"text", "json"};
    return {
        "--progress", "text|json", "json prints progress and messages as one JSON object a line, for other programs.",
        [](const std::string& value) { console().is_json = parse_choice<size_t>("--progress", value, formats) == 1; }};
}

bool asks_for_json_progress(std::span<const std::string> args) {
    for (size_t index = 0; index < args.size() && args[index] != "--"; ++index) {
        const bool has_next = index + 1 < args.size();
        const std::string option =
            args[index] == "--progress" && has_next ? "--progress=" + args[index + 1] : args[index];
        if (lower_case(option) == "--progress=json") return true;
    }
    return false;
}

Options concat_options(std::initializer_list<Options> groups) {
    Options all;
    for (const Options& group : groups) all.insert(all.end(), group.begin(), group.end());
    return all;
}

Options simulation_options(LoadOptions& load) {
    const auto set = [&load](const std::string& value) { load.overrides.push_back(Override::from_assignment(value)); };
    return {
        {"--set", "PATH=JSON", "Override any field of the scene. May be repeated.", set, Occurrence::zero_or_more},
        {"--with", "NAME=JSON", "Give one of the scene's `parameters`. May be repeated.",
         [&load](const std::string& value) { load.overrides.push_back(Override::from_parameter(value)); },
         Occurrence::zero_or_more},
        field_option(load, "--seed", "N", "The random seed: another variation of the same scene.", "seed", number_json),
        field_option(load, "--detail", "X", "Multiply the particle count: 0.1 for a draft, 10 for a final.",
                     "output.detail", number_json),
        field_flag(load, "--loop", "Make the clip repeat without a seam.", "output.loop")};
}

Options timing_options(LoadOptions& load) {
    return {field_option(load, "--fps", "R", "Frames per second: 25, 29.97 or 30000/1001.", "output.fps", number_json),
            field_option(load, "--duration", "S", "The clip's length in seconds.", "duration", number_json),
            field_option(load, "--start-number", "N",
                         "Added to the numbers in a sequence's file names. --frames still counts from 0.",
                         "output.start_number", number_json)};
}

Options clip_options(LoadOptions& load) {
    return concat_options(
        {{field_option(load, "--size", "WxH", "The frame's size in pixels.", "output.size", size_json)},
         timing_options(load)});
}

Options output_options(LoadOptions& load) {
    return {
        field_flag(load, "--transparent", "No background, sky or ground; alpha in the output.", "output.transparent"),
        transparency_option(
            load, "alpha", "KIND",
            "straight to blend in linear light (the default), straight-srgb for a browser, or premultiplied. "
            "Implies --transparent."),
        transparency_option(
            load, "solids", "HOW",
            "Colliders and props: drawn (the default), hidden, holdout, which is transparent and hides what is "
            "behind it, or catcher, a holdout that keeps the effect's shadow and firelight. Implies --transparent."),
        transparency_option(
            load, "ground", "HOW",
            "The ground and the snow cover: hidden (the default), holdout, catcher or drawn. Implies --transparent."),
        field_option(
            load, "--flipbook", "CxR",
            "Write a sprite sheet of C by R frames over the duration, and a JSON file beside it. --size is one cell.",
            "output.flipbook", grid_json),
        field_option(load, "--passes", "LIST",
                     "More layers in EXR frames: any of depth,motion,emission,smoke,shadow,light,heat,matte. Or extra "
                     "sheets of a flipbook: any of emission,depth,motion,six-way.",
                     "output.passes", passes_json),
        field_option(load, "--quality", "Q", "Quality of MP4, WebM, MOV and WebP, from 0 to 100. By default 80.",
                     "output.quality", number_json),
        field_option(load, "--codec", "NAME", "Video codec of an MP4: h264 (the default), hevc or av1.", "output.codec",
                     verbatim_json),
        field_option(load, "--bits", "8|16", "Bits per channel of a PNG or an MKV. By default 8.", "output.bits",
                     number_json),
        field_flag(load, "--repeat", "Make a GIF, APNG or WebP replay, even without --loop.", "output.repeat")};
}

Option splatter_option(RasterizerKind& rasterizer) {
    return {"--splatter", "auto|gl|gl33|cpu",
            "The back end that draws. auto picks cpu where OpenGL is software. gl uses compute shaders if the driver "
            "has them, and gl33 never does.",
            [&rasterizer](const std::string& value) {
                rasterizer = parse_choice<RasterizerKind>("--splatter", value, rasterizer_names);
            }};
}

Option JobArguments::scene_argument() {
    return {"SCENE", "SCENE", "A scene file, or the name of a bundled scene.",
            [this](const std::string& value) { scene = value; }, Occurrence::required};
}

Options JobArguments::run_options(JobOptions& job) {
    const auto parse_threads = [this](const std::string& value) {
        threads = parse_number<int>(value).value_or(0);
        if (threads < 1 || threads > max_threads) {
            throw_invalid_value("--threads", value, fmt::format("a whole number from 1 to {}", max_threads));
        }
    };
    const auto parse_stats = [&job](const std::string& value) {
        if (value.empty()) throw_invalid_value("--stats", value, "a file's name");
        job.stats = value;
    };
    return {{"--threads", "N",
             "The number of worker threads, for software OpenGL too: at most one per core, and by default all that the "
             "CPU quota allows.",
             parse_threads},
            quiet_option(),
            progress_option(),
            {"--stats", "FILE", "Write counts, timings and the state hash as JSON.", parse_stats}};
}

Scene load_job_scene(JobOptions& job, const std::string& scene, const LoadOptions& load) {
    LoadedScene loaded = load_and_analyze(find_scene(scene), load);
    for (const std::string& warning : loaded.warnings) print_warning(warning);
    job.inputs.insert(job.inputs.end(), loaded.files.begin(), loaded.files.end());
    job.asset_sources = std::move(loaded.asset_sources);
    return std::move(loaded.scene);
}

}  // namespace plume::cli
