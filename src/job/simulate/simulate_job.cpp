#include "job/simulate/simulate_job.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/errors.h"
#include "core/memory.h"
#include "core/strings.h"
#include "job/analysis/resource_estimate.h"
#include "job/appearances.h"
#include "job/output_paths.h"
#include "job/simulate/particle_volume.h"
#include "job/simulate/save_checkpoints.h"
#include "job/simulation_driver.h"
#include "job/stats.h"
#include "media/points/point_cache_writer.h"
#include "media/vdb/vdb_writer.h"
#include "scene/check/volumes.h"
#include "scene/scene.h"

namespace plume {
namespace {

void check_time(double time, const SimulationSetup& setup) {
    const double earliest = 0 - setup.warmup;
    const double latest = std::min(max_duration, earliest + max_steps / setup.steps_per_second);
    if (!(time >= earliest && time <= latest)) {
        throw InputError(
            fmt::format("--time is {}; for this scene it must be from {} to {} seconds", time, earliest, latest));
    }
}

/// The times at which caches are written, and where.
struct CachePlan {
    std::optional<FramePattern> pattern;
    FrameRange frames;           ///< A single frame if there is no pattern.
    std::optional<double> time;  ///< Overrides that frame's time.
};

CachePlan plan_caches(const SimulateJob& job, const Scene& scene, const SimulationSetup& setup) {
    const FrameRate fps = scene.output.fps;
    CachePlan plan{FramePattern::parse(job.output)};
    if (plan.pattern) plan.pattern->start_at(scene.output.start_number);
    const bool is_sequence = plan.pattern || !job.checkpoints.empty();
    if (job.time && job.frames) throw InputError("--time and --frames both say when; keep one");
    if (!job.time) {
        plan.frames = selected_frames(job.frames, scene.frame_count(), fps);
        if (is_sequence || (job.frames && plan.frames.count() == 1)) return plan;
        throw InputError("--time is required, unless -o has a place for each frame's number, as in cache/%04d.ply");
    }
    check_time(*job.time, setup);
    if (!is_sequence) return {.time = job.time};
    if (*job.time < 0) throw InputError(fmt::format("--time is {}, and a sequence starts at 0", *job.time));
    const int64_t nearest = fps.frames_in(*job.time);
    plan.frames = {0, fps.time_of(nearest) > *job.time ? nearest - 1 : nearest};
    return plan;
}

/// Exposes a batch as dense arrays, expanding each uniform column to one value per particle.
class PointsView {
public:
    PointBatch of(const ParticleBatch& batch, const Appearance& appearance, std::string_view emitter) {
        appearance.evaluate(batch, attributes_);
        appearance.evaluate_temperature(batch, temperature_);
        copies_used_ = 0;
        return {.emitter = emitter,
                .ids = {batch.block.ids.data(), batch.count()},
                .position = dense(batch.block.position),
                .velocity = dense(batch.block.velocity),
                .age = dense(batch.age),
                .life = dense(batch.block.life),
                .size = dense(attributes_.size),
                .color = dense(attributes_.color),
                .alpha = dense(attributes_.alpha),
                .temperature = dense(temperature_)};
    }

private:
    PointBatch::Column dense(const Column& column) {
        if (!column.is_uniform()) return column.rows.data();
        auto& copy = copies_.at(copies_used_++);
        copy.fill(column[0]);
        return copy.data();
    }
    std::array<PointBatch::Column, 3> dense(const Column3& columns) {
        return {dense(columns[0]), dense(columns[1]), dense(columns[2])};
    }

