#include "job/simulate_job.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/errors.h"
#include "job/claims.h"
#include "job/interrupt.h"
#include "job/playhead.h"
#include "job/progress.h"
#include "job/stats.h"
#include "media/point_cache.h"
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

void stop_if_interrupted() {
    if (const int signal = InterruptWatch::signal()) throw Interrupted(signal, "interrupted; nothing was written");
}

/// Shows a batch as plain columns, which have a row for each particle even where all are equal.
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

void write_particles(const Simulation& simulation, size_t count, const Scene& scene, PointCache& cache, bool quiet) {
    std::vector<Appearance> appearances;
    appearances.reserve(scene.emitters.size());
    for (const auto& [emitter, look] : scene.emitters)
        appearances.emplace_back(look, emitter.detail_of(scene.output.detail));

    Progress progress("Writing", static_cast<int64_t>(count), "particles", quiet);
    int64_t written = 0;
    PointsView view;
    cache.begin(count);
    simulation.visit_in_order([&](const Simulation::Part& part) {
        stop_if_interrupted();
        cache.write(view.of(part.batch, appearances[part.emitter], scene.emitters[part.emitter].emitter.name));
        written += static_cast<int64_t>(part.batch.count());
        progress.show(written);
    });
    cache.finish();
}

}  // namespace

void run(const SimulateJob& job, const Scene& scene) {
    const Stopwatch clock;
    const Setup setup = setup_of(scene);
    check_time(job.time, setup);
    const bool writes = !job.output.empty() && job.output != "null";
    check_claims(writes ? std::vector{Claim::single_file(job.output)} : std::vector<Claim>{}, job);

    const InterruptWatch watch;
    std::optional<PointCache> cache;
    if (writes) cache.emplace(job.output);
    StatsFile stats_file(job.stats);

    Playhead playhead(setup);
    playhead.seek(job.time, job.quiet);
    stop_if_interrupted();
    const Simulation::Census census = playhead.simulation().census();
    if (cache) write_particles(playhead.simulation(), census.particles, scene, *cache, job.quiet);

    stats_file.write(playhead, clock.seconds());
    if (job.quiet) return;
    tell(fmt::format("Wrote {}: {} at {} s, state hash {:016x}, in {}", writes ? job.output.string() : "nothing",
                     counted(static_cast<int64_t>(census.particles), "particle"), job.time, census.state_hash,
                     duration_text(clock.seconds())));
}

}  // namespace plume
