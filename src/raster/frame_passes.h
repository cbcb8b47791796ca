#pragma once

#include "core/image/frame.h"
#include "raster/aov_scene.h"
#include "raster/cpu_gbuffer.h"
#include "raster/tile_rasterizer.h"

namespace plume {

/// What the passes need of a frame's solids. All of it is empty if there are none.
struct SolidLayers {
    LargeArray<glm::vec4> depths;   ///< As the effect is drawn against them, so with any blur.
    CpuGBuffer gbuffer;             ///< Without blur. Only for the catchers' passes.
    std::vector<glm::vec4> motion;  ///< X and Y are the pixels that each moves by the next frame. Only for `motion`.
};

/// Draws the extra layers of EXR frames, which docs/reference/outputs.md defines. Solids hide what is behind them.
class FramePasses {
public:
    explicit FramePasses(const RenderScene& scene);

    bool has(Pass pass) const { return std::ranges::count(scene_.passes, pass) > 0; }
    /// The view one frame later, or at a cut that comes first, and the seconds of the scene until that frame.
    std::pair<View, double> next_frame(double time, double speed) const;
    /// `beauty` has been built for the same simulation, time and speed.
    std::vector<FrameChannel> draw(const Simulation& simulation, double time, double speed, const SplatBuilder& beauty,
                                   SolidLayers solids);

private:
    /// What every pass of one frame is drawn from.
    struct Inputs {
        const Simulation& simulation;
        double time;
        double speed;
        const SplatBuilder& beauty;
        const SolidLayers& solids;
    };

    AovPixels render(const AovScene& aov, const Inputs& inputs) {
        return render_aov(aov, inputs.simulation, inputs.time, inputs.speed, rasterizer_);
    }
    /// A channel for each letter of `suffixes`, from the pixels' components in order.
    void add_layer(std::string_view layer, std::string_view suffixes, const AovPixels& pixels, int first_component = 0);
    void draw_catchers(const Inputs& inputs, CpuGBuffer gbuffer);
    void draw_light_split(const Inputs& inputs);
    void draw_depth(const Inputs& inputs);
    void draw_motion(const Inputs& inputs);
    void draw_heat(const Inputs& inputs);
    void draw_mattes(const Inputs& inputs);

    RenderScene scene_;  ///< Without lights.
    std::optional<Haze> haze_;
    CpuGBuffer gbuffer_;  ///< The one that `rasterizer_` reads.
    TileRasterizer rasterizer_;
    std::vector<FrameChannel> channels_;
};

}  // namespace plume
