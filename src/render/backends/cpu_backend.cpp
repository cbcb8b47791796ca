#include "core/stopwatch.h"
#include "raster/frame_passes.h"
#include "raster/tile_rasterizer.h"
#include "render/backends/backend.h"
#include "render/post/post_pass.h"
#include "render/world/world_pass.h"

namespace plume {
namespace {

class CpuBackend final : public Backend {
public:
    CpuBackend(const RenderScene& scene, const TextureAtlas& atlas, PixelFormats formats,
               std::shared_ptr<WorldPass> world)
        : atlas_(atlas),
          formats_(formats),
          world_(std::move(world)),
          radiance_(scene.size, gl::Format::rgba16f, gl::SamplerMode::linear),
          post_(scene, formats),
          rasterizer_(scene.size, scene.background()) {}

    std::unique_ptr<Backend> with_scene(const RenderScene& scene, const TextureAtlas& atlas) const override {
        return std::make_unique<CpuBackend>(scene, atlas, formats_, world_);
    }

    void set_snow(const SnowCover* cover) override {
        if (world_) world_->set_snow(cover);
    }

    void draw_world(const WorldFrame& frame) override {
        if (!world_ || (!world_->draw(frame) && has_gbuffer_)) return;
        rasterizer_.set_gbuffer(world_->read_gbuffer());
        has_gbuffer_ = true;
    }

    SolidLayers read_solids(const WorldFrame& frame, const SolidQuery& query) override {
        return world_ ? world_->read_solids(frame, query) : SolidLayers{};
    }

    void draw(const FrameInput& input, RenderTimings& timings) override {
        Stopwatch stopwatch;

        radiance_.upload(rasterizer_.draw(input.splats, atlas_, input.lighting, input.volumes));
        timings.rasterizer += stopwatch.lap();

        post_.draw(radiance_, world_ ? &world_->gbuffer() : nullptr, input.number, input.time);
        timings.post += stopwatch.lap();
    }

    void read(Frame& frame) override { post_.read(frame); }
    size_t frames_in_flight() const override { return post_.frames_in_flight(); }

private:
    const TextureAtlas& atlas_;
    PixelFormats formats_;
    std::shared_ptr<WorldPass> world_;  ///< Null if only the background lies behind the splats.
    gl::Texture radiance_;              ///< The rasterizer's frame, uploaded for `post_`.
    PostPass post_;

    bool has_gbuffer_ = false;
    TileRasterizer rasterizer_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(const RenderScene& scene, const TextureAtlas& atlas, PixelFormats formats) {
    return std::make_unique<CpuBackend>(scene, atlas, formats, make_world_pass(scene));
}

}  // namespace plume