    Appearance::Attributes attributes_;
    Column temperature_;
    std::array<std::array<float, block_capacity>, 14> copies_{};
    size_t copies_used_ = 0;
};

/// Returns false if cancelled, which leaves the cache unfinished.
bool write_particles(const Simulation& simulation, const Scene& scene, PointCacheWriter& cache,
                     const JobContext& context) {
    const std::vector<Appearance> appearances = appearances_of(scene);

    const size_t count = simulation.summary().particles;
    Progress progress(context.sink, "writing", static_cast<int64_t>(count), "particles");
    size_t written = 0;
    PointsView view;
    cache.begin(count);
    simulation.visit_in_order([&](const Simulation::Chunk& part) {
        if (context.cancel.is_cancelled()) return;
        PointBatch points = view.of(part.batch, appearances[part.emitter], scene.emitters[part.emitter].emitter.name);
        points.emitter_index = static_cast<uint32_t>(part.emitter);
        cache.write(points);
        written += part.batch.count();
        progress.set_done(static_cast<int64_t>(written));
    });
    if (written == count) cache.finish();
    return written == count;
}

/// Writes the gas, or the particles of a scene that has none. Returns false if cancelled.
bool write_grids(const Simulation& simulation, const Scene& scene, VdbWriter& writer, AtomicFile& file,
                 const CancelToken& cancel) {
    std::vector<Volume> volumes = simulation.volumes();
    if (volumes.empty()) volumes.push_back(deposit_particles(simulation, scene));
    writer.write(volumes, file);
    if (cancel.is_cancelled()) return false;
    file.commit();
    return true;
}

/// Steps to each time of the plan, and writes its file if the job has an output. `grid_writer` is null for a point
/// cache. Throws Cancelled.
void write_caches(const SimulateJob& job, const Scene& scene, const CachePlan& plan, SimulationDriver& driver,
                  VdbWriter* grid_writer, const JobContext& context) {
    const auto& [pattern, frames, only_time] = plan;
    std::optional<Progress> progress;  // starts after the first frame, whose warm-up is a stage of its own
    for (int64_t frame = frames.first; frame <= frames.last; ++frame) {
        // Opened first, so that a bad path fails before the simulation runs.
        const std::filesystem::path path = pattern ? pattern->path_for(frame) : job.output;
        std::optional<AtomicFile> grid_file;
        std::optional<PointCacheWriter> cache;
        if (grid_writer != nullptr) {
            grid_file.emplace(path, context.cancel);
        } else if (job.has_output()) {
            cache.emplace(path, context.cancel);
        }
        driver.seek(only_time.value_or(job.time_of(frame, scene)), progress ? nullptr : context.sink);
        if (context.cancel.is_cancelled() ||
            (grid_file && !write_grids(driver.simulation(), scene, *grid_writer, *grid_file, context.cancel)) ||
            (cache &&
             !write_particles(driver.simulation(), scene, *cache, pattern ? context.without_sink() : context))) {
            throw pattern ? cancelled_after(frame - frames.first, frames.count(), "frame")
                          : Cancelled("interrupted; nothing was written");
        }
        if (!progress) progress.emplace(pattern ? context.sink : nullptr, "writing", frames.count(), "frames");
        progress->set_done(frame - frames.first + 1);
    }
}

/// Such as "12 particles and 512 voxels at 2.5 s, state hash 0123456789abcdef".
std::string state_text(const Simulation& simulation, const Scene& scene, double time) {
    const Simulation::Summary summary = simulation.summary();
    std::vector<std::string> contents{counted(static_cast<int64_t>(summary.particles), "particle")};
    if (has_simulated_volume(scene)) {
        if (scene.emitters.empty()) contents.clear();
        contents.push_back(counted(stored_voxels(simulation), "voxel"));
    }
    return fmt::format("{} at {} s, state hash {:016x}", prose_list(contents, "and"), time, summary.state_hash);
}

}  // namespace

double SimulateJob::time_of(int64_t frame, const Scene& scene) const {
    return time ? scene.output.fps.time_of(frame) : scene.time_of(frame);
}

void run(const SimulateJob& job, const Scene& scene, const JobContext& context) {
    const Stopwatch clock;
    const WatchdogScope watchdog(context);
    const SimulationSetup setup = to_simulation_setup(scene);
    if (job.every && job.checkpoints.empty()) throw InputError("--every spaces checkpoints; add --checkpoints DIR");
    const CachePlan plan = plan_caches(job, scene, setup);
    if (!job.checkpoints.empty()) return save_checkpoints(job, scene, plan.frames, context);
    std::vector<OutputPaths> output_paths;
    if (job.has_output()) {
        output_paths.push_back(plan.pattern ? OutputPaths::frames_of(*plan.pattern, plan.frames)
                                            : OutputPaths::single_file(job.output));
    }
    check_output_paths(std::move(output_paths), job);
    require_enough_memory(scene, job.time.value_or(scene.latest_time_by(plan.frames.last)), Workload::simulate,
                          available_memory());

    std::optional<VdbWriter> grid_writer;
    if (job.has_output() && is_vdb_path(job.output)) grid_writer.emplace();
    StatsFile stats_file(job.stats, context.cancel);
    SimulationDriver driver(setup, context.cancel, scene.retime.has_value());
    write_caches(job, scene, plan, driver, grid_writer ? &*grid_writer : nullptr, context);

    stats_file.write(driver, clock.seconds());
    if (context.sink == nullptr) return;  // the hash takes a pass over every particle
    const std::string state =
        state_text(driver.simulation(), scene, plan.time.value_or(job.time_of(plan.frames.last, scene)));
    context.report(MessageKind::summary,
                   fmt::format("Wrote {}: {}{}, in {}", job.has_output() ? job.output.string() : "nothing",
                               plan.pattern ? counted(plan.frames.count(), "frame") + ", the last with " : "", state,
                               duration_text(clock.seconds())));
}

}  // namespace plume
