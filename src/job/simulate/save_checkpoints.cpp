#include "job/simulate/save_checkpoints.h"

#include <set>

#include "core/errors.h"
#include "core/memory.h"
#include "core/strings.h"
#include "job/analysis/resource_estimate.h"
#include "job/output_paths.h"
#include "job/simulation_driver.h"
#include "job/stats.h"
#include "scene/scene.h"

namespace plume {

void save_checkpoints(const SimulateJob& job, const Scene& scene, FrameRange frames, const JobContext& context) {
    const Stopwatch stopwatch;
    if (job.has_output()) throw InputError("--checkpoints and -o are separate runs; keep one");
    if (std::error_code error;
        std::filesystem::exists(job.checkpoints, error) && !std::filesystem::is_directory(job.checkpoints, error))
        throw InputError(fmt::format("--checkpoints {}: is a file; name a folder", job.checkpoints.string()));
    check_output_paths({}, job);
    require_enough_memory(scene, job.time.value_or(scene.latest_time_by(frames.last)), Workload::simulate,
                          available_memory());

    const SimulationSetup setup = to_simulation_setup(scene);
    const Clock clock = setup.clock();
    const int64_t frames_apart = job.every.value_or(std::max<int64_t>(scene.output.fps.frames_in(1), 1));
    std::set<int64_t> steps;  // a retimed clip may visit them in any order
    for (int64_t frame = frames.first; frame <= frames.last; frame += frames_apart)
        steps.insert(static_cast<int64_t>(clock.tick_of(job.time_of(frame, scene))));

    const CheckpointFolder folder(job.checkpoints, scene, job);
    StatsFile stats_file(job.stats, context.cancel);
    SimulationDriver driver(setup, context.cancel);
    double bytes = 0;
    {
        Progress progress(context.sink, "saving", std::ssize(steps), "checkpoints");
        for (int64_t done = 0; const int64_t step : steps) {
            driver.advance_to(clock.time_of(static_cast<double>(step)));
            if (context.cancel.is_cancelled()) throw cancelled_after(done, std::ssize(steps), "checkpoint");
            bytes += static_cast<double>(folder.save(driver.simulation().checkpoint()));
            progress.set_done(++done);
        }
    }
    stats_file.write(driver, stopwatch.seconds());
    context.report(MessageKind::summary, fmt::format("Wrote {}: {}, {} in all, in {}", job.checkpoints.string(),
                                                     counted(std::ssize(steps), "checkpoint"), format_bytes(bytes),
                                                     duration_text(stopwatch.seconds())));
}

}  // namespace plume
