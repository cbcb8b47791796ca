#include "render/renderer.h"

#include "core/stopwatch.h"
#include "gl/context.h"
#include "render/passes/finish.h"
#include "render/passes/splat_pass.h"
#include "render/passes/world_pass.h"
#include "render/shot.h"

namespace plume {

struct Renderer::State {
    State(const Staging& staging, Splatter choice, FrameForms wanted, bool is_software)
        : fps(staging.fps),
          loop_frames(staging.loop_frames),
          camera_is_still(staging.camera.is_still()),
          splatter(choice != Splatter::automatic ? choice : (is_software ? Splatter::cpu : Splatter::gl)),
          forms(wanted),
          maker(shot_of(staging)),
          finish(staging, forms, !is_software),
          splat_pass((splatter == Splatter::cpu ? make_tile_pass : make_quad_pass)(staging, maker.atlas())) {}

    FrameRate fps;
    int64_t loop_frames;
    bool camera_is_still;
    Splatter splatter;
    FrameForms forms;
    SplatMaker maker;
    std::unique_ptr<WorldPass> world;
    bool has_passed_world = false;  ///< Whether `splat_pass` has been given the G-buffer.
    FinishPass finish;
    std::unique_ptr<SplatPass> splat_pass;
    bool is_draft = false;
    bool shows_snow = true;
    bool holds_snow = false;
    int64_t frame = 0;
    double time = 0;
    Seconds seconds;
};

Renderer::Renderer(const Staging& staging, Splatter splatter, FrameForms forms) {
    const Stopwatch clock;
    state_ = std::make_unique<State>(staging, splatter, forms, gl::current_driver().is_software);
    if (staging.has_world()) state_->world = std::make_unique<WorldPass>(staging);
    state_->seconds.world = clock.seconds();
}

Renderer::~Renderer() = default;

void Renderer::restage(const Staging& staging) {
    auto next = std::make_unique<State>(staging, state_->splatter, state_->forms, gl::current_driver().is_software);
    next->world = std::move(state_->world);
    next->is_draft = state_->is_draft;
    next->shows_snow = state_->shows_snow;
    next->holds_snow = state_->holds_snow;
    next->seconds = state_->seconds;
    state_ = std::move(next);
}

void Renderer::set_camera(const Camera& camera) {
    state_->camera_is_still = camera.is_still();
    state_->maker.set_camera(camera);
}

void Renderer::set_draft(bool is_draft) {
    state_->is_draft = is_draft;
}

void Renderer::hold_snow(bool held) {
    state_->holds_snow = held;
}

void Renderer::show_snow(bool shown) {
    state_->shows_snow = shown;
}

void Renderer::capture(const Simulation& simulation, int64_t frame) {
    capture(simulation, frame, state_->fps.time_of(frame));
}

void Renderer::capture(const Simulation& simulation, int64_t frame, double time) {
    Stopwatch clock;
    state_->frame = state_->loop_frames > 0 ? frame % state_->loop_frames : frame;
    state_->time = time;
    state_->maker.capture(simulation, time);
    state_->seconds.splats += clock.lap();
    if (state_->world && !state_->holds_snow) state_->world->set_snow(state_->shows_snow ? simulation.snow() : nullptr);
    state_->seconds.world += clock.lap();
}

void Renderer::draw() {
    State& state = *state_;
    Stopwatch clock;
    const WorldLight light = state.maker.world_light();
    const WorldQuality best =
        state.is_draft ? WorldQuality::draft : (state.camera_is_still ? WorldQuality::fine : WorldQuality::quick);
    if (state.world && (state.world->draw(light, state.time, best) || !state.has_passed_world)) {
        state.splat_pass->set_world(state.world->layers());
        state.has_passed_world = true;
    }
    state.seconds.world += clock.lap();

    const gl::Texture& frame = state.splat_pass->draw(state.maker.splats(), light);
    state.seconds.splatter += clock.lap();

    state.finish.draw(frame, state.world ? &state.world->layers() : nullptr, state.frame);
    state.seconds.passes += clock.lap();
}

void Renderer::read(Image& image) {
    Frame frame{.bytes = std::move(image)};
    read(frame);
    image = std::move(frame.bytes);
}

void Renderer::read(Frame& frame) {
    const Stopwatch clock;
    state_->finish.read(frame);
    state_->seconds.passes += clock.seconds();
}

size_t Renderer::frames_in_flight() const {
    return state_->finish.frames_in_flight();
}

Splatter Renderer::splatter() const {
    return state_->splatter;
}

Renderer::Seconds Renderer::seconds() const {
    return state_->seconds;
}

}  // namespace plume
