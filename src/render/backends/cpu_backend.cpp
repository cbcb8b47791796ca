#include "core/stopwatch.h"
#include "raster/frame_passes.h"
#include "raster/tile_rasterizer.h"
#include "render/backends/backend.h"
#include "render/cpu/cpu_post.h"
#include "render/cpu/cpu_world.h"

namespace plume {
namespace {

class CpuBackend final : public Backend {
public:
    CpuBackend(const RenderScene& scene, const TextureAtlas& atlas, PixelFormats formats,
               std::shared_ptr<CpuWorld> world)
        : atlas_(atlas),
          formats_(formats),
          world_(std::move(world)),
          rasterizer_(scene.size, scene.background()),
          post_(scene, formats) {
        if (world_) rasterizer_.set_gbuffer(world_->gbuffer());
    }

    std::unique_ptr<Backend> with_scene(const RenderScene& scene, const TextureAtlas& atlas) const override {
        return std::make_unique<CpuBackend>(scene, atlas, formats_, world_);
    }

    void set_snow(const SnowCover* cover) override {
        if (world_) world_->set_snow(cover);
    }

    void draw_world(const WorldFrame& frame) override {
        if (world_ && world_->draw(frame)) rasterizer_.set_gbuffer(world_->gbuffer());
    }

    std::future<SolidLayers> read_solids(const WorldFrame& frame, const SolidQuery& query) override {
        return ready_future(world_ ? world_->read_solids(frame, query) : SolidLayers{});
    }

    void draw(const FrameInput& input, RenderTimings& timings) override {
        const Stopwatch stopwatch;
        radiance_ = rasterizer_.draw(input.splats, atlas_, input.lighting, input.volumes);
        number_ = input.number;
        time_ = input.time;
        has_volumes_ = !input.volumes.empty();
        timings.rasterizer += stopwatch.seconds();
    }

    /// Post-processing waits until here, where it can write into the caller's frame.
    void read(Frame& frame) override {
        post_.finish(radiance_, world_ ? world_->gbuffer().static_light : std::span<const HalfPixel>(), number_, time_,
                     frame);
        // Tiles that are kept save time, but little beside that of volumes, whose lighting can use the memory.
        if ((world_ && world_->release_if_spent()) || has_volumes_) rasterizer_.release_frame();
    }

    size_t frames_in_flight() const override { return 1; }

private:
    const TextureAtlas& atlas_;
    PixelFormats formats_;
    std::shared_ptr<CpuWorld> world_;  ///< Null if only the background lies behind the splats.
    TileRasterizer rasterizer_;
    CpuPost post_;

    // Of the frame that is drawn and not yet read.
    std::span<const HalfPixel> radiance_;
    int64_t number_ = 0;
    double time_ = 0;
    bool has_volumes_ = false;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(const RenderScene& scene, const TextureAtlas& atlas, PixelFormats formats) {
    return std::make_unique<CpuBackend>(scene, atlas, formats,
                                        scene.has_world() ? std::make_shared<CpuWorld>(scene) : nullptr);
}

}  // namespace plume
