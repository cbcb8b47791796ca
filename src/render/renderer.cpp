#include "render/renderer.h"

#include <deque>
#include "core/stopwatch.h"
#include "gl/context.h"
#include "raster/frame_passes.h"
#include "raster/volume/volume_frame.h"
#include "render/backends/backend.h"
#include "splat/splat_builder.h"

namespace plume {

struct Renderer::State {
    State(const RenderScene& scene, RasterizerKind kind)
        : fps(scene.fps),
          loop_frames(scene.loop_frames),
          camera_is_static(scene.camera.is_static()),
          rasterizer(kind),
          splat_builder(scene) {}

    FrameRate fps;
    int64_t loop_frames;
    bool camera_is_static;
    RasterizerKind rasterizer;
    SplatBuilder splat_builder;
    VolumeFrame volumes;
    std::unique_ptr<Backend> backend;
    bool is_aliased = false;
    bool snow_is_visible = true;
    bool snow_is_frozen = false;
    int64_t frame = 0;
    double time = 0;
    RenderTimings timings;

    std::optional<FramePasses> passes;
    std::deque<std::vector<FrameChannel>> drawn_passes;  ///< Of the frames that are not yet read.

    WorldFrame world_frame(const DynamicLighting& lighting) const {
        const WorldQuality best = camera_is_static ? WorldQuality::supersampled : WorldQuality::multisampled;
        return {lighting, splat_builder.constants(), time, is_aliased ? WorldQuality::aliased : best,
                splat_builder.meshes().instances()};
    }

    void draw_world(const DynamicLighting& lighting) {
        const Stopwatch stopwatch;
        backend->draw_world(world_frame(lighting));
        timings.world += stopwatch.seconds();
    }

    /// They need both the simulation and the world, so the world is drawn early for them.
    void draw_passes(const Simulation& simulation, double speed) {
        const DynamicLighting lighting = splat_builder.dynamic_lighting();
        draw_world(lighting);
        const Stopwatch stopwatch;
        SolidQuery query{passes->has(Pass::shadow) || passes->has(Pass::light)};
        if (passes->has(Pass::motion)) {
            const auto [view, seconds] = passes->next_frame(time, speed);
            query.next_frame = {view, time + seconds};
        }
        drawn_passes.push_back(
            passes->draw(simulation, time, speed, splat_builder, backend->read_solids(world_frame(lighting), query)));
        timings.post += stopwatch.seconds();
    }
};

Renderer::Renderer(const RenderScene& scene, RasterizerKind rasterizer, PixelFormats formats) {
    const Stopwatch stopwatch;
    if (rasterizer == RasterizerKind::automatic) {
        rasterizer = gl::current_driver().is_software ? RasterizerKind::cpu : RasterizerKind::gl;
    }
    state_ = std::make_unique<State>(scene, rasterizer);
    const auto make_backend = rasterizer == RasterizerKind::cpu ? make_cpu_backend : make_gl_backend;
    state_->backend = make_backend(scene, state_->splat_builder.atlas(), formats);
    if (formats.linear && !scene.passes.empty()) state_->passes.emplace(scene);
    state_->timings.world = stopwatch.seconds();
}

Renderer::~Renderer() = default;

void Renderer::update_scene(const RenderScene& scene) {
    auto next = std::make_unique<State>(scene, state_->rasterizer);
    next->backend = state_->backend->with_scene(scene, next->splat_builder.atlas());
    if (state_->passes) next->passes.emplace(scene);
    next->is_aliased = state_->is_aliased;
    next->snow_is_visible = state_->snow_is_visible;
    next->snow_is_frozen = state_->snow_is_frozen;
    next->timings = state_->timings;
    state_ = std::move(next);
}

void Renderer::set_camera(const Camera& camera) {
    state_->camera_is_static = camera.is_static();
    state_->splat_builder.set_camera(camera);
}

void Renderer::set_aliased(bool is_aliased) {
    state_->is_aliased = is_aliased;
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

void Renderer::capture(const Simulation& simulation, int64_t frame, double time, double speed) {
    Stopwatch stopwatch;
    state_->frame = state_->loop_frames > 0 ? frame % state_->loop_frames : frame;
    state_->time = time;
    state_->splat_builder.build(simulation, time, speed);
    state_->timings.splats += stopwatch.lap();
    if (!state_->snow_is_frozen) state_->backend->set_snow(state_->snow_is_visible ? simulation.snow() : nullptr);
    state_->timings.world += stopwatch.lap();
    if (state_->passes) state_->draw_passes(simulation, speed);
}

void Renderer::draw() {
    State& state = *state_;
    const Stopwatch stopwatch;
    state.volumes.prepare(state.splat_builder.volumes(), state.splat_builder.constants());
    state.timings.rasterizer += stopwatch.seconds();
    const DynamicLighting lighting = state.splat_builder.dynamic_lighting();
    if (!state.passes) state.draw_world(lighting);
    state.backend->draw({state.splat_builder.splats(), state.volumes, lighting, state.time, state.frame},
                        state.timings);
}

void Renderer::read(Image& image) {
    Frame frame{.srgb8 = std::move(image)};
    read(frame);
    image = std::move(frame.srgb8);
}

void Renderer::read(Frame& frame) {
    const Stopwatch stopwatch;
    state_->backend->read(frame);
    if (state_->passes) {
        frame.passes = std::move(state_->drawn_passes.front());
        state_->drawn_passes.pop_front();
    }
    state_->timings.post += stopwatch.seconds();
}

size_t Renderer::frames_in_flight() const {
    return state_->backend->frames_in_flight();
}

RasterizerKind Renderer::rasterizer() const {
    return state_->rasterizer;
}

RenderTimings Renderer::timings() const {
    return state_->timings;
}

}  // namespace plume
