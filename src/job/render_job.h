#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "job/job_options.h"
#include "render/renderer.h"

namespace plume {

struct Scene;

/// `--frames N` or `--frames A:B`.
struct FrameChoice {
    int64_t first = 0;
    std::optional<int64_t> last;  ///< Included. Empty for a lone N.
};

struct RenderJob : JobOptions {
    std::vector<std::string> outputs;   ///< At least one, as given to `-o`.
    std::optional<FrameChoice> frames;  ///< Empty means all, or the middle one for a still.
    Splatter splatter = Splatter::automatic;
};

/// Checks the outputs and the frames against the scene, then draws and writes them, with progress on stderr.
/// Throws InputError, MachineError or Interrupted (job/interrupt.h).
void run(const RenderJob& job, const Scene& scene);

}  // namespace plume
