#pragma once

#include <string>
#include <vector>

#include "gl/device_choice.h"
#include "job/frame_selection.h"
#include "job/job_context.h"
#include "job/job_options.h"
#include "render/renderer.h"

namespace plume {

struct Scene;

struct RenderJob : JobOptions {
    std::vector<std::string> outputs;      ///< At least one, as given to `-o`.
    std::optional<FrameSelection> frames;  ///< Empty means all, or the middle one for a still.
    RasterizerKind rasterizer = RasterizerKind::automatic;
    gl::DeviceChoice device;
    std::filesystem::path checkpoints;  ///< A folder to start the simulation from, or empty.
    std::optional<Shard> shard;
    bool resume = false;
    std::optional<std::string> name;  ///< What {name} in an output stands for.
    bool is_dry_run = false;          ///< Only checks the request.
};

/// Checks the outputs and the frames against the scene, then draws and writes them.
/// Throws InputError, MachineError or Cancelled.
void run(const RenderJob& job, const Scene& scene, const JobContext& context = {});

}  // namespace plume
