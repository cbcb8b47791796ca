#pragma once

#include "render/staging.h"
#include "sim/setup.h"

namespace plume {
struct Scene;
}

namespace plume::preview {

/// A scene converted to simulation and render settings, with cache keys so that an edit rebuilds only what it affects.
///
/// A key is the scene's text without the fields known not to matter, so a new field is in every key by default.
struct Take {
    Take(const Scene& scene, int assets_edition);

    Setup setup;
    Staging staging;
    int64_t frame_count;
    std::vector<double> crowds;  ///< Each emitter's peak particle count, or 0 if it ignores the detail.

    std::string setup_key;  ///< Covers all that affects the particles' state.
    std::string world_key;  ///< Covers all that needs a new `Renderer` when it changes.
    std::string places_key;  ///< Covers the emitters' positions, to which shadow maps are fitted.
    std::string looks_key;  ///< Covers the rest of the `RenderScene`, except the camera.
};

std::string key_of(Camera camera);

}  // namespace plume::preview
