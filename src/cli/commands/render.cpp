#include "cli/batch.h"
#include "cli/threads.h"

namespace plume::cli {
namespace {

Shard parse_shard(std::string_view text) {
    constexpr int64_t max_shards = 1'000'000;
    const size_t slash = std::min(text.find('/'), text.size());
    const Shard shard{parse_number<int64_t>(text.substr(0, slash)).value_or(0),
                      parse_number<int64_t>(text.substr(std::min(slash + 1, text.size()))).value_or(0)};
    if (shard.number < 1 || shard.number > shard.count || shard.count > max_shards) {
        throw_invalid_value("--shard", text, "I/N with I from 1 to N, such as 2/8, and N up to a million");
    }
    return shard;
}

gl::DeviceChoice parse_device(std::string_view text) {
    constexpr std::array<std::string_view, 3> names{"auto", "software", "gpu"};
    if (const auto number = parse_number<size_t>(text)) return {gl::DeviceChoice::Kind::numbered, *number};
    const auto* const found = std::ranges::find(names, lower_case(text));
    if (found == names.end())
        throw_invalid_value("--device", text, "auto, software, gpu, or a device's number from `plume doctor`");
    return {static_cast<gl::DeviceChoice::Kind>(found - names.begin())};
}

struct RenderCommand {
    std::vector<std::string> scenes;
    JobArguments arguments;
    RenderJob job;

    Options options() {
        const Options own_options{
            {"SCENE", "SCENE", "Scene files, or the names of bundled scenes. One that fails does not stop the others.",
             [this](const std::string& value) { scenes.push_back(value); }, Occurrence::one_or_more},
            {"-o,--output", "OUT",
             "A video (.mp4 .webm .mov .mkv .y4m .gif .apng .webp), a still or a sequence (.png .exr, as in "
             "f/%04d.png), - for Y4M on standard output, or null. {name} is the scene's name. May be repeated. By "
             "default {name}.mp4.",
             [this](const std::string& value) { job.outputs.push_back(value); }, Occurrence::zero_or_more},
            {"--frames", "N|A:B", "One frame, or A to B inclusive. Frames count from 0.",
             [this](const std::string& value) { job.frames = parse_frames(value); }},
            {"--shard", "I/N", "Render only the Ith of N equal ranges of the frames. I counts from 1.",
             [this](const std::string& value) { job.shard = parse_shard(value); }},
            {"--resume", "", "Skip images that are already written. Refuses those of another scene.",
             [this](const std::string&) { job.resume = true; }},
            {"--dry-run", "",
             "Check the scene, the options and the outputs' formats, and write nothing. Needs no OpenGL.",
             [this](const std::string&) { job.is_dry_run = true; }},
            {"--checkpoints", "DIR",
             "Start the simulation from the latest checkpoint that `simulate` saved there before the first frame.",
             [this](const std::string& value) { job.checkpoints = parse_folder("--checkpoints", value); }},
            {"--device", "auto|software|gpu|N",
             "What OpenGL runs on. N is a device that `plume doctor` lists. With auto or gpu, shards take the GPUs in "
             "turn.",
             [this](const std::string& value) { job.device = parse_device(value); }},
            splatter_option(job.rasterizer)};
        return concat_options({own_options, simulation_options(arguments.load), clip_options(arguments.load),
                               output_options(arguments.load), arguments.run_options(job)});
    }

    ExitStatus run() const {
        limit_threads(arguments.threads);
        if (scenes.size() > 1) return render_batch(scenes, arguments.load, job);
        render_scene(scenes.front(), arguments.load, job);
        return success;
    }
};

}  // namespace

Command render_command() {
    return make_command<RenderCommand>(
        "render", "Render scenes to videos, images or flipbooks. Needs no display.",
        {"plume render campfire -o fire.mp4",
         "plume render scene.json --size 1920x1080 --frames 0:59 -o frames/%04d.png",
         "plume render campfire --detail 0.1 --set emitters.smoke.rate=900 -o draft.png",
         "plume render explosion --transparent --flipbook 8x8 --size 256x256 -o sheet.png",
         "plume render scenes/*.json -o out/{name}.mp4"});
}

}  // namespace plume::cli
