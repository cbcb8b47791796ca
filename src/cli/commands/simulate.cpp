#include <fmt/core.h>

#include <cmath>

#include "cli/batch.h"
#include "cli/options.h"
#include "cli/signals.h"
#include "cli/threads.h"
#include "job/simulate/simulate_job.h"
#include "media/output/frame_pattern.h"
#include "scene/text.h"

namespace plume::cli {
namespace {

double parse_time(std::string_view text) {
    const double time = parse_number<double>(text).value_or(infinity);
    if (std::abs(time) <= max_duration) return time;
    throw_invalid_value("--time", text, fmt::format("a number of seconds, up to {}", number_text(max_duration)));
}

struct SimulateCommand {
    JobArguments arguments;
    SimulateJob job;

    Options options() {
        const auto parse_output = [this](const std::string& value) {
            if (value.empty()) throw_invalid_value("-o", value, "a file's name");
            job.output = value;
        };
        const Options own_options{
            arguments.scene_argument(),
            {"--time", "T",
             "The time in seconds, which may exceed the duration. Required, except for a sequence or checkpoints, "
             "which end there.",
             [this](const std::string& value) { job.time = parse_time(value); }},
            {"-o,--output", "FILE",
             "Write the live particles as .csv or .ply, or smoke and fire as .vdb; for each frame if it is a sequence, "
             "such as cache/%04d.ply.",
             parse_output},
            {"--frames", "N|A:B", "Instead of --time: one frame, or A to B inclusive for a sequence.",
             [this](const std::string& value) { job.frames = parse_frames(value); }},
            {"--checkpoints", "DIR",
             "Instead of -o: save the whole simulation there as it goes, for `render --checkpoints`.",
             [this](const std::string& value) { job.checkpoints = parse_folder("--checkpoints", value); }},
            {"--every", "N", "The frames between checkpoints. By default those of one second.",
             [this](const std::string& value) {
                 job.every = parse_number<int32_t>(value);
                 if (!(job.every >= 1)) throw_invalid_value("--every", value, "a whole number of frames, from 1");
             }}};
        return concat_options({own_options, simulation_options(arguments.load), timing_options(arguments.load),
                               arguments.run_options(job)});
    }

    ExitStatus run() {
        limit_threads(arguments.threads);
        if (job.time) arguments.load.end_time = std::max(*job.time, 0.0);
        const Scene scene = load_job_scene(job, arguments.scene, arguments.load);
        job.checkpoints = substitute_name(job.checkpoints, scene_name(arguments.scene));
        SignalScope signals;
        plume::run(job, scene, signals.job_context());
        return success;
    }
};

}  // namespace

Command simulate_command() {
    return make_command<SimulateCommand>(
        "simulate", "Write a scene's particles or volumes at a time, or at each frame. Needs no OpenGL.",
        {"plume simulate campfire --time 2.5 -o particles.csv",
         "plume simulate fountain --frames 0:59 -o cache/%04d.ply", "plume simulate explosion -o smoke/%04d.vdb",
         "plume simulate fireball --checkpoints saved --every 15"});
}

}  // namespace plume::cli
