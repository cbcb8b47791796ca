#include "core/stopwatch.h"
#include "raster/tile_rasterizer.h"
#include "render/backends/backend.h"
#include "render/post/post_pass.h"
#include "render/world/world_pass.h"

namespace plume {
namespace {

void download_gbuffer(const GBuffer& from, CpuGBuffer& to) {
    const auto download = [](bool is_filled, const gl::Texture& texture, auto& pixels) {
        pixels.resize(is_filled ? CpuGBuffer::padded_pixel_count(texture.size()) : 0);
        if (is_filled) texture.download(pixels);
    };
    download(true, from.static_light, to.static_light);
    download(true, from.depths, to.depths);
    download(from.config.has_smoke, from.sun_light, to.sun_light);
    download(from.config.has_fire, from.albedo, to.albedo);
    download(from.config.has_fire, from.normal, to.normal);
    download(from.config.has_glass, from.glass, to.glass);
}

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

    void draw(const FrameInput& input, RenderTimings& timings) override {
        Stopwatch stopwatch;
        if (world_) update_gbuffer(input);
        timings.world += stopwatch.lap();

        radiance_.upload(rasterizer_.draw(input.splats, atlas_, input.lighting, input.volumes));
        timings.rasterizer += stopwatch.lap();

        post_.draw(radiance_, world_ ? &world_->gbuffer() : nullptr, input.number);
        timings.post += stopwatch.lap();
    }

    void read(Frame& frame) override { post_.read(frame); }
    size_t frames_in_flight() const override { return post_.frames_in_flight(); }

private:
    void update_gbuffer(const FrameInput& input) {
        const bool was_redrawn = world_->draw(input.lighting, input.time, input.max_quality);
        if (!was_redrawn && has_gbuffer_) return;
        download_gbuffer(world_->gbuffer(), gbuffer_);
        rasterizer_.set_gbuffer(gbuffer_);
        has_gbuffer_ = true;
    }

    const TextureAtlas& atlas_;
    PixelFormats formats_;
    std::shared_ptr<WorldPass> world_;  ///< Null if only the background lies behind the splats.
    gl::Texture radiance_;              ///< The rasterizer's frame, uploaded for `post_`.
    PostPass post_;
    CpuGBuffer gbuffer_;
    bool has_gbuffer_ = false;
    TileRasterizer rasterizer_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(const RenderScene& scene, const TextureAtlas& atlas, PixelFormats formats) {
    return std::make_unique<CpuBackend>(scene, atlas, formats, make_world_pass(scene));
}

}  // namespace plume
