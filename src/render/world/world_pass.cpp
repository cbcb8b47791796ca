#include "render/world/world_pass.h"

#include "gl/readback.h"
#include "raster/frame_passes.h"
#include "render/shader_constants.h"
#include "render/shaders.h"
#include "render/world/gl_shadow_maps.h"

namespace plume {

WorldPass::WorldPass(const RenderScene& scene)
    : scene_(scene, make_gl_shadow_maps),
      resolve_program_(load_program("fullscreen.vert", "resolve.frag", {}, scene_.features())),
      samples_(scene.size, scene_.has_glass()),
      gbuffer_(scene.size, scene_.has_glass()) {
    if (scene.has_mesh_particles()) meshes_.emplace(scene, scene_);
}

const gl::Program& WorldPass::program_for(const WorldGeometry::DrawBatch& batch) {
    const bool is_glass = batch.kind == WorldGeometry::SurfaceKind::glass;
    const gl::Uniforms features = scene_.features_of(batch);
    std::vector<int> key{is_glass};
    for (const gl::Uniform& feature : features) key.push_back(std::get<int>(feature.value));
    if (!programs_.contains(key))
        programs_.emplace(key, load_program("geometry.vert", is_glass ? "glass.frag" : "opaque.frag", {},
                                            scene_.features() + features));
    return programs_.at(key);
}

void WorldPass::draw_sample(const View& view, int sample) {
    const gl::Uniforms uniforms =
        scene_.uniforms() + scene_.sample_uniforms(sample) +
        gl::Uniforms{{"origin", glm::vec3(view.eye)},
                     {"to_clip", view_projection(view, scene_.clearance(), 0.5F - world_sample_offset(sample))}};
    const std::vector<SurfaceDraw> draws = scene_.draws();
    const auto draw_all = [&](bool glass, const gl::Framebuffer& target) {
        const bool is_depth_only = &target == &samples_.depth_only();
        for (const auto& [batch, depth_bias, depth_clamp] : draws) {
            if ((batch.kind == WorldGeometry::SurfaceKind::glass) != glass) continue;
            gl::draw({target, is_depth_only ? scene_.geometry().depth_program(batch) : program_for(batch), batch.mesh(),
                      uniforms + batch.uniforms(), is_depth_only ? gl::BlendMode::none : gl::BlendMode::sum_and_max,
                      is_depth_only ? gl::DepthMode::test_and_write : gl::DepthMode::test, depth_bias, depth_clamp});
        }
    };
    // Depth pre-passes, so that only visible surfaces are summed.
    samples_.depth_only().clear_depth();
    draw_all(false, samples_.depth_only());
    draw_all(false, samples_.solids());
    if (!scene_.has_glass()) return;
    draw_all(true, samples_.all_glass());
    draw_all(true, samples_.depth_only());
    draw_all(true, samples_.front_glass());
}

WorldBlur& WorldPass::blur() {
    return blur_ ? *blur_ : blur_.emplace(gbuffer_.depths.size(), scene_.has_glass());
}

void WorldPass::draw(const WorldFrame& frame, const gl::Uniforms& lighting) {
    const View& view = frame.lighting.view;
    if (scene_.pose(view, frame.time)) {
        samples_.clear();
        for (int sample = 0; sample < world_samples; ++sample) draw_sample(view, sample);
        gl::draw({gbuffer_.framebuffer(), resolve_program_, fullscreen_, scene_.uniforms() + samples_.uniforms()});
    }
    has_meshes_ = meshes_ && !frame.meshes.empty();
    if (has_meshes_) meshes_->draw(frame, scene_, gbuffer_, samples_);
    is_blurred_ = scene_.has_motion_blur(frame) || view.aperture > 0;
    if (is_blurred_) blur().draw(sharp(), scene_, frame, lighting);
}

std::future<SolidLayers> WorldPass::read_solids(const WorldFrame& frame, const SolidQuery& query) {
    // Without blur, they come with the rest of the G-buffer.
    std::future<ScratchArray<PackedDepths>> depths;
    if (is_blurred_ || !query.needs_gbuffer) depths = gbuffer().download_depths();
    std::future<CpuGBuffer> unblurred = query.needs_gbuffer ? sharp().download() : std::future<CpuGBuffer>();
    std::optional<gl::Download> motion;
    if (query.next_frame) motion.emplace(blur().measure(sharp(), scene_, BlurSpan::until(frame, *query.next_frame)));

    auto finish = [depths = std::move(depths), unblurred = std::move(unblurred), motion = std::move(motion)]() mutable {
        SolidLayers layers;
        if (unblurred.valid()) layers.gbuffer = unblurred.get();
        layers.depths = depths.valid() ? depths.get() : parallel_copy(layers.gbuffer.depths);
        if (motion) motion->finish(layers.motion);
        return layers;
    };
    return std::async(std::launch::deferred, std::move(finish));
}

}  // namespace plume
