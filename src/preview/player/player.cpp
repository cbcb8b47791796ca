#include "preview/player/player.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "core/errors.h"
#include "gl/context.h"
#include "media/image/png.h"
#include "media/output/atomic_file.h"
#include "preview/player/frame_cache.h"
#include "preview/player/renderer_cache.h"
#include "preview/player/seekable_simulation.h"
#include "scene/scene.h"

namespace plume::preview {
namespace {

constexpr size_t checkpoint_budget = size_t{384} << 20U;
constexpr size_t frame_cache_budget = size_t{512} << 20U;
/// How long the simulation runs before the next request is read.
constexpr double work_slice_seconds = 0.08;
/// A machine that falls further behind than this plays in slow motion instead of skipping ahead.
constexpr double max_catch_up_seconds = 0.3;
/// An exact frame cannot be interrupted, so it waits until input has stopped for this long.
constexpr double seconds_before_refining = 0.15;
/// After a clean frame there is little left to gain, and more to lose if the user moves on.
constexpr double seconds_before_exact = 0.8;
/// Volumes stay coarse for this long after an edit, and then until a pause or the end of the clip.
constexpr double coarse_seconds = 3;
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

}  // namespace

struct Player::State {
    /// Of the image on screen, in order of refinement.
    enum class FrameQuality { stale, draft, clean, exact };

    State(RasterizerKind kind, bool on_device) : rasterizer(kind), keeps_on_device(on_device) {}

    RasterizerKind rasterizer;
    bool keeps_on_device;

    PlayerRequest request;
    std::optional<PreparedScene> prepared;
    SeekableSimulation seekable{checkpoint_budget};
    RendererCache renderers{rasterizer, keeps_on_device};
    FrameCache cache{frame_cache_budget};
    std::string fine_simulation_key;
    DynamicQuality dynamic_quality{gl::current_driver().is_software};
    PlayerStatus status;

    bool has_new_scene = false;
    bool must_rewind = false;
    bool must_clear_snow = false;
    bool must_probe = false;
    bool is_behind_cache = false;  ///< Cached frames have been shown since the simulation last moved.
    bool was_changed_this_pass = false;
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
    Stopwatch since_edit;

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

    bool is_coarse() const { return status.cell_scale > 1; }
    bool is_done_with_coarse() const {
        return is_coarse() && !request.is_interacting && since_edit.seconds() >= coarse_seconds;
    }
    bool uses_cache() const { return !request.probes.needs_simulation() && !must_clear_snow; }

