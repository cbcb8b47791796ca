#include "preview/player.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "core/errors.h"
#include "gl/context.h"
#include "media/pending_file.h"
#include "media/png.h"
#include "preview/playback.h"
#include "preview/projector.h"
#include "scene/scene.h"

namespace plume::preview {
namespace {

constexpr size_t checkpoint_budget = size_t{384} << 20U;
/// How long the simulation runs before the next request is read.
constexpr double stint_seconds = 0.08;
/// A machine that falls further behind than this plays in slow motion instead of skipping ahead.
constexpr double longest_leap = 0.3;
/// An exact frame cannot be interrupted, so it waits until input has stopped for this long.
constexpr double seconds_before_refining = 0.15;
constexpr double seconds_between_glimpses = 0.5;
constexpr double seconds_before_fine_world = 0.3;
/// In seconds. An exact frame that takes longer is preceded by a draft.
constexpr double longest_wait_for_exact = 0.25;

std::filesystem::path free_screenshot_name(const std::string& name, int64_t frame) {
    std::filesystem::path path = fmt::format("{}-{:04}.png", name, frame);
    std::error_code ignored;
    for (int copy = 2; std::filesystem::exists(path, ignored); ++copy) {
        path = fmt::format("{}-{:04}-{}.png", name, frame, copy);
    }
    return path;
}

void blend_in(double& average, double sample) {
    average += 0.2 * (sample - average);
}

/// Samples the air velocity that `emitter` feels, on a grid facing the camera at the depth of its target.
std::vector<std::pair<Vec3, Vec3>> probe_wind(const Simulation& simulation, size_t emitter, const View& view) {
    constexpr int rows = 15;
    const double pitch = view.height_at(view.target_depth) / rows;
    const int columns = std::clamp<int>(rows * view.size.width / view.size.height, 1, block_capacity / rows);
    std::vector<Vec3> places;
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            const Vec3 offset = (column - 0.5 * (columns - 1)) * view.right + (row - 0.5 * (rows - 1)) * view.down;
            places.push_back(view.eye + view.target_depth * view.forward + pitch * offset);
        }
    }
    const std::vector<Vec3> velocities = simulation.air_at(emitter, places);
    std::vector<std::pair<Vec3, Vec3>> wind;
    for (size_t index = 0; index < places.size(); ++index) wind.emplace_back(places[index], velocities[index]);
    return wind;
}

}  // namespace

struct Player::State {
    /// Of the image on screen, in order of refinement. An aliased frame is exact but for the world's supersampling.
    enum class Shown { stale, quick, sharp, exact };

    Order order;
    std::optional<Take> take;
    Playback playback{checkpoint_budget};
    Projector projector;
    Governor governor{gl::current_driver().is_software};
    Status status;

    bool has_new_scene = false;
    bool must_rewind = false;
    bool must_clear_snow = false;
    bool must_probe = false;
    bool must_answer = false;
    bool has_been_exact = false;
    double exact_seconds = infinity;  ///< What the last exact frame took to draw.
    std::optional<std::string> screenshot;
    Shown shown = Shown::stale;
    bool has_arrived = false;  ///< The simulation has reached `status.frame`.
    double lead = 0;  ///< How far the wall clock is ahead of the frame, in frames.
    Stopwatch since_frame;
    Stopwatch since_change;
    Stopwatch since_picture;

    FrameRate fps() const { return order.scene->output.fps; }
    double time() const { return fps().time_of(status.frame); }
    bool is_running() const { return order.is_playing && (has_been_exact || order.is_adjusting); }
    bool is_due() const { return lead + since_frame.seconds() * fps().per_second() >= 1; }
    Sight sight() const {
        const Camera& own = order.scene->camera;
        return {status.frame, has_arrived ? time() : playback.time(), order.view ? order.view->camera(own) : own,
                order.size, order.shows_snow};
    }

    void go_to(int64_t frame);
    void follow_clock();
    bool simulate();
    Shown next_quality() const;
    Projector::Figures project(Image& image);
    Image draw();
    std::string save_screenshot();
    News work();
};

void Player::State::go_to(int64_t frame) {
    status.frame = frame;
    has_arrived = false;
    shown = Shown::stale;
    status.is_exact = false;
    since_change.lap();
}

