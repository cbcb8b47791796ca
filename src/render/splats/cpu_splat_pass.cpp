#include "raster/tile_rasterizer.h"
#include "render/splats/splat_pass.h"
#include "render/world/gbuffer.h"
#include "stage/render_scene.h"

namespace plume {
namespace {

class CpuSplatPass final : public SplatPass {
public:
    CpuSplatPass(const RenderScene& scene, const TextureAtlas& atlas)
        : atlas_(atlas),
          frame_(scene.size, gl::Format::rgba16f, gl::SamplerMode::linear),
          rasterizer_(scene.size, scene.background()) {}

    void set_gbuffer(const GBuffer& gbuffer) override {
        const auto download = [](bool is_filled, const gl::Texture& texture, auto& pixels) {
            pixels.resize(is_filled ? CpuGBuffer::padded_pixel_count(texture.size()) : 0);
            if (is_filled) texture.download(pixels);
        };
        download(true, gbuffer.static_light, cpu_gbuffer_.static_light);
        download(true, gbuffer.depths, cpu_gbuffer_.depths);
        download(gbuffer.config.has_smoke, gbuffer.sun_light, cpu_gbuffer_.sun_light);
        download(gbuffer.config.has_fire, gbuffer.albedo, cpu_gbuffer_.albedo);
        download(gbuffer.config.has_fire, gbuffer.normal, cpu_gbuffer_.normal);
        download(gbuffer.config.has_glass, gbuffer.glass, cpu_gbuffer_.glass);
        rasterizer_.set_gbuffer(cpu_gbuffer_);
    }

    const gl::Texture& draw(const Splats& splats, const DynamicLighting& light) override {
        frame_.upload(rasterizer_.draw(splats, atlas_, light));
        return frame_;
    }

private:
    const TextureAtlas& atlas_;
    gl::Texture frame_;
    CpuGBuffer cpu_gbuffer_;
    TileRasterizer rasterizer_;
};

}  // namespace

std::unique_ptr<SplatPass> make_cpu_splat_pass(const RenderScene& scene, const TextureAtlas& atlas) {
    return std::make_unique<CpuSplatPass>(scene, atlas);
}

}  // namespace plume
