#include "job/simulate_job.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/errors.h"
#include "core/memory.h"
#include "job/claims.h"
#include "job/interrupt.h"
#include "job/playhead.h"
#include "job/progress.h"
#include "job/stats.h"
#include "job/watchdog.h"
#include "media/point_cache.h"
#include "scene/forecast.h"
#include "scene/scene.h"
#include "splat/appearance.h"

namespace plume {
namespace {

void check_time(double time, const Setup& setup) {
    const double earliest = 0 - setup.warmup;
    const double latest = std::min(longest_run, earliest + most_steps / setup.steps_per_second);
    if (!(time >= earliest && time <= latest)) {
        throw InputError(
            fmt::format("--time is {}; for this scene it must be from {} to {} seconds", time, earliest, latest));
    }
}

/// The times at which point caches are written, and where.
struct CachePlan {
    std::optional<FramePattern> pattern;
    FrameRange frames;           ///< A single frame if there is no pattern.
    std::optional<double> time;  ///< Overrides that frame's time.
};

CachePlan plan_caches(const SimulateJob& job, const Scene& scene, const Setup& setup) {
    const FrameRate fps = scene.output.fps;
    CachePlan plan{FramePattern::parse(job.output)};
    if (job.time && job.frames) throw InputError("--time and --frames both say when; keep one");
    if (!job.time) {
        plan.frames = chosen_frames(job.frames, scene.frame_count(), fps);
        if (plan.pattern || (job.frames && plan.frames.count() == 1)) return plan;
        throw InputError("--time is required, unless -o has a place for each frame's number, as in cache/%04d.ply");
    }
    check_time(*job.time, setup);
    if (!plan.pattern) return {.time = job.time};
    if (*job.time < 0) throw InputError(fmt::format("--time is {}, and a sequence starts at 0", *job.time));
    const int64_t nearest = fps.frames_in(*job.time);
    plan.frames = {0, fps.time_of(nearest) > *job.time ? nearest - 1 : nearest};
    return plan;
}

/// Exposes a batch as dense arrays, expanding each uniform column to one value per particle.
class PointsView {
public:
    Points of(const Batch& batch, const Appearance& appearance, std::string_view emitter) {
        appearance.evaluate(batch, traits_);
        copies_used_ = 0;
        return {.emitter = emitter,
                .ids = {batch.block.ids.data(), batch.count()},
                .position = plain(batch.block.position),
                .velocity = plain(batch.block.velocity),
                .age = plain(batch.age),
                .life = plain(batch.block.life),
                .size = plain(traits_.size),
                .color = plain(traits_.color),
                .alpha = plain(traits_.alpha)};
    }

private:
    Points::Column plain(const Column& column) {
        if (!column.uniform()) return column.rows.data();
        auto& copy = copies_.at(copies_used_++);
        copy.fill(column[0]);
        return copy.data();
    }
    std::array<Points::Column, 3> plain(const Columns& columns) {
        return {plain(columns[0]), plain(columns[1]), plain(columns[2])};
    }

    Appearance::Traits traits_;
    std::array<std::array<float, block_capacity>, 13> copies_{};
    size_t copies_used_ = 0;
};

/// Returns false if cancelled, which leaves the cache unfinished.
bool write_particles(const Simulation& simulation, const Scene& scene, PointCache& cache, bool quiet) {
    std::vector<Appearance> appearances;
    appearances.reserve(scene.emitters.size());
    for (const auto& [emitter, look] : scene.emitters)
        appearances.emplace_back(look, emitter.detail_of(scene.output.detail));

    const size_t count = simulation.census().particles;
    Progress progress("Writing", static_cast<int64_t>(count), "particles", quiet);
    size_t written = 0;
    PointsView view;
    cache.begin(count);
    simulation.visit_in_order([&](const Simulation::Part& part) {
        if (InterruptWatch::signal() != 0) return;
        Points points = view.of(part.batch, appearances[part.emitter], scene.emitters[part.emitter].emitter.name);
        points.emitter_index = static_cast<uint32_t>(part.emitter);
        cache.write(points);
        written += part.batch.count();
        progress.show(static_cast<int64_t>(written));
    });
    if (written == count) cache.finish();
    return written == count;
}

}  // namespace

void run(const SimulateJob& job, const Scene& scene) {
    const Stopwatch clock;
    const Setup setup = setup_of(scene);
    const auto [pattern, frames, only_time] = plan_caches(job, scene, setup);
    const bool writes = !job.output.empty() && job.output != "null";
    std::vector<Claim> claims;
    if (writes) claims.push_back(pattern ? Claim::frames_of(*pattern, frames) : Claim::single_file(job.output));
    check_claims(std::move(claims), job);
    refuse_if_too_large(scene, only_time.value_or(scene.output.fps.time_of(frames.last)), Work::simulate,
                        spare_memory());

    const InterruptWatch watch;
    const Watchdog watchdog;
    StatsFile stats_file(job.stats);
    Playhead playhead(setup);
    std::optional<Progress> progress;
    double time = 0;
    for (int64_t frame = frames.first; frame <= frames.last; ++frame) {
        std::optional<PointCache> cache;
        if (writes) cache.emplace(pattern ? pattern->path_of(frame) : job.output);
        time = only_time.value_or(scene.output.fps.time_of(frame));
        playhead.seek(time, job.quiet || progress);
        if (InterruptWatch::signal() != 0 ||
            (cache && !write_particles(playhead.simulation(), scene, *cache, job.quiet || pattern))) {
            throw pattern ? interruption(frame - frames.first, frames.count(), "frame")
                          : Interrupted(InterruptWatch::signal(), "interrupted; nothing was written");
        }
        if (!progress) progress.emplace("Writing", frames.count(), "frames", job.quiet || !pattern);
        progress->show(frame - frames.first + 1);
    }
    progress.reset();

    stats_file.write(playhead, clock.seconds());
    if (job.quiet) return;
    const Simulation::Census census = playhead.simulation().census();
    tell(fmt::format("Wrote {}: {}{} at {} s, state hash {:016x}, in {}", writes ? job.output.string() : "nothing",
                     pattern ? counted(frames.count(), "frame") + ", the last with " : "",
                     counted(static_cast<int64_t>(census.particles), "particle"), time, census.state_hash,
                     duration_text(clock.seconds())));
}

}  // namespace plume
