#include "render/renderer.h"

#include "core/stopwatch.h"
#include "gl/context.h"
#include "render/frame_view.h"
#include "render/post/post_pass.h"
#include "render/splats/splat_pass.h"
#include "render/world/world_pass.h"

namespace plume {

struct Renderer::State {
    State(const RenderScene& scene, RasterizerKind requested, PixelFormats requested_formats, bool is_software)
        : fps(scene.fps),
          loop_frames(scene.loop_frames),
          camera_is_static(scene.camera.is_static()),
          rasterizer(requested != RasterizerKind::automatic ? requested
                                                            : (is_software ? RasterizerKind::cpu : RasterizerKind::gl)),
          formats(requested_formats),
          splat_builder(make_frame_view(scene)),
          post_pass(scene, formats, !is_software),
          splat_pass((rasterizer == RasterizerKind::cpu ? make_cpu_splat_pass : make_gl_splat_pass)(
              scene, splat_builder.atlas())) {}

    FrameRate fps;
    int64_t loop_frames;
    bool camera_is_static;
    RasterizerKind rasterizer;
    PixelFormats formats;
    SplatBuilder splat_builder;
    std::unique_ptr<WorldPass> world_pass;
    bool gbuffer_is_bound = false;  ///< Whether `splat_pass` has been given the G-buffer.
    PostPass post_pass;
    std::unique_ptr<SplatPass> splat_pass;
    bool is_draft = false;
    bool snow_is_visible = true;
    bool snow_is_frozen = false;
    int64_t frame = 0;
    double time = 0;
    Timings timings;
};

Renderer::Renderer(const RenderScene& scene, RasterizerKind rasterizer, PixelFormats formats) {
    const Stopwatch stopwatch;
    state_ = std::make_unique<State>(scene, rasterizer, formats, gl::current_driver().is_software);
    if (scene.has_world()) state_->world_pass = std::make_unique<WorldPass>(scene);
    state_->timings.world = stopwatch.seconds();
}

Renderer::~Renderer() = default;

void Renderer::update_scene(const RenderScene& scene) {
    auto next = std::make_unique<State>(scene, state_->rasterizer, state_->formats, gl::current_driver().is_software);
    next->world_pass = std::move(state_->world_pass);
    next->is_draft = state_->is_draft;
    next->snow_is_visible = state_->snow_is_visible;
    next->snow_is_frozen = state_->snow_is_frozen;
    next->timings = state_->timings;
    state_ = std::move(next);
}

void Renderer::set_camera(const Camera& camera) {
    state_->camera_is_static = camera.is_static();
    state_->splat_builder.set_camera(camera);
}

void Renderer::set_draft(bool is_draft) {
    state_->is_draft = is_draft;
}

void Renderer::set_snow_frozen(bool frozen) {
    state_->snow_is_frozen = frozen;
}

void Renderer::set_snow_visible(bool visible) {
    state_->snow_is_visible = visible;
}

void Renderer::capture(const Simulation& simulation, int64_t frame) {
    capture(simulation, frame, state_->fps.time_of(frame));
}

void Renderer::capture(const Simulation& simulation, int64_t frame, double time) {
    Stopwatch stopwatch;
    state_->frame = state_->loop_frames > 0 ? frame % state_->loop_frames : frame;
    state_->time = time;
    state_->splat_builder.build(simulation, time);
    state_->timings.splats += stopwatch.lap();
    if (state_->world_pass && !state_->snow_is_frozen)
        state_->world_pass->set_snow(state_->snow_is_visible ? simulation.snow() : nullptr);
    state_->timings.world += stopwatch.lap();
}

void Renderer::draw() {
    State& state = *state_;
    Stopwatch stopwatch;
    const DynamicLighting light = state.splat_builder.dynamic_lighting();
    const WorldQuality max_quality =
        state.is_draft ? WorldQuality::draft
                       : (state.camera_is_static ? WorldQuality::supersampled : WorldQuality::multisampled);
    if (state.world_pass && (state.world_pass->draw(light, state.time, max_quality) || !state.gbuffer_is_bound)) {
        state.splat_pass->set_gbuffer(state.world_pass->gbuffer());
        state.gbuffer_is_bound = true;
    }
    state.timings.world += stopwatch.lap();

    const gl::Texture& frame = state.splat_pass->draw(state.splat_builder.splats(), light);
    state.timings.rasterizer += stopwatch.lap();

    state.post_pass.draw(frame, state.world_pass ? &state.world_pass->gbuffer() : nullptr, state.frame);
    state.timings.post += stopwatch.lap();
}

void Renderer::read(Image& image) {
    Frame frame{.srgb8 = std::move(image)};
    read(frame);
    image = std::move(frame.srgb8);
}

void Renderer::read(Frame& frame) {
    const Stopwatch stopwatch;
    state_->post_pass.read(frame);
    state_->timings.post += stopwatch.seconds();
}

size_t Renderer::frames_in_flight() const {
    return state_->post_pass.frames_in_flight();
}

RasterizerKind Renderer::rasterizer() const {
    return state_->rasterizer;
}

Renderer::Timings Renderer::timings() const {
    return state_->timings;
}

}  // namespace plume
