#include "job/stats.h"

#include <fmt/format.h>

#include "core/parallel.h"
#include "core/simd/instruction_set.h"
#include "job/json_text.h"
#include "job/simulation_driver.h"

namespace plume {

StatsFile::StatsFile(const std::filesystem::path& path) {
    if (!path.empty()) file_.emplace(path);
}

void StatsFile::write(const SimulationDriver& driver, double total_seconds, const std::optional<RenderStats>& render) {
    if (!file_) return;
    const Simulation::Summary summary = driver.simulation().summary();
    JsonObject stats;
    stats.add("particles", std::to_string(summary.particles))
        .add("particle_steps", std::to_string(driver.simulation().particle_steps()))
        .add_text("state_hash", fmt::format("{:016x}", summary.state_hash))
        .add("crushed", std::to_string(driver.simulation().crushed()))
        .add_text("simd", instruction_set())
        .add("threads", std::to_string(thread_count()));

    JsonObject stages;
    const auto add_stage = [&](std::string_view name, double seconds) {
        stages.add(name, fmt::format("{:.6f}", seconds));
    };
    add_stage("simulate", driver.seconds());
    if (render) {
        stats.add("frames", std::to_string(render->frames))
            .add_text("renderer", render->renderer)
            .add_text("splatter", rasterizer_names[static_cast<size_t>(render->rasterizer)]);
        add_stage("world", render->seconds.world);
        add_stage("splats", render->seconds.splats);
        add_stage("splatter", render->seconds.rasterizer);
        add_stage("passes", render->seconds.post);
        add_stage("encode", render->encode_seconds);
    }
    add_stage("total", total_seconds);

    file_->write(stats.add("seconds", stages.on_one_line()).on_lines() + "\n");
    file_->commit();
}

}  // namespace plume
