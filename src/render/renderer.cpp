#include "render/renderer.h"

#include "core/stopwatch.h"
#include "gl/context.h"
#include "gl/readback.h"
#include "render/passes/finish.h"
#include "render/passes/splat_pass.h"
#include "render/passes/world_pass.h"
#include "render/staging.h"
#include "splat/splat_maker.h"

namespace plume {
namespace {

/// Of the world. A moving camera pays for them in every frame, and its motion hides their grain.
constexpr int still_samples = 8;
constexpr int moving_samples = 4;

Shot shot_of(const Staging& staging, const Facets& solids) {
    const World& world = staging.world;
    return {.size = staging.size,
            .fps = staging.fps,
            .camera = staging.camera,
            .cast = staging.cast,
            .setting = {world.lights, world.ground_albedo(), solids},
            .haze_distance = world.haze ? world.haze->distance : infinity,
            .haze_color = world.haze_color(),
            .gain = staging.post.gain()};
}

}  // namespace

struct Renderer::State {
    State(const Staging& staging, const Facets& solids, Splatter choice, bool is_software)
        : fps(staging.fps),
          camera_is_still(staging.camera.is_still()),
          splatter(choice != Splatter::automatic ? choice : (is_software ? Splatter::cpu : Splatter::gl)),
          maker(shot_of(staging, solids)),
          layers(staging.world.is_empty() ? nullptr : std::make_unique<WorldLayers>(staging.size)),
          finish(staging.size, staging.post),
          splat_pass((splatter == Splatter::cpu ? make_tile_pass : make_quad_pass)(staging, maker.atlas())),
          readback(finish.pixels(), staging.size, !is_software) {
        if (layers) world.emplace(staging, solids, camera_is_still ? still_samples : moving_samples);
    }

    FrameRate fps;
    bool camera_is_still;
    Splatter splatter;
    SplatMaker maker;
    std::unique_ptr<WorldLayers> layers;
    std::optional<WorldPass> world;  ///< Dropped once a still camera has seen it.
    FinishPass finish;
    std::unique_ptr<SplatPass> splat_pass;
    gl::Readback readback;
    int64_t frame = 0;
    Seconds seconds;
};

Renderer::Renderer(const Staging& staging, Splatter splatter) {
    const Stopwatch clock;
    state_ = std::make_unique<State>(staging, solid_facets(staging.world), splatter, gl::current_driver().is_software);
    state_->seconds.world = clock.seconds();
}

Renderer::~Renderer() = default;

void Renderer::capture(const Simulation& simulation, int64_t frame) {
    const Stopwatch clock;
    state_->frame = frame;
    state_->maker.capture(simulation, state_->fps.time_of(frame));
    state_->seconds.splats += clock.seconds();
}

void Renderer::draw() {
    State& state = *state_;
    Stopwatch clock;
    if (state.world) {
        state.world->draw(state.maker.view(), *state.layers);
        state.splat_pass->set_world(*state.layers);
        if (state.camera_is_still) state.world.reset();
    }
    state.seconds.world += clock.lap();

    const gl::Texture& frame = state.splat_pass->draw(state.maker.splats(), state.maker.world_light());
    state.seconds.splatter += clock.lap();

    state.finish.draw(frame, state.frame);
    state.readback.start();
    state.seconds.passes += clock.lap();
}

void Renderer::read(Image& image) {
    const Stopwatch clock;
    state_->readback.finish(image);
    state_->seconds.passes += clock.seconds();
}

size_t Renderer::frames_in_flight() const {
    return state_->readback.frames_in_flight();
}

Splatter Renderer::splatter() const {
    return state_->splatter;
}

Renderer::Seconds Renderer::seconds() const {
    return state_->seconds;
}

}  // namespace plume