/// Moves on by as many frames as real time calls for, skipping those between.
void Player::State::follow_clock() {
    const double wall = since_frame.lap();
    const double per_second = fps().per_second();
    const double owed = lead + wall * per_second;
    // If simulating is itself too slow, skipping more frames would only lower the display rate.
    const double affordable = stint_seconds / std::max(status.simulate_seconds, 1e-6);
    const double frames = std::max(1.0, std::floor(std::min({owed, longest_leap * per_second, affordable})));
    lead = std::clamp(owed - frames, 0.0, 1.0);
    blend_in(status.frames_per_second, 1 / wall);
    blend_in(status.speed, std::min(1.0, frames / std::floor(std::max(owed, 1.0))));

    const int64_t next = status.frame + static_cast<int64_t>(frames);
    const bool wraps = next >= take->frame_count && order.repeats && !order.is_adjusting;
    must_rewind = must_rewind || wraps;
    go_to(wraps ? 0 : next);
}

/// Steps towards the current frame for one slice, and returns whether it arrived.
bool Player::State::simulate() {
    if (std::exchange(has_new_scene, false)) {
        take.emplace(*order.scene, order.assets_edition);
        playback.set_up(take->setup, take->setup_key);
    }
    const bool is_seeking = must_rewind || status.catching_up;
    if (must_rewind || must_clear_snow) projector.forget_snow();
    if (std::exchange(must_rewind, false)) playback.rewind(time());
    const double from = playback.time();
    const Stopwatch stepping;
    has_arrived = playback.advance_to(time(), is_seeking && order.is_adjusting ? 0 : 2 * stint_seconds);
    const double frames = (playback.time() - from) * fps().per_second();
    if (frames > 0.5) blend_in(status.simulate_seconds, stepping.seconds() / frames);
    if (has_arrived && std::exchange(must_clear_snow, false)) playback.clear_snow();
    if (is_seeking) since_frame.lap();

    status.catching_up = has_arrived ? std::nullopt : std::optional(playback.time());
    status.is_live = playback.is_live();
    status.checkpoints = playback.checkpoint_times();
    status.checkpoint_bytes = playback.checkpoint_bytes();
    return has_arrived;
}

Player::State::Shown Player::State::next_quality() const {
    if (order.is_adjusting || !has_arrived) return Shown::quick;
    // The very first frame is refined before playback starts, so that a pause finds the supersampled world cached.
    if (order.is_playing) return shown == Shown::quick && !has_been_exact ? Shown::exact : Shown::quick;
    const bool lacks_world = projector.lacks_fine_world(*take, sight());
    if (shown == Shown::stale) {
        const bool is_prompt = exact_seconds < longest_wait_for_exact && projector.is_ready_for_exact(*take, sight());
        return is_prompt && !lacks_world ? Shown::exact : Shown::quick;
    }
    return shown == Shown::quick && lacks_world ? Shown::sharp : Shown::exact;
}

Projector::Figures Player::State::project(Image& image) {
    using enum Projector::Outlook;
    Simulation& simulation = playback.simulation();
    if (shown == Shown::exact) return projector.draw_exact(*take, simulation, sight(), image);
    if (shown == Shown::sharp) return projector.draw_sharp(*take, simulation, sight(), image);
    const auto outlook = order.is_adjusting ? dragged : (order.is_playing && has_been_exact ? steady : unsure);
    return projector.draw_quick(*take, simulation, sight(), governor.coarseness(), outlook, image);
}

Image Player::State::draw() {
    const Simulation& simulation = playback.simulation();
    shown = next_quality();
    const bool is_full = shown != Shown::quick;
    status.scale = is_full ? 1 : governor.coarseness().scale;
    Image image;
    const Projector::Figures figures = project(image);
    const Renderer::Seconds& seconds = figures.seconds;
    const double pixel_seconds = seconds.world + seconds.splatter + seconds.passes;
    if (is_running() && !order.is_adjusting && !is_full)
        governor.note(pixel_seconds, seconds.splats, order.size.height);
    if (shown == Shown::exact) {
        exact_seconds = pixel_seconds + seconds.splats - (take->staging.world.is_still() ? seconds.world : 0);
        has_been_exact = true;
        since_frame.lap();
    }
    if (shown == Shown::sharp) since_change.lap();

    for (const auto stage : {&Renderer::Seconds::world, &Renderer::Seconds::splats, &Renderer::Seconds::splatter,
                             &Renderer::Seconds::passes}) {
        blend_in(status.draw_seconds.*stage, seconds.*stage);
    }
    if (!order.is_playing) status.draw_seconds = seconds;
    if (order.is_playing && is_full) status.draw_seconds = {};
    std::atomic<size_t> particles = 0;
    if (is_full) simulation.visit([&](const Simulation::Part& part) { particles += part.batch.count(); });
    status.particles = is_full ? particles.load() : simulation.row_bound();
    status.view_time = sight().time;
    status.view = View(sight().camera, order.size, status.view_time);
    since_picture.lap();
    must_probe = true;
    status.one_in = figures.one_in;
    return image;
}