    void go_to(int64_t frame);
    void configure();
    void leave_coarse();
    int64_t frames_to_advance(double frames_due);
    DisplayFramePointer show_cached();
    void describe_frame(const FrameCache::Entry& entry, double frame_time);
    void advance_with_clock();
    bool simulate();
    FrameQuality next_quality() const;
    RendererCache::DrawStats draw_at_quality(DisplayFrame& frame);
    DisplayFramePointer draw();
    std::string save_screenshot();
    PlayerUpdate run_slice();
};

void Player::State::go_to(int64_t frame) {
    status.frame = frame;
    is_at_frame = false;
    frame_quality = FrameQuality::stale;
    status.is_exact = status.is_clean = false;
    since_change.lap();
}

/// Frames are skipped to keep real time while the scene is being tuned, or if they could not be kept. Otherwise each is
/// drawn, so that the next pass plays from the cache.
int64_t Player::State::frames_to_advance(double frames_due) {
    const int64_t next = status.frame + 1;
    const double max_frames =
        std::max(1.0, std::floor(std::min(frames_due, max_catch_up_seconds * fps().per_second())));
    int64_t cached = 0;
    while (uses_cache() && static_cast<double>(cached) < max_frames && cache.find(next + cached) != nullptr) ++cached;
    status.is_caching = cached == 0 && uses_cache() && !was_changed_this_pass && !seekable.is_live() &&
                        next <= prepared->frame_count && cache.has_room_for(next);
    if (cached > 0 || status.is_caching) return std::max<int64_t>(cached, 1);

    // If simulating is itself too slow, skipping more frames would only lower the display rate.
    return static_cast<int64_t>(
        std::clamp(work_slice_seconds / std::max(status.simulate_seconds, 1e-6), 1.0, max_frames));
}

void Player::State::advance_with_clock() {
    const double wall_seconds = since_frame.lap();
    const double frames_due = clock_lead + wall_seconds * fps().per_second();
    const int64_t frames = frames_to_advance(frames_due);
    clock_lead = std::clamp(frames_due - static_cast<double>(frames), 0.0, 1.0);
    update_moving_average(status.frames_per_second, 1 / wall_seconds);
    update_moving_average(status.speed,
                          std::min(1.0, static_cast<double>(frames) / std::floor(std::max(frames_due, 1.0))));

    const bool wraps = status.frame + frames >= prepared->frame_count && request.repeats && !request.is_interacting;
    must_rewind = must_rewind || wraps;
    was_changed_this_pass = was_changed_this_pass && !wraps;
    go_to(wraps ? 0 : status.frame + frames);
    if (wraps && is_done_with_coarse()) leave_coarse();
}

void Player::State::leave_coarse() {
    status.cell_scale = 1;
    has_new_scene = must_rewind = true;
    cache.clear();
    go_to(status.frame);
}

/// An edit that moves the particles or the gas switches to coarse volumes.
void Player::State::configure() {
    prepared.emplace(*request.scene, request.assets_version);
    const std::string previous_key = std::exchange(fine_simulation_key, prepared->simulation_key);
    const bool is_edit = !previous_key.empty() && previous_key != fine_simulation_key;
    if (is_edit) since_edit.lap();
    if (is_edit || is_coarse()) {
        Scene coarse = *request.scene;
        const double cell_scale = coarsen_volumes(coarse);
        if (cell_scale > 1) prepared.emplace(coarse, request.assets_version);
        // The gas cannot be carried over to another grid.
        must_rewind = std::exchange(status.cell_scale, cell_scale) != cell_scale || must_rewind;
    }
    seekable.configure(prepared->setup, prepared->simulation_key);
}

/// Steps towards the current frame for one slice, and returns whether it arrived.
bool Player::State::simulate() {
    if (std::exchange(is_behind_cache, false) && !must_rewind) {
        renderers.invalidate_snow();
        seekable.rewind(time());
        if (has_new_scene)
            seekable.advance_to(time(), infinity);  // a live edit applies to the particles that are shown
    }
    if (std::exchange(has_new_scene, false)) configure();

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
    if (request.is_interacting || !is_at_frame || is_coarse()) return FrameQuality::draft;
    // The very first frame is refined before playback starts, so that a pause finds its renderer ready.
    if (request.is_playing)
        return frame_quality == FrameQuality::draft && !has_drawn_exact ? FrameQuality::exact : FrameQuality::draft;

    const bool is_ready = renderers.is_ready_for_exact(*prepared, frame_request());
    if (frame_quality == FrameQuality::stale)
        return is_ready && exact_seconds < max_exact_latency ? FrameQuality::exact : FrameQuality::draft;
    const bool goes_by_clean =
        frame_quality == FrameQuality::draft && !is_ready && renderers.is_ready_for_clean(*prepared, frame_request());
    return goes_by_clean ? FrameQuality::clean : FrameQuality::exact;
}

RendererCache::DrawStats Player::State::draw_at_quality(DisplayFrame& frame) {
    Simulation& simulation = seekable.simulation();
    if (frame_quality == FrameQuality::exact)
        return renderers.draw_exact(*prepared, simulation, frame_request(), frame);
    if (frame_quality == FrameQuality::clean)
        return renderers.draw_clean(*prepared, simulation, frame_request(), frame);
    return renderers.draw_draft(*prepared, simulation, frame_request(), dynamic_quality.quality(),
                                request.is_interacting, frame);
}

void Player::State::describe_frame(const FrameCache::Entry& entry, double frame_time) {
    status.resolution_scale = entry.resolution_scale;
    status.decimation = entry.decimation;
    status.particles = entry.particles;
    status.view_time = frame_time;
    status.view = View(frame_request().camera, request.size, frame_time);
    must_probe = true;
}

/// Null unless the cache has the frame.
DisplayFramePointer Player::State::show_cached() {
    const bool may_use = frame_quality == FrameQuality::stale && uses_cache() && !pending_screenshot;
    const FrameCache::Entry* entry = may_use ? cache.find(status.frame) : nullptr;
    if (entry == nullptr) return nullptr;

    frame_quality = entry->is_exact ? FrameQuality::exact : FrameQuality::draft;
    is_behind_cache = true;
    must_rewind = false;  // nothing is cached of a live run, so catching up does all that a rewind would
    status.catch_up_time.reset();
    describe_frame(*entry, time());
    return entry->frame;
}

DisplayFramePointer Player::State::draw() {
    const Simulation& simulation = seekable.simulation();
    frame_quality = next_quality();
    const bool is_full_quality = frame_quality != FrameQuality::draft;
    const double resolution_scale = is_full_quality ? 1 : dynamic_quality.quality().resolution_scale;

    const auto frame = std::make_shared<DisplayFrame>();
    const RendererCache::DrawStats stats = draw_at_quality(*frame);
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
    const FrameCache::Entry entry{frame, frame_quality == FrameQuality::exact, resolution_scale, stats.decimation,
                                  is_full_quality ? particles.load() : simulation.row_capacity()};
    if (is_at_frame && !seekable.is_live()) cache.insert(status.frame, entry);
    describe_frame(entry, frame_request().time);
    since_draw.lap();
    return frame;
}

std::string Player::State::save_screenshot() {
    const std::filesystem::path path =
        unused_screenshot_path(*std::exchange(pending_screenshot, std::nullopt), status.frame);
    try {
        FrameRequest full_size_request = frame_request();
        full_size_request.size = prepared->render_scene.size;
        DisplayFrame drawn;
        RendererCache(rasterizer).draw_exact(*prepared, seekable.simulation(), full_size_request, drawn);
        const Frame frame{.srgb8 = std::move(drawn.image)};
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
    if (is_running() && frame_quality != FrameQuality::stale && !pending_screenshot && is_due()) advance_with_clock();
    if (is_coarse() && (pending_screenshot || (!request.is_playing && is_done_with_coarse()))) leave_coarse();

    PlayerUpdate update{.frame = show_cached()};
    const bool only_probes = frame_quality != FrameQuality::stale && must_probe && !pending_screenshot;
    const bool has_work = !update.frame && !(only_probes && uses_cache());
    if (has_work && (is_at_frame || simulate())) {
        if (pending_screenshot) {
            update.message = save_screenshot();
        } else if (!only_probes) {
            update.frame = draw();
        }
    } else if (has_work && frame_quality == FrameQuality::stale &&
               (request.is_interacting || (!has_drawn_exact && since_draw.seconds() > warmup_redraw_seconds))) {
        // Scrubbing shows the nearest checkpoint at once, and the first warm-up is shown as it progresses.
        update.frame = draw();
        frame_quality = FrameQuality::stale;
    }

    if (must_probe && status.view && (is_at_frame || !request.probes.needs_simulation())) {
        status.probes = std::make_shared<const Probes>(
            take_probes(request.probes, seekable.simulation(), prepared->render_scene, *status.view, status.view_time));
        must_probe = false;
    }
    status.is_exact = frame_quality == FrameQuality::exact;
    status.is_clean = frame_quality >= FrameQuality::clean;
    status.cached_frames = cache.ranges();
    status.cache_bytes = cache.bytes();
    update.status = status;
    return update;
}

Player::Player(RasterizerKind rasterizer, bool keeps_on_device)
    : state_(std::make_unique<State>(rasterizer, keeps_on_device)) {}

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
    const bool looks_different = has_new_scene || clears_snow || current.shows_snow != previous.shows_snow ||
                                 current.orbit_camera != previous.orbit_camera;
    if (looks_different || current.size != previous.size) state.cache.clear();
    if (looks_different || seeks)
        state.was_changed_this_pass = !seeks && previous.scene != nullptr && current.is_playing;
    if (seeks || (current.is_playing && !previous.is_playing)) state.cache.set_start(frame);
    if (looks_different || seeks || steps > 0 || current.size != previous.size) {
        state.go_to(frame);
        state.has_new_scene = state.has_new_scene || has_new_scene || !state.status.error.empty();
        state.must_rewind = state.must_rewind || seeks;
        state.status.error.clear();
    }
    if (current.shows_snow != previous.shows_snow) state.renderers.invalidate_snow();
    if (current.probes != previous.probes) state.must_probe = true;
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
    if (state.frame_quality == State::FrameQuality::stale || state.pending_screenshot || state.must_probe) return 0;
    if (state.is_running()) {
        return std::max(0.0, (1 - state.clock_lead) / state.fps().per_second() - state.since_frame.seconds());
    }
    if (state.frame_quality == State::FrameQuality::exact || state.request.is_interacting) return infinity;

    if (state.is_coarse()) return std::max(0.0, coarse_seconds - state.since_edit.seconds());
    const bool is_clean = state.frame_quality == State::FrameQuality::clean;
    return std::max(0.0, (is_clean ? seconds_before_exact : seconds_before_refining) - state.since_change.seconds());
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
    state.renderers = RendererCache(state.rasterizer, state.keeps_on_device);
    state.cache.clear();
    state.is_behind_cache = false;
    state.status.catch_up_time.reset();
    return PlayerUpdate{state.status};
}

}  // namespace plume::preview
