#include "preview/player/player.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "core/errors.h"
#include "gl/context.h"
#include "media/image/png.h"
#include "media/output/atomic_file.h"
#include "preview/player/renderer_cache.h"
#include "preview/player/seekable_simulation.h"
#include "scene/scene.h"

namespace plume::preview {
namespace {

constexpr size_t checkpoint_budget = size_t{384} << 20U;
/// How long the simulation runs before the next request is read.
constexpr double work_slice_seconds = 0.08;
/// A machine that falls further behind than this plays in slow motion instead of skipping ahead.
constexpr double max_catch_up_seconds = 0.3;
/// An exact frame cannot be interrupted, so it waits until input has stopped for this long.
constexpr double seconds_before_refining = 0.15;
constexpr double warmup_redraw_seconds = 0.5;

/// In seconds. An exact frame that takes longer is preceded by a draft.
constexpr double max_exact_latency = 0.25;

std::filesystem::path unused_screenshot_path(const std::string& name, int64_t frame) {
    std::filesystem::path path = fmt::format("{}-{:04}.png", name, frame);
    std::error_code ignored;
    for (int suffix = 2; std::filesystem::exists(path, ignored); ++suffix) {
        path = fmt::format("{}-{:04}-{}.png", name, frame, suffix);
    }
    return path;
}

void update_moving_average(double& average, double sample) {
    average += 0.2 * (sample - average);
}

/// Samples the air velocity that `emitter` feels, on a grid facing the camera at the depth of its target.
std::vector<std::pair<Vec3, Vec3>> probe_wind(const Simulation& simulation, size_t emitter, const View& view) {
    constexpr int rows = 15;
    const double spacing = view.height_at(view.target_depth) / rows;
    const int columns = std::clamp<int>(rows * view.size.width / view.size.height, 1, block_capacity / rows);
    std::vector<Vec3> positions;
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            const Vec3 offset = (column - 0.5 * (columns - 1)) * view.right + (row - 0.5 * (rows - 1)) * view.down;
            positions.push_back(view.eye + view.target_depth * view.forward + spacing * offset);
        }
    }
    const std::vector<Vec3> velocities = simulation.air_velocity_at(emitter, positions);
    std::vector<std::pair<Vec3, Vec3>> wind;
    for (size_t index = 0; index < positions.size(); ++index) wind.emplace_back(positions[index], velocities[index]);
    return wind;
}

}  // namespace

struct Player::State {
    /// Of the image on screen, in order of refinement.
    enum class FrameQuality { stale, draft, exact };

    PlayerRequest request;
    std::optional<PreparedScene> prepared;
    SeekableSimulation seekable{checkpoint_budget};
    RendererCache renderers;
    DynamicQuality dynamic_quality{gl::current_driver().is_software};
    PlayerStatus status;

    bool has_new_scene = false;
    bool must_rewind = false;
    bool must_clear_snow = false;
    bool must_probe_wind = false;
    bool must_acknowledge = false;
    bool has_drawn_exact = false;
    double exact_seconds = infinity;  ///< What the last exact frame took to draw.
    std::optional<std::string> pending_screenshot;
    FrameQuality frame_quality = FrameQuality::stale;
    bool is_at_frame = false;  ///< The simulation has reached `status.frame`.
    double clock_lead = 0;     ///< How far the wall clock is ahead of the frame, in frames.
    Stopwatch since_frame;
    Stopwatch since_change;
    Stopwatch since_draw;

    FrameRate fps() const { return request.scene->output.fps; }
    double time() const { return request.scene->time_of(status.frame); }
    bool is_running() const { return request.is_playing && (has_drawn_exact || request.is_interacting); }
    bool is_due() const { return clock_lead + since_frame.seconds() * fps().per_second() >= 1; }
    FrameRequest frame_request() const {
        const Camera& scene_camera = request.scene->camera;
        return {status.frame,
                is_at_frame ? time() : seekable.time(),
                request.orbit_camera ? request.orbit_camera->camera(scene_camera) : scene_camera,
                request.size,
                request.shows_snow,
                Retime(request.scene->retime).speed(fps().time_of(status.frame))};
    }

    void go_to(int64_t frame);
    void advance_with_clock();
    bool simulate();
    FrameQuality next_quality() const;
    RendererCache::DrawStats draw_at_quality(Image& image);
    Image draw();
    std::string save_screenshot();
    PlayerUpdate run_slice();
};

void Player::State::go_to(int64_t frame) {
    status.frame = frame;
    is_at_frame = false;
    frame_quality = FrameQuality::stale;
    status.is_exact = false;
    since_change.lap();
}

