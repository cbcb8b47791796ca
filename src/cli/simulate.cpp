#include <fmt/core.h>

#include <cmath>

#include "cli/options.h"
#include "core/parallel.h"
#include "job/simulate_job.h"
#include "scene/text.h"

namespace plume::cli {
namespace {

double parse_time(std::string_view text) {
    const double time = parse_number<double>(text).value_or(infinity);
    if (std::abs(time) <= longest_run) return time;
    refuse_value("--time", text, fmt::format("a number of seconds, up to {}", number_text(longest_run)));
}

struct Simulate {
    JobRequest request;
    SimulateJob job;

    Options options() {
        const auto take_output = [this](const std::string& value) {
            if (value.empty()) refuse_value("-o", value, "a file's name");
            job.output = value;
        };
        const Options own{
            request.scene_operand(),
            {"--time", "T", "The time in seconds, which may exceed the duration. Required, except for a sequence, which ends there.",
             [this](const std::string& value) { job.time = parse_time(value); }},
            {"-o,--output", "FILE",
             "Write the live particles as .csv or .ply; for each frame if it is a sequence, such as cache/%04d.ply.",
             take_output},
            {"--frames", "N|A:B", "Instead of --time: one frame, or A to B inclusive for a sequence.",
             [this](const std::string& value) { job.frames = parse_frames(value); }}};
        return join({own, particle_options(request.load), timing_options(request.load), request.run_options(job)});
    }

    ExitStatus run() {
        const ThreadLimit limit(request.threads);
        if (job.time) request.load.end_time = std::max(*job.time, 0.0);
        const Scene scene = load_for(job, request.scene, request.load);
        plume::run(job, scene);
        return success;
    }
};

}  // namespace

Command simulate_command() {
    return make_command<Simulate>("simulate", "Write a scene's particles at a time, or at each frame. Needs no OpenGL.",
                                  {"plume simulate campfire --time 2.5 -o particles.csv",
                                   "plume simulate fountain --frames 0:59 -o cache/%04d.ply"});
}

}  // namespace plume::cli
