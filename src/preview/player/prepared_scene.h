#pragma once

#include "sim/simulation_setup.h"
#include "stage/render_scene.h"

namespace plume {
struct Scene;
}

namespace plume::preview {

/// A scene converted to simulation and render settings, with cache keys so that an edit rebuilds only what it affects.
///
/// A key is the scene's text without the fields known not to matter, so a new field is in every key by default.
struct PreparedScene {
    PreparedScene(const Scene& scene, int assets_version);

    SimulationSetup setup;
    RenderScene render_scene;
    int64_t frame_count;
    std::vector<double> peak_counts;  ///< Each emitter's peak particle count, or 0 if it ignores the detail.

    std::string simulation_key;  ///< Covers all that affects the particles' state.
    std::string world_key;       ///< Covers all that needs a new `Renderer` when it changes.
    std::string positions_key;   ///< Covers the emitters' and volumes' positions, to which shadow maps are fitted.
    std::string looks_key;       ///< Covers the rest of the `RenderScene`, except the camera.
};

/// Widens the cells of each large volume, so that it simulates quickly enough to be edited. Returns the greatest
/// factor, which is 1 if nothing changed.
double coarsen_volumes(Scene& scene);

std::string camera_key_of(Camera camera);

}  // namespace plume::preview
