#pragma once

#include "job/job_options.h"
#include "media/output/clip_info.h"

namespace plume {

struct Scene;

/// Describes the scene's whole clip, all but the renderer. The digests cover the parsed scene, so a comment, a moved
/// folder or another video quality leaves them unchanged; a changed asset does not.
ClipInfo clip_of(const Scene& scene, const JobOptions& options);

}  // namespace plume
