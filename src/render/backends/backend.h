#pragma once

#include <future>
#include <memory>

#include "core/image/frame.h"
#include "render/shaders.h"
#include "render/timings.h"
#include "render/world/world_frame.h"

namespace plume {

namespace gl {
struct RenderTarget;
}

class SnowCover;
class TextureAtlas;
class VolumeFrame;
struct DynamicLighting;
struct RenderScene;
struct SolidLayers;
struct Splats;

template <class Value>
std::future<Value> ready_future(Value value) {
    std::promise<Value> promise;
    promise.set_value(std::move(value));
    return promise.get_future();
}

/// What changes from one frame to the next.
struct FrameInput {
    const Splats& splats;
    const VolumeFrame& volumes;
    const DynamicLighting& lighting;  ///< With the view.
    double time;
    int64_t number;                  ///< Varies the dither.
    const gl::RenderTarget* target;  ///< If not null, it takes the 8-bit image, and nothing is read back.
};

/// Draws whole frames, from the world and the sorted splats to finished pixels. This is the only place where the CPU
/// and GL paths part: no texture crosses this interface, so each back end decides where every stage runs.
class Backend {
public:
    virtual ~Backend() = default;

    /// A back end of the same kind that shares this one's world. `scene` must have the same size, world, matte and
    /// exposure.
    virtual std::unique_ptr<Backend> with_scene(const RenderScene& scene, const TextureAtlas& atlas) const = 0;

    /// Takes what it needs of the cover at once. Null means no snow.
    virtual void set_snow(const SnowCover* cover) = 0;
    /// Each frame calls `begin`, `draw_world` and `draw`, in that order.
    virtual void begin(const Splats& /*splats*/, const VolumeFrame& /*volumes*/, const DynamicLighting& /*lighting*/) {}

    virtual void draw_world(const WorldFrame& frame) = 0;
    /// Of the world that was just drawn. Only getting the result waits for the device.
    virtual std::future<SolidLayers> read_solids(const WorldFrame& frame, const SolidQuery& query) = 0;
    /// Draws the rest of a frame, starts to read it back, and adds the time of each stage to `timings`.
    virtual void draw(const FrameInput& input, RenderTimings& timings) = 0;
    /// Waits for the oldest frame that was drawn and not yet read.
    virtual void read(Frame& frame) = 0;
    /// How many frames may be drawn and not yet read.
    virtual size_t frames_in_flight() const = 0;
};

/// Every stage in GL. `stage` is that of all but the world, which is rasterized. `atlas` must outlive a back end.
std::unique_ptr<Backend> make_gl_backend(const RenderScene& scene, const TextureAtlas& atlas, PixelFormats formats,
                                         ShaderStage stage);
/// For software GL, which is slow at shading, blending and small triangles. It only rasterizes the world's visibility
/// buffer and shadow maps, and the rest is SIMD code (cpu/ and the raster module).
std::unique_ptr<Backend> make_cpu_backend(const RenderScene& scene, const TextureAtlas& atlas, PixelFormats formats);

}  // namespace plume
