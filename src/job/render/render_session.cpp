#include "job/render/render_session.h"

#include <fmt/format.h>

#include <cmath>
#include <deque>

#include "core/memory.h"
#include "core/parallel.h"
#include "core/strings.h"
#include "scene/scene.h"

namespace plume {

namespace {

gl::DeviceChoice spread_over_gpus(const RenderJob& job) {
    gl::DeviceChoice choice = job.device;
    if (job.shard) choice.turn = static_cast<size_t>(job.shard->number - 1);
    return choice;
}

}  // namespace

RenderSession::RenderSession(const RenderJob& job, const Scene& scene, PixelFormats formats, Stopwatch clock,
                             const JobContext& context)
    : clock_(clock),
      context_(context),
      fps_(scene.output.fps),
      retime_(scene.retime),
      gl_context_(spread_over_gpus(job)),
      renderer_(to_render_scene(scene), job.rasterizer, formats),
      driver_(to_simulation_setup(scene), context.cancel, scene.retime.has_value()),
      stats_file_(job.stats, context.cancel) {
    if (!job.checkpoints.empty()) checkpoints_.emplace(job.checkpoints, scene, job);
}

void RenderSession::draw(const FrameSet& numbers, const Callbacks& callbacks) {
    if (numbers.count() == 0) return;
    const WatchdogScope watchdog(context_, callbacks.save_partial);
    int64_t next = numbers.first_at_or_after(numbers.first);
    const auto time_of = [&](int64_t number) { return retime_.scene_time(callbacks.time_of(number)); };
    if (checkpoints_) {
        double earliest = time_of(next);  // a retimed clip may run backwards
        for (int64_t number = next; number <= numbers.last; ++number) earliest = std::min(earliest, time_of(number));
        driver_.start_from(*checkpoints_, earliest);
    }
    driver_.seek(time_of(next), context_.sink);
    Progress progress(context_.sink, "rendering", numbers.count(), "frames");
    std::deque<int64_t> in_flight;
    const auto read_oldest = [&] {
        callbacks.on_drawn(in_flight.front());
        in_flight.pop_front();
        if (frames_read_ == 0) release_free_memory();  // of loading and setting up, before the encoders fill
        progress.set_done(++frames_read_);
    };
    const auto draw_captured = [&] {
        renderer_.draw();
        if (in_flight.size() == renderer_.frames_in_flight()) read_oldest();
    };

    while (next <= numbers.last && !context_.cancel.is_cancelled()) {
        const double time = time_of(next);
        const double speed = retime_.speed(callbacks.time_of(next));
        renderer_.capture(driver_.simulation(), std::llround(time * fps_.per_second()), time, speed);
        if (callbacks.on_capture) callbacks.on_capture(next, driver_.simulation(), time, speed);
        in_flight.push_back(next);
        next = numbers.first_at_or_after(next + 1);
        run_concurrently(draw_captured, [&] {
            if (next > numbers.last) return;
            driver_.advance_to(time_of(next));
            if (pays_to_capture_ahead(thread_count()) && !context_.cancel.is_cancelled())
                renderer_.capture_ahead(driver_.simulation(), time_of(next), retime_.speed(callbacks.time_of(next)));
        });
    }
    while (!in_flight.empty()) read_oldest();
}

std::string RenderSession::device() const {
    return fmt::format("{} with the {} splatter", gl::current_driver().renderer,
                       rasterizer_names[static_cast<size_t>(renderer_.rasterizer())]);
}

void RenderSession::report(const std::vector<std::string>& outputs, std::string_view what, double encode_seconds) {
    stats_file_.write(driver_, clock_.seconds(),
                      RenderStats{frames_read_, gl::current_driver().renderer, renderer_.rasterizer(),
                                  renderer_.timings(), encode_seconds});
    context_.report(MessageKind::summary,
                    fmt::format("Wrote {}: {} in {}, on {}{}", outputs.empty() ? "nothing" : prose_list(outputs, "and"),
                                what, duration_text(clock_.seconds()), device(),
                                gl::current_driver().is_software ? "; OpenGL is software, so no GPU was used" : ""));
}

}  // namespace plume
