#include "job/render/render_session.h"

#include <fmt/format.h>

#include <cmath>
#include <deque>

#include "core/parallel.h"
#include "core/strings.h"
#include "job/progress.h"
#include "scene/scene.h"

namespace plume {

RenderSession::RenderSession(const RenderJob& job, const Scene& scene, PixelFormats forms, Stopwatch clock)
    : clock_(clock),
      quiet_(job.quiet),
      fps_(scene.output.fps),
      renderer_(to_render_scene(scene), job.rasterizer, forms),
      driver_(to_simulation_settings(scene)),
      stats_file_(job.stats) {}

void RenderSession::draw(const FrameSet& numbers, const Callbacks& callbacks) {
    until_first_draw_.reset();
    if (numbers.count() == 0) return;
    const Watchdog watchdog(callbacks.save_partial);
    int64_t next = numbers.first_at_or_after(numbers.first);
    driver_.seek(callbacks.time_of(next), quiet_);
    Progress progress("Rendering", numbers.count(), "frames", quiet_);
    std::deque<int64_t> in_flight;
    const auto read_oldest = [&] {
        callbacks.on_drawn(in_flight.front());
        in_flight.pop_front();
        progress.show(++read_);
    };
    const auto draw_captured = [&] {
        renderer_.draw();
        if (in_flight.size() == renderer_.frames_in_flight()) read_oldest();
    };

    while (next <= numbers.last && InterruptWatch::signal() == 0) {
        const double time = callbacks.time_of(next);
        renderer_.capture(driver_.simulation(), std::llround(time * fps_.per_second()), time);
        if (callbacks.on_capture) callbacks.on_capture(next, driver_.simulation());
        in_flight.push_back(next);
        next = numbers.first_at_or_after(next + 1);
        run_concurrently(draw_captured, [&] {
            if (next <= numbers.last) driver_.advance_to(callbacks.time_of(next));
        });
    }
    while (!in_flight.empty()) read_oldest();
}

std::string RenderSession::device() const {
    return fmt::format("{} with the {} splatter", gl::current_driver().renderer,
                       rasterizer_names[static_cast<size_t>(renderer_.rasterizer())]);
}

void RenderSession::report(const std::vector<std::string>& outputs, std::string_view what, double encode_seconds) {
    stats_file_.write(
        driver_, clock_.seconds(),
        RenderStats{read_, gl::current_driver().renderer, renderer_.rasterizer(), renderer_.timings(), encode_seconds});
    if (quiet_) return;
    print_line(fmt::format("Wrote {}: {} in {}, on {}", outputs.empty() ? "nothing" : prose_list(outputs, "and"), what,
                           duration_text(clock_.seconds()), device()));
}

}  // namespace plume