/// Moves on by as many frames as real time calls for, skipping those between.
void Player::State::advance_with_clock() {
    const double wall_seconds = since_frame.lap();
    const double per_second = fps().per_second();
    const double frames_due = clock_lead + wall_seconds * per_second;
    // If simulating is itself too slow, skipping more frames would only lower the display rate.
    const double affordable_frames = work_slice_seconds / std::max(status.simulate_seconds, 1e-6);
    const double frames =
        std::max(1.0, std::floor(std::min({frames_due, max_catch_up_seconds * per_second, affordable_frames})));
    clock_lead = std::clamp(frames_due - frames, 0.0, 1.0);
    update_moving_average(status.frames_per_second, 1 / wall_seconds);
    update_moving_average(status.speed, std::min(1.0, frames / std::floor(std::max(frames_due, 1.0))));

    const int64_t next = status.frame + static_cast<int64_t>(frames);
    const bool wraps = next >= prepared->frame_count && request.repeats && !request.is_interacting;
    must_rewind = must_rewind || wraps;
    go_to(wraps ? 0 : next);
}

/// Steps towards the current frame for one slice, and returns whether it arrived.
bool Player::State::simulate() {
    if (std::exchange(has_new_scene, false)) {
        prepared.emplace(*request.scene, request.assets_version);
        seekable.configure(prepared->setup, prepared->simulation_key);
    }
    const bool is_seeking = must_rewind || status.catch_up_time;
    if (must_rewind || must_clear_snow) renderers.invalidate_snow();
    if (std::exchange(must_rewind, false)) seekable.rewind(time());
    const double from = seekable.time();
    const Stopwatch step_timer;
    is_at_frame = seekable.advance_to(time(), is_seeking && request.is_interacting ? 0 : 2 * work_slice_seconds);
    const double frames = std::abs(seekable.time() - from) * fps().per_second();
    if (frames > 0.5) update_moving_average(status.simulate_seconds, step_timer.seconds() / frames);
    if (is_at_frame && std::exchange(must_clear_snow, false)) seekable.clear_snow();
    if (is_seeking) since_frame.lap();

    status.catch_up_time = is_at_frame ? std::nullopt : std::optional(seekable.time());
    status.is_live = seekable.is_live();
    status.checkpoint_times = seekable.checkpoint_times();
    status.checkpoint_bytes = seekable.checkpoint_bytes();
    return is_at_frame;
}

Player::State::FrameQuality Player::State::next_quality() const {
    if (request.is_interacting || !is_at_frame) return FrameQuality::draft;
    // The very first frame is refined before playback starts, so that a pause finds its renderer ready.
    if (request.is_playing)
        return frame_quality == FrameQuality::draft && !has_drawn_exact ? FrameQuality::exact : FrameQuality::draft;

    if (frame_quality == FrameQuality::stale) {
        const bool is_exact_fast =
            exact_seconds < max_exact_latency && renderers.is_ready_for_exact(*prepared, frame_request());
        return is_exact_fast ? FrameQuality::exact : FrameQuality::draft;
    }
    return FrameQuality::exact;
}

RendererCache::DrawStats Player::State::draw_at_quality(Image& image) {
    Simulation& simulation = seekable.simulation();
    if (frame_quality == FrameQuality::exact)
        return renderers.draw_exact(*prepared, simulation, frame_request(), image);
    return renderers.draw_draft(*prepared, simulation, frame_request(), dynamic_quality.quality(),
                                request.is_interacting, image);
}

Image Player::State::draw() {
    const Simulation& simulation = seekable.simulation();
    frame_quality = next_quality();
    const bool is_full_quality = frame_quality != FrameQuality::draft;
    status.resolution_scale = is_full_quality ? 1 : dynamic_quality.quality().resolution_scale;
    Image image;
    const RendererCache::DrawStats stats = draw_at_quality(image);
    const RenderTimings& seconds = stats.seconds;
    const double pixel_seconds = seconds.world + seconds.rasterizer + seconds.post;
    if (is_running() && !request.is_interacting && !is_full_quality)
        dynamic_quality.record_frame(pixel_seconds, seconds.splats, request.size.height);
    if (frame_quality == FrameQuality::exact) {
        exact_seconds = pixel_seconds + seconds.splats - (prepared->render_scene.world.is_static() ? seconds.world : 0);
        has_drawn_exact = true;
        since_frame.lap();
    }

    for (const auto stage :
         {&RenderTimings::world, &RenderTimings::splats, &RenderTimings::rasterizer, &RenderTimings::post}) {
        update_moving_average(status.draw_seconds.*stage, seconds.*stage);
    }
    if (!request.is_playing) status.draw_seconds = seconds;
    if (request.is_playing && is_full_quality) status.draw_seconds = {};
    std::atomic<size_t> particles = 0;
    if (is_full_quality) simulation.visit([&](const Simulation::Chunk& part) { particles += part.batch.count(); });
    status.particles = is_full_quality ? particles.load() : simulation.row_capacity();
    status.view_time = frame_request().time;
    status.view = View(frame_request().camera, request.size, status.view_time);
    since_draw.lap();
    must_probe_wind = true;
    status.decimation = stats.decimation;
    return image;
}

