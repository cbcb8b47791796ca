#pragma once

/// The render module draws whole frames. `Renderer` turns the particles into splats and hands each frame to one of two
/// back ends (backends/backend.h). Those run the passes in order: world/ fills a G-buffer with the sky, ground, props
/// and snow; splats/ and volume/ blend the particles and gas over it; post/ adds bloom, tone-maps and reads the pixels
/// back. Start with backends/gl_backend.cpp. The GLSL is in shaders/.

#include <array>
#include <memory>
#include <string_view>

#include "core/image/frame.h"
#include "render/timings.h"

namespace plume {

namespace gl {
struct RenderTarget;
}

class Simulation;
struct Camera;
struct RenderScene;

/// Which back end draws the frames. `automatic` is `cpu` where GL is software, and `gl` otherwise.
/// `gl` uses compute shaders if the driver has them, and `gl33` never does.
enum class RasterizerKind { automatic, gl, cpu, gl33 };
inline constexpr std::array<std::string_view, 4> rasterizer_names{"auto", "gl", "cpu", "gl33"};

/// Whether `Renderer::capture_ahead` is worth its memory. With few threads, one stage alone keeps them all busy.
inline bool pays_to_capture_ahead(int threads) {
    return threads >= 4;
}

/// Draws frames. It needs a current GL context (gl/context.h) on the thread that calls it,
/// and throws MachineError if GL cannot allocate the frame.
class Renderer {
public:
    Renderer(const RenderScene& scene, RasterizerKind rasterizer, PixelFormats formats = {.srgb8 = true});
    ~Renderer();
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;

    /// `scene` must have the same size, world, matte and exposure. This is much quicker than making a new renderer.
    void update_scene(const RenderScene& scene);
    /// Applies from the next `capture`, and not with `capture_ahead`. The shadow maps stay fitted to the scene's own
    /// camera.
    void set_camera(const Camera& camera);

    /// Applies from the next `capture`. Hidden snow goes on accumulating.
    void set_snow_visible(bool visible);
    /// Frozen snow is drawn as it last was, so that a static camera can reuse the G-buffer.
    void set_snow_frozen(bool frozen);

    /// Turns the particles into splats, and draws the scene's passes. After it the simulation is free to move on.
    void capture(const Simulation& simulation, int64_t frame);
    /// For a time that need not be the frame's own, as in a flipbook. The number only varies the dither. `speed` is
    /// that of a retimed clip, in seconds of the scene for each of the clip.
    void capture(const Simulation& simulation, int64_t frame, double time, double speed = 1);
    /// Optional: does the CPU's part of the next `capture`, which must have the same arguments. It may run on another
    /// thread during `draw` and `read`, and so keeps a second set of splats and lighting.
    void capture_ahead(const Simulation& simulation, double time, double speed);
    /// Draws what was captured, and starts to read it back.
    void draw();
    /// In place of `draw` and `read`, for a GL back end: leaves the 8-bit image on the device, in a target of the
    /// frame's size. It waits, so that a context which shares the texture may use it at once.
    void draw_into(const gl::RenderTarget& target);

    /// Waits for the oldest frame that was drawn and not yet read. At most `frames_in_flight()` may be pending.
    void read(Frame& frame);
    /// The same, for the 8-bit image alone.
    void read(Image& image);
    /// 2 on a GPU, where one frame is read back while the next is drawn; 1 in software.
    size_t frames_in_flight() const;

    /// Never `automatic`.
    RasterizerKind rasterizer() const;

    /// The totals so far.
    RenderTimings timings() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace plume
