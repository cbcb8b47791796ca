#include "job/stats.h"

#include <fmt/format.h>

#include <cmath>

#include "core/parallel.h"
#include "core/simd/instruction_set.h"
#include "geometry/volume/volume.h"
#include "job/json_text.h"
#include "job/simulation_driver.h"

namespace plume {

int64_t stored_voxels(const Simulation& simulation) {
    size_t bricks = 0;
    for (const Volume& volume : simulation.volumes()) bricks += volume.voxels->brick_count();
    return static_cast<int64_t>(bricks) * brick_voxels;
}

StatsFile::StatsFile(const std::filesystem::path& path, CancelToken cancel) {
    if (!path.empty()) file_.emplace(path, cancel);
}

void StatsFile::write(const SimulationDriver& driver, double total_seconds, const std::optional<RenderStats>& render) {
    if (!file_) return;
    const Simulation::Summary summary = driver.simulation().summary();
    nlohmann::ordered_json stats{{"particles", summary.particles},
                                 {"particle_steps", driver.simulation().particle_steps()},
                                 {"state_hash", fmt::format("{:016x}", summary.state_hash)},
                                 {"crushed", driver.simulation().crushed()},
                                 {"voxels", stored_voxels(driver.simulation())},
                                 {"simd", instruction_set()},
                                 {"threads", thread_count()}};

    nlohmann::ordered_json stages;
    const auto add_stage = [&](const char* name, double seconds) { stages[name] = std::round(seconds * 1e6) / 1e6; };
    add_stage("simulate", driver.seconds());
    if (render) {
        stats["frames"] = render->frames;
        stats["renderer"] = render->renderer;
        stats["splatter"] = rasterizer_names[static_cast<size_t>(render->rasterizer)];
        add_stage("world", render->seconds.world);
        add_stage("splats", render->seconds.splats);
        add_stage("splatter", render->seconds.rasterizer);
        add_stage("passes", render->seconds.post);
        add_stage("encode", render->encode_seconds);
    }
    add_stage("total", total_seconds);
    stats["seconds"] = stages;

    file_->write(json_file_text(stats));
    file_->commit();
}

}  // namespace plume