std::string Player::State::save_screenshot() {
    const std::filesystem::path path = free_screenshot_name(*std::exchange(screenshot, std::nullopt), status.frame);
    try {
        Sight whole = sight();
        whole.size = take->staging.size;
        Frame frame;
        Projector().draw_exact(*take, playback.simulation(), whole, frame.bytes);
        const Output& output = order.scene->output;
        PendingFile file(path);
        write_png(frame, {.size = whole.size, .alpha = output.transparent ? std::optional(output.alpha) : std::nullopt},
                  file);
        file.commit();
        since_frame.lap();
        return "Saved " + path.string();
    } catch (const MachineError& error) {
        return error.what();
    }
}

News Player::State::work() {
    if (is_running() && has_arrived && shown != Shown::stale && !screenshot && is_due()) follow_clock();
    News news;
    if (has_arrived || simulate()) {
        if (screenshot) {
            news.notice = save_screenshot();
        } else if (shown == Shown::stale || !must_probe) {
            news.picture = draw();
        }
        if (std::exchange(must_probe, false)) {
            const std::optional<size_t> emitter = order.windswept_emitter;
            status.wind.clear();
            if (emitter && status.view) status.wind = probe_wind(playback.simulation(), *emitter, *status.view);
        }
    } else if (order.is_adjusting || (!has_been_exact && since_picture.seconds() > seconds_between_glimpses)) {
        // Scrubbing shows the nearest checkpoint at once, and the first warm-up is shown as it progresses.
        news.picture = draw();
        shown = Shown::stale;
    }
    status.is_exact = shown == Shown::exact;
    news.status = status;
    return news;
}

Player::Player() : state_(std::make_unique<State>()) {}

Player::~Player() = default;

void Player::obey(Order order) {
    State& state = *state_;
    const Order last = std::exchange(state.order, std::move(order));
    const Order& now = state.order;
    const bool has_new_scene = now.scene != last.scene;
    const bool seeks = now.seek_number != last.seek_number;

    int64_t frame = state.status.frame;
    if (last.scene && last.scene->output.fps != state.fps())
        frame = state.fps().frames_in(last.scene->output.fps.time_of(frame));
    if (seeks && now.seek_frame) frame = *now.seek_frame;
    const int64_t steps = now.steps - (seeks ? 0 : last.steps);
    const bool clears_snow = now.snow_clearings > (seeks ? 0 : last.snow_clearings);
    frame += steps;
    if (has_new_scene || seeks || steps > 0 || clears_snow || now.size != last.size ||
        now.shows_snow != last.shows_snow || now.view != last.view) {
        state.go_to(frame);
        state.has_new_scene = state.has_new_scene || has_new_scene || !state.status.error.empty();
        state.must_rewind = state.must_rewind || seeks;
        state.status.error.clear();
    }
    if (now.shows_snow != last.shows_snow) state.projector.forget_snow();
    if (now.windswept_emitter != last.windswept_emitter) state.must_probe = true;
    if (seeks || clears_snow) state.must_clear_snow = clears_snow;
    if (now.screenshots != last.screenshots) state.screenshot = now.name;
    if (now.is_playing && !last.is_playing) state.since_frame.lap();
    state.status.order_number = now.number;
    state.status.seek_number = now.seek_number;
    state.status.steps = now.steps;
    state.must_answer = true;
}

double Player::seconds_until_due() const {
    const State& state = *state_;
    if (!state.order.scene || !state.status.error.empty()) return infinity;
    if (state.shown == State::Shown::stale || state.screenshot || state.must_probe) return 0;
    if (state.is_running()) {
        return std::max(0.0, (1 - state.lead) / state.fps().per_second() - state.since_frame.seconds());
    }
    if (state.shown == State::Shown::exact || state.order.is_adjusting) return infinity;
    const double rest = state.shown == State::Shown::sharp ? seconds_before_fine_world : seconds_before_refining;
    return std::max(0.0, rest - state.since_change.seconds());
}

std::optional<News> Player::work() {
    State& state = *state_;
    const bool must_answer = std::exchange(state.must_answer, false);
    if (seconds_until_due() > 0) return must_answer ? std::optional(News{state.status}) : std::nullopt;
    try {
        return state.work();
    } catch (const std::bad_alloc&) {
        state.status.error = "out of memory; lower the detail";
    } catch (const std::exception& error) {
        state.status.error = error.what();
    }
    state.playback = Playback(checkpoint_budget);
    state.projector = {};
    state.status.catching_up.reset();
    return News{state.status};
}

}  // namespace plume::preview
