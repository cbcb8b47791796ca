#pragma once

#include "splat/light/dynamic_lighting.h"
#include "splat/mesh/mesh_particles.h"
#include "splat/view_constants.h"

namespace plume {

/// What the world's image depends on, besides the scene and the snow.
struct WorldFrame {
    const DynamicLighting& lighting;  ///< With the view.
    const ViewConstants& constants;   ///< For the shutter.
    double time;

    std::span<const MeshInstance> meshes;
};

/// The camera, and the time for the props, at one end of a motion.
struct MotionEnd {
    View view;
    double time;
};

/// Which of the `SolidLayers` are wanted besides the depths.
struct SolidQuery {
    bool needs_gbuffer = false;
    std::optional<MotionEnd> next_frame;
};

}  // namespace plume
