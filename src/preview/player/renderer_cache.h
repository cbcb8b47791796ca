#pragma once

#include "core/stopwatch.h"
#include "preview/player/display_frame.h"
#include "preview/player/dynamic_quality.h"
#include "preview/player/prepared_scene.h"
#include "render/renderer.h"

namespace plume::preview {

/// The frame to draw, and how to view it.
struct FrameRequest {
    int64_t frame;
    double time;  ///< The frame's time, or the simulation's while it is still catching up.
    Camera camera;
    Size size;
    bool shows_snow;
    double speed = 1;  ///< Of a retimed clip.
};

/// Draws frames with the `Renderer` that `plume render` uses. It caches one for drafts and one for full-size frames,
/// and rebuilds them only when an edit requires it. Needs a current GL context.
class RendererCache {
public:
    /// With `keeps_on_device`, which needs a GL back end, frames are textures.
    explicit RendererCache(RasterizerKind rasterizer = RasterizerKind::automatic, bool keeps_on_device = false)
        : full_size_{rasterizer, keeps_on_device}, draft_{rasterizer, keeps_on_device} {}

    /// What a frame cost, and how far it was decimated.
    struct DrawStats {
        RenderTimings seconds;
        uint32_t decimation = 1;  ///< The largest of any emitter.
    };

    /// Draws exactly the frame that `plume render` draws at that size.
    DrawStats draw_exact(const PreparedScene& prepared, Simulation& simulation, const FrameRequest& frame_request,
                         DisplayFrame& frame);
    /// Whether an exact frame can reuse the cached renderer.
    bool is_ready_for_exact(const PreparedScene& prepared, const FrameRequest& frame_request) const;
    /// Draws a frame that differs from the exact one only in shadow maps that were fitted to an earlier camera or
    /// earlier positions. That saves most of the time. It needs `is_ready_for_clean`.
    DrawStats draw_clean(const PreparedScene& prepared, Simulation& simulation, const FrameRequest& frame_request,
                         DisplayFrame& frame);
    bool is_ready_for_clean(const PreparedScene& prepared, const FrameRequest& frame_request) const;

    /// Draws at a reduced resolution, with a subset of the particles and snow that may be a second old.
    DrawStats draw_draft(const PreparedScene& prepared, Simulation& simulation, const FrameRequest& frame_request,
                         DraftQuality quality, bool is_dragging, DisplayFrame& frame);
    /// Makes the next draft show the current snow instead of the cached one.
    void invalidate_snow() { is_snow_cached_ = false; }

private:
    struct CachedRenderer {
        RasterizerKind rasterizer;
        bool keeps_on_device;
        std::unique_ptr<Renderer> renderer;
        std::string world_key;
        std::string looks_key;

        /// Rebuilds or updates the renderer if a key has changed, and returns whether one had.
        bool prepare(const std::string& new_world_key, const std::string& new_looks_key,
                     const std::function<RenderScene()>& make_scene);
        RenderTimings draw(const Simulation& simulation, const FrameRequest& frame_request, Size size,
                           DisplayFrame& frame) const;
    };

    CachedRenderer full_size_;

    CachedRenderer draft_;
    std::string full_size_fit_key_;  ///< What the shadow maps of `full_size_` are fitted to.
    std::string draft_camera_key_;   ///< The camera to which the draft renderer's smoke lighting is fitted.

    Stopwatch since_snow_refresh_;
    bool is_snow_cached_ = false;
};

}  // namespace plume::preview
