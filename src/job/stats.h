#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "media/output/atomic_file.h"
#include "render/renderer.h"

namespace plume {

class Simulation;
class SimulationDriver;

/// In all the bricks of gas that are in memory now.
int64_t stored_voxels(const Simulation& simulation);

/// The statistics that only a render has.
struct RenderStats {
    int64_t frames = 0;
    std::string renderer;
    RasterizerKind rasterizer = RasterizerKind::automatic;
    RenderTimings seconds;
    double encode_seconds = 0;
};

/// The file that `--stats` names. It is opened before the work, so that a bad path fails at once.
class StatsFile {
public:
    /// An empty path makes `write` do nothing.
    explicit StatsFile(const std::filesystem::path& path, CancelToken cancel);

    void write(const SimulationDriver& driver, double total_seconds, const std::optional<RenderStats>& render = {});

private:
    std::optional<AtomicFile> file_;
};

}  // namespace plume