std::string Player::State::save_screenshot() {
    const std::filesystem::path path =
        unused_screenshot_path(*std::exchange(pending_screenshot, std::nullopt), status.frame);
    try {
        FrameRequest full_size_request = frame_request();
        full_size_request.size = prepared->render_scene.size;
        Frame frame;
        RendererCache().draw_exact(*prepared, seekable.simulation(), full_size_request, frame.srgb8);
        const OutputSettings& output = request.scene->output;
        AtomicFile file(path);
        write_png(
            frame,
            {.size = full_size_request.size, .alpha = output.transparent ? std::optional(output.alpha) : std::nullopt},
            file);
        file.commit();
        since_frame.lap();
        return "Saved " + path.string();
    } catch (const MachineError& error) {
        return error.what();
    }
}

PlayerUpdate Player::State::run_slice() {
    if (is_running() && is_at_frame && frame_quality != FrameQuality::stale && !pending_screenshot && is_due())
        advance_with_clock();
    PlayerUpdate update;
    if (is_at_frame || simulate()) {
        if (pending_screenshot) {
            update.message = save_screenshot();
        } else if (frame_quality == FrameQuality::stale || !must_probe_wind) {
            update.image = draw();
        }
        if (std::exchange(must_probe_wind, false)) {
            const std::optional<size_t> emitter = request.wind_probe_emitter;
            status.wind_samples.clear();
            if (emitter && status.view) status.wind_samples = probe_wind(seekable.simulation(), *emitter, *status.view);
        }
    } else if (request.is_interacting || (!has_drawn_exact && since_draw.seconds() > warmup_redraw_seconds)) {
        // Scrubbing shows the nearest checkpoint at once, and the first warm-up is shown as it progresses.
        update.image = draw();
        frame_quality = FrameQuality::stale;
    }
    status.is_exact = frame_quality == FrameQuality::exact;
    update.status = status;
    return update;
}

Player::Player() : state_(std::make_unique<State>()) {}

Player::~Player() = default;

void Player::set_request(PlayerRequest request) {
    State& state = *state_;
    const PlayerRequest previous = std::exchange(state.request, std::move(request));
    const PlayerRequest& current = state.request;
    const bool has_new_scene = current.scene != previous.scene;
    const bool seeks = current.seek_number != previous.seek_number;

    int64_t frame = state.status.frame;
    if (previous.scene && previous.scene->output.fps != state.fps())
        frame = state.fps().frames_in(previous.scene->output.fps.time_of(frame));
    if (seeks && current.seek_frame) frame = *current.seek_frame;
    const int64_t steps = current.steps - (seeks ? 0 : previous.steps);
    const bool clears_snow = current.snow_clear_count > (seeks ? 0 : previous.snow_clear_count);
    frame += steps;
    if (has_new_scene || seeks || steps > 0 || clears_snow || current.size != previous.size ||
        current.shows_snow != previous.shows_snow || current.orbit_camera != previous.orbit_camera) {
        state.go_to(frame);
        state.has_new_scene = state.has_new_scene || has_new_scene || !state.status.error.empty();
        state.must_rewind = state.must_rewind || seeks;
        state.status.error.clear();
    }
    if (current.shows_snow != previous.shows_snow) state.renderers.invalidate_snow();
    if (current.wind_probe_emitter != previous.wind_probe_emitter) state.must_probe_wind = true;
    if (seeks || clears_snow) state.must_clear_snow = clears_snow;
    if (current.screenshot_count != previous.screenshot_count) state.pending_screenshot = current.scene_name;
    if (current.is_playing && !previous.is_playing) state.since_frame.lap();
    state.status.request_number = current.sequence_number;
    state.status.seek_number = current.seek_number;
    state.status.steps = current.steps;
    state.must_acknowledge = true;
}

double Player::seconds_until_due() const {
    const State& state = *state_;
    if (!state.request.scene || !state.status.error.empty()) return infinity;
    if (state.frame_quality == State::FrameQuality::stale || state.pending_screenshot || state.must_probe_wind)
        return 0;
    if (state.is_running()) {
        return std::max(0.0, (1 - state.clock_lead) / state.fps().per_second() - state.since_frame.seconds());
    }
    if (state.frame_quality == State::FrameQuality::exact || state.request.is_interacting) return infinity;

    return std::max(0.0, seconds_before_refining - state.since_change.seconds());
}

std::optional<PlayerUpdate> Player::run_slice() {
    State& state = *state_;
    const bool must_acknowledge = std::exchange(state.must_acknowledge, false);
    if (seconds_until_due() > 0) return must_acknowledge ? std::optional(PlayerUpdate{state.status}) : std::nullopt;
    try {
        return state.run_slice();
    } catch (const std::bad_alloc&) {
        state.status.error = "out of memory; lower the detail";
    } catch (const std::exception& error) {
        state.status.error = error.what();
    }
    state.seekable = SeekableSimulation(checkpoint_budget);
    state.renderers = {};
    state.status.catch_up_time.reset();
    return PlayerUpdate{state.status};
}

}  // namespace plume::preview
