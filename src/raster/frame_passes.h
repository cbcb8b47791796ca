#pragma once

#include "core/image/frame.h"
#include "raster/aov_scene.h"
#include "raster/cpu_gbuffer.h"
#include "raster/tile_rasterizer.h"

namespace plume {

/// What the passes need of a frame's solids. All of it is empty if there are none.
struct SolidLayers {
    ScratchArray<PackedDepths> depths;  ///< As the effect is drawn against them, so with any blur.
    CpuGBuffer gbuffer;                 ///< Without blur. Only for the catchers' passes.
    ScratchArray<glm::vec4> motion;  ///< X and Y are the pixels that each moves by the next frame. Only for `motion`.
};

/// Draws the extra layers of EXR frames, which docs/reference/outputs.md defines. Solids hide what is behind them.
class FramePasses {
public:
    explicit FramePasses(const RenderScene& scene);

    bool has(Pass pass) const { return std::ranges::count(scene_.passes, pass) > 0; }
    /// The view one frame later, or at a cut that comes first, and the seconds of the scene until that frame.
    std::pair<View, double> next_frame(double time, double speed) const;
    /// `beauty` has been built for the same simulation, time and speed, and not for a device.
    std::vector<FrameChannel> draw(const Simulation& simulation, double time, double speed, const SplatBuilder& beauty,
                                   SolidLayers solids);

    /// The same in two parts, for solids that are yet to come from a device. In between, the simulation may move on,
    /// and `Prepared` holds the splats of all the passes.
    struct Prepared {
        std::unique_ptr<SplatBuilder> beauty;
        std::vector<std::function<void()>> steps;
    };
    Prepared prepare(const Simulation& simulation, double time, double speed, const View& view);
    std::vector<FrameChannel> finish(Prepared prepared, SolidLayers solids);

private:
    /// What every pass of one frame is made from.
    struct Inputs {
        const Simulation& simulation;
        double time;
        double speed;
        const View& view;
        const SplatBuilder* beauty;  ///< Only for the passes that `needs_beauty` names.
        /// Runs a step now, or once `solids_` is set. A step must refer to nothing else of these but `*beauty`.
        std::function<void(std::function<void()>)> submit;
    };

    bool needs_beauty() const { return has(Pass::shadow) || has(Pass::light) || has(Pass::smoke); }
    void submit_all(const Inputs& inputs);
    /// Builds an AOV, and submits a step that draws it and hands the pixels to `use`.
    void render(const AovScene& aov, const Inputs& inputs, std::function<void(AovPixels)> use);
    std::vector<FrameChannel> take_channels();
    /// A channel for each letter of `suffixes`, from the pixels' components in order.
    void add_layer(std::string_view layer, std::string_view suffixes, const AovPixels& pixels, int first_component = 0);
    void draw_catchers(const SplatBuilder& beauty, double time);
    void draw_light_split(const Inputs& inputs);
    void draw_depth(const Inputs& inputs);
    void draw_motion(const Inputs& inputs);
    void draw_heat(const Inputs& inputs);
    void draw_mattes(const Inputs& inputs);

    RenderScene lit_scene_;
    RenderScene scene_;  ///< Without lights.
    std::unique_ptr<SplatBuilder> spare_beauty_;
    SolidLayers solids_;
    CpuGBuffer gbuffer_;  ///< The one that `rasterizer_` reads.
    TileRasterizer rasterizer_;
    std::vector<FrameChannel> channels_;
};

}  // namespace plume
