#pragma once

#include "job/render/render_job.h"

namespace plume {

/// Renders a flipbook: its sprite sheets, and a JSON sidecar that describes them.
void run_flipbook(const RenderJob& job, const Scene& scene, const JobContext& context);

}  // namespace plume
