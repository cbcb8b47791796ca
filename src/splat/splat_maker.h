/// The splat module turns particles into splats: depth-sorted, shaded screen-space quads (splat.h) that the GL and CPU
/// rasterizers draw alike. Start at `SplatBuilder::build`. It lights the frame (light/), has one `SplatGenerator` for
/// each emitter shade and project its particles (sprite/, ribbon/, with textures from atlas/), and sorts the result.

#pragma once

#include "sim/simulation.h"
#include "splat/cast.h"
#include "splat/depth_sort.h"
#include "splat/painter.h"
#include "splat/world_light.h"

namespace plume {

/// Everything that the splats depend on, besides the particles.
struct Shot {
    Size size;
    FrameRate fps;
    Camera camera;
    std::vector<Cast> cast;  ///< One for each emitter, in the simulation's order.
    Setting setting;
    double haze_distance = infinity;
    Vec3 haze_color{0.0};
    double gain = 1;  ///< Applied to each splat, so that half floats can hold any scene's light.
    Recolor recolor;
};

/// Turns particles into sorted splats: evaluates looks, lights, projects and culls. Keeps its buffers between frames.
class SplatMaker {
public:
    explicit SplatMaker(Shot shot);

    /// Shadow maps stay fitted to the camera that was given to the constructor.
    void set_camera(const Camera& camera) { shot_.camera = camera; }
    /// Builds the splats and the lighting for `time`, to which the simulation must have been advanced.
    void capture(const Simulation& simulation, double time);

    const Splats& splats() const { return splats_; }
    const Atlas& atlas() const { return atlas_; }
    const View& view() const { return lens_.view; }
    WorldLight world_light() const;

private:
    struct Role {
        std::unique_ptr<Painter> painter;  ///< Null for an emitter that is not drawn.
        Paint paint;
        Appearance appearance;
        std::unique_ptr<FireLight> fire;
        size_t fire_group = 0;  ///< An index into `fires_`.

        // The emitter's offsets in this frame's arrays.
        Simulation::Share share;
        size_t first_splat = 0;
        size_t first_mote = 0;
        size_t first_mote_part = 0;
    };

    double smoke_cell(const Framing::Moment& moment) const;
    void survey(const Simulation::Part& part);
    void light(const Simulation& simulation, double time);
    void make(const Easel& easel, const Simulation::Part& part);

    Shot shot_;
    Lens lens_;
    Atlas atlas_;
    std::vector<Role> roles_;
    bool needs_sort_ = false;

    std::optional<Framing> smoke_framing_;
    Density density_;
    std::optional<SmokeLight> smoke_;
    bool has_smoke_ = false;
    std::vector<Lamp> fires_;

    Splats splats_;
    LargeArray<uint32_t> keys_;
    DepthSort sorter_;
};

}  // namespace plume
