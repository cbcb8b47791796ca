#include "render/renderer.h"

#include <deque>

#include "core/stopwatch.h"
#include "gl/context.h"
#include "raster/frame_passes.h"
#include "raster/volume/volume_frame.h"
#include "render/backends/backend.h"
#include "splat/splat_builder.h"

namespace plume {
namespace {

/// A frame's particles and volumes, ready to draw.
struct Capture {
    Capture(const RenderScene& scene, ShaderStage stage) : splat_builder(scene) {
        if (stage == ShaderStage::compute) splat_builder.build_for_device();
    }

    void build(const Simulation& simulation, double time, double speed) {
        const Stopwatch stopwatch;
        splat_builder.capture(simulation, time, speed);
        seconds = stopwatch.seconds();
    }

    SplatBuilder splat_builder;
    VolumeFrame volumes;
    double seconds = 0;
};

}  // namespace

struct Renderer::State {
    State(const RenderScene& render_scene, RasterizerKind kind)
        : scene(render_scene),
          rasterizer(kind),
          stage(kind == RasterizerKind::gl && gl::current_driver().has_compute ? ShaderStage::compute
                                                                               : ShaderStage::fragment),
          current(std::make_unique<Capture>(scene, stage)) {}

    RenderScene scene;
    RasterizerKind rasterizer;
    ShaderStage stage;
    std::unique_ptr<Capture> current, ahead;
    bool is_captured_ahead = false;
    std::unique_ptr<Backend> backend;

    bool snow_is_visible = true;
    bool snow_is_frozen = false;
    int64_t frame = 0;
    double time = 0;
    RenderTimings timings;
    std::optional<FramePasses> passes;
    std::deque<std::future<std::vector<FrameChannel>>> drawn_passes;  ///< Of the frames that are not yet read.

    WorldFrame world_frame(const DynamicLighting& lighting) const {
        return {lighting, current->splat_builder.constants(), time, current->splat_builder.meshes().instances()};
    }

    /// The volumes are finished here, and not in `capture`, so that the simulation can step meanwhile.
    void draw_world(const DynamicLighting& lighting) {
        Stopwatch stopwatch;
        SplatBuilder& splat_builder = current->splat_builder;
        splat_builder.shade_volumes();
        current->volumes.prepare(splat_builder.volumes(), splat_builder.constants(), splat_builder.device_volumes());
        backend->begin(splat_builder.splats(), current->volumes, lighting);
        if (!passes) splat_builder.release_volumes();
        timings.splats += stopwatch.lap();

        backend->draw_world(world_frame(lighting));
        timings.world += stopwatch.lap();
    }

    void draw(const gl::RenderTarget* target) {
        const DynamicLighting lighting = current->splat_builder.dynamic_lighting();
        if (!passes) draw_world(lighting);
        backend->draw({current->splat_builder.splats(), current->volumes, lighting, time, frame, target}, timings);
        current->volumes.clear();
    }

    /// They need both the simulation and the world, so the world is drawn early for them.
    void draw_passes(const Simulation& simulation, double speed) {
        const DynamicLighting lighting = current->splat_builder.dynamic_lighting();
        draw_world(lighting);
        const Stopwatch stopwatch;
        SolidQuery query{passes->has(Pass::shadow) || passes->has(Pass::light)};
        if (passes->has(Pass::motion)) {
            const auto [view, seconds] = passes->next_frame(time, speed);
            query.next_frame = {view, time + seconds};
        }
        std::future<SolidLayers> solids = backend->read_solids(world_frame(lighting), query);
        if (stage == ShaderStage::compute) {
            // The solids have arrived by the time that the frame is read.
            auto finish = [this, prepared = passes->prepare(simulation, time, speed, lighting.view),
                           solids = std::move(solids)]() mutable {
                return passes->finish(std::move(prepared), solids.get());
            };
            drawn_passes.push_back(std::async(std::launch::deferred, std::move(finish)));
        } else {
            drawn_passes.push_back(
                ready_future(passes->draw(simulation, time, speed, current->splat_builder, solids.get())));
        }
        current->splat_builder.release_volumes();
        timings.post += stopwatch.seconds();
    }
};

Renderer::Renderer(const RenderScene& scene, RasterizerKind rasterizer, PixelFormats formats) {
    const Stopwatch stopwatch;
    if (rasterizer == RasterizerKind::automatic)
        rasterizer = gl::current_driver().is_software ? RasterizerKind::cpu : RasterizerKind::gl;
    state_ = std::make_unique<State>(scene, rasterizer);
    const TextureAtlas& atlas = state_->current->splat_builder.atlas();
    state_->backend = rasterizer == RasterizerKind::cpu ? make_cpu_backend(scene, atlas, formats)
                                                        : make_gl_backend(scene, atlas, formats, state_->stage);
    if (formats.linear && !scene.passes.empty()) state_->passes.emplace(scene);
    state_->timings.world = stopwatch.seconds();
}

Renderer::~Renderer() = default;

void Renderer::update_scene(const RenderScene& scene) {
    auto next = std::make_unique<State>(scene, state_->rasterizer);
    next->backend = state_->backend->with_scene(scene, next->current->splat_builder.atlas());
    if (state_->passes) next->passes.emplace(scene);
    next->snow_is_visible = state_->snow_is_visible;
    next->snow_is_frozen = state_->snow_is_frozen;
    next->timings = state_->timings;
    state_ = std::move(next);
}

void Renderer::set_camera(const Camera& camera) {
    assert(!state_->ahead);
    state_->current->splat_builder.set_camera(camera);
}

void Renderer::set_snow_frozen(bool frozen) {
    state_->snow_is_frozen = frozen;
}

void Renderer::set_snow_visible(bool visible) {
    state_->snow_is_visible = visible;
}

void Renderer::capture(const Simulation& simulation, int64_t frame) {
    capture(simulation, frame, state_->scene.fps.time_of(frame));
}

void Renderer::capture_ahead(const Simulation& simulation, double time, double speed) {
    if (!state_->ahead) state_->ahead = std::make_unique<Capture>(state_->scene, state_->stage);
    state_->ahead->build(simulation, time, speed);
    state_->is_captured_ahead = true;
}

void Renderer::capture(const Simulation& simulation, int64_t frame, double time, double speed) {
    State& state = *state_;
    state.frame = state.scene.loop_frames > 0 ? frame % state.scene.loop_frames : frame;
    state.time = time;
    if (std::exchange(state.is_captured_ahead, false)) {
        std::swap(state.current, state.ahead);
    } else {
        state.current->build(simulation, time, speed);
    }
    state.timings.splats += state.current->seconds;

    const Stopwatch stopwatch;
    if (!state.snow_is_frozen) state.backend->set_snow(state.snow_is_visible ? simulation.snow() : nullptr);
    state.timings.world += stopwatch.seconds();
    if (state.passes) state.draw_passes(simulation, speed);
}

void Renderer::draw() {
    state_->draw(nullptr);
}

void Renderer::draw_into(const gl::RenderTarget& target) {
    assert(state_->rasterizer != RasterizerKind::cpu);
    state_->draw(&target);
    const Stopwatch stopwatch;
    gl::finish();
    state_->timings.post += stopwatch.seconds();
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
        frame.passes = state_->drawn_passes.front().get();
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
