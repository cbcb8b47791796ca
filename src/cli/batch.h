#pragma once

#include "cli/options.h"
#include "job/render/render_job.h"

namespace plume::cli {

/// What {name} stands for.
std::string scene_name(const std::string& scene);

/// Renders one scene, substituting its name for {name} in the job's outputs.
void render_scene(const std::string& scene, LoadOptions load, RenderJob job);

/// Renders the scenes in turn, continues past failures, and prints a summary. Throws only on an interrupt, or if the
/// scenes' outputs would collide.
ExitStatus render_batch(const std::vector<std::string>& scenes, const LoadOptions& load, RenderJob job);

}  // namespace plume::cli
