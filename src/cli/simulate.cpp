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
        const Options own{request.scene_operand(),
                          {"--time", "T", "In seconds. May exceed the duration. Required.",
                           [this](const std::string& value) { job.time = parse_time(value); }, Count::required},
                          {"-o,--output", "FILE", "Write the live particles as .csv or .ply.", take_output}};
        return join({own, particle_options(request.load), request.run_options(job)});
    }

    ExitStatus run() {
        const ThreadLimit limit(request.threads);
        request.load.end_time = std::max(job.time, 0.0);
        const Scene scene = request.load_for(job);
        plume::run(job, scene);
        return success;
    }
};

}  // namespace

Command simulate_command() {
    return make_command<Simulate>("simulate", "Step a scene to a time and write its particles. Needs no OpenGL.",
                                  {"plume simulate campfire --time 2.5 -o particles.csv"});
}

}  // namespace plume::cli
