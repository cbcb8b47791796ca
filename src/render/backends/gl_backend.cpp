#include "core/stopwatch.h"
#include "raster/frame_passes.h"
#include "render/backends/backend.h"
#include "render/light/deferred_lighting.h"
#include "render/post/post_pass.h"
#include "render/splats/composite_pass.h"
#include "render/splats/splat_pass.h"
#include "render/world/world_pass.h"

namespace plume {
namespace {

class GlBackend final : public Backend {
public:
    GlBackend(const RenderScene& scene, const TextureAtlas& atlas, PixelFormats formats, ShaderStage stage,
              std::shared_ptr<WorldPass> world)
        : formats_(formats),
          stage_(stage),
          world_(std::move(world)),
          splats_((stage == ShaderStage::compute ? make_tile_pass : make_quad_pass)(scene, atlas)),
          composite_(scene, stage),
          post_(scene, formats, stage) {}

    std::unique_ptr<Backend> with_scene(const RenderScene& scene, const TextureAtlas& atlas) const override {
        if (world_) world_->forget_meshes();
        return std::make_unique<GlBackend>(scene, atlas, formats_, stage_, world_);
    }

    void set_snow(const SnowCover* cover) override {
        if (world_) world_->set_snow(cover);
    }

    void begin(const Splats& splats, const VolumeFrame& volumes, const DynamicLighting& lighting) override {
        std::optional<PooledShadow> shadow = splats_->begin(splats, volumes);
        if (world_) lighting_.update(lighting, std::move(shadow));
    }

    void draw_world(const WorldFrame& frame) override {
        if (world_) world_->draw(frame, lighting_.uniforms());
    }

    std::future<SolidLayers> read_solids(const WorldFrame& frame, const SolidQuery& query) override {
        return world_ ? world_->read_solids(frame, query) : ready_future(SolidLayers{});
    }

    void draw(const FrameInput& input, RenderTimings& timings) override {
        Stopwatch stopwatch;
        const GBuffer* gbuffer = world_ ? &world_->gbuffer() : nullptr;

        const gl::Uniforms channels = gbuffer != nullptr ? gbuffer->uniforms() : gl::Uniforms{};
        const SplatPass::Result blended = splats_->draw(input.splats, input.volumes, channels);
        const gl::Texture& radiance = composite_.draw(blended, channels + lighting_.uniforms());
        timings.rasterizer += stopwatch.lap();

        post_.draw(radiance, gbuffer, input.number, input.time, input.target);
        timings.post += stopwatch.lap();
    }

    void read(Frame& frame) override { post_.read(frame); }
    size_t frames_in_flight() const override { return post_.frames_in_flight(); }

private:
    PixelFormats formats_;
    ShaderStage stage_;
    std::shared_ptr<WorldPass> world_;  ///< Null if only the background lies behind the splats.
    std::unique_ptr<SplatPass> splats_;
    DeferredLighting lighting_;
    CompositePass composite_;
    PostPass post_;
};

}  // namespace

std::unique_ptr<Backend> make_gl_backend(const RenderScene& scene, const TextureAtlas& atlas, PixelFormats formats,
                                         ShaderStage stage) {
    return std::make_unique<GlBackend>(scene, atlas, formats, stage,
                                       scene.has_world() ? std::make_shared<WorldPass>(scene) : nullptr);
}

}  // namespace plume
