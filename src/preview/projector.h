#pragma once

#include "core/stopwatch.h"
#include "preview/governor.h"
#include "preview/take.h"
#include "render/renderer.h"

namespace plume::preview {

/// The frame to draw, and how to view it.
struct Sight {
    int64_t frame;
    double time;  ///< The frame's time, or the simulation's while it is still catching up.
    Camera camera;
    Size size;
    bool shows_snow;
};

/// Draws frames with the `Renderer` that `plume render` uses. It caches one for drafts and one for full-size frames,
/// and rebuilds them only when an edit requires it. Needs a current GL context.
class Projector {
public:
    /// What a frame cost, and how far it was decimated.
    struct Figures {
        Renderer::Seconds seconds;
        uint32_t one_in = 1;  ///< The largest of any emitter.
    };

    /// What the next frame is likely to be.
    enum class Outlook {
        steady,  ///< The same world and camera, so supersampling the world pays off.
        unsure,
        dragged,  ///< A different camera or scene, as during a drag.
    };

    /// Draws exactly the frame that `plume render` draws at that size.
    Figures draw_exact(const Take& take, Simulation& simulation, const Sight& sight, Image& image);
    /// The same but without supersampling the world, which takes a fraction of the time.
    Figures draw_sharp(const Take& take, Simulation& simulation, const Sight& sight, Image& image);
    /// Whether an exact frame would first have to redraw a static world with all its samples.
    bool lacks_fine_world(const Take& take, const Sight& sight) const;
    /// Whether an exact frame can reuse the cached renderer.
    bool is_ready_for_exact(const Take& take, const Sight& sight) const;
    /// Draws at a reduced resolution, with a subset of the particles and snow that may be a second old.
    Figures draw_quick(const Take& take, Simulation& simulation, const Sight& sight, Coarseness coarseness,
                       Outlook outlook, Image& image);
    /// Makes the next draft show the current snow instead of the cached one.
    void forget_snow() { has_snow_ = false; }

private:
    struct Rig {
        std::unique_ptr<Renderer> renderer;
        std::string world_key;
        std::string looks_key;

        /// Rebuilds or updates the renderer if a key has changed, and returns whether one had.
        bool prepare(const std::string& world, const std::string& looks, const std::function<Staging()>& staging);
        Renderer::Seconds draw(const Simulation& simulation, const Sight& sight, Image& image) const;
    };

    Figures draw_full(const Take& take, Simulation& simulation, const Sight& sight, bool is_draft, Image& image);

    Rig exact_;
    std::string fine_world_key_;  ///< The world key of the last exact frame.
    Rig quick_;
    std::string quick_camera_key_;  ///< The camera to which the draft renderer's smoke lighting is fitted.
    std::string quick_picture_key_;  ///< The world and the camera of the last draft.
    int64_t frames_at_rest_ = 0;
    Stopwatch since_snow_;
    bool has_snow_ = false;
};

}  // namespace plume::preview
