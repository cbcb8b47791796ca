#include "job/render_job.h"

#include <fmt/format.h>

#include "core/parallel.h"
#include "gl/context.h"
#include "job/encoders.h"
#include "job/interrupt.h"
#include "job/playhead.h"
#include "job/progress.h"
#include "job/render_plan.h"
#include "job/stats.h"
#include "scene/scene.h"

namespace plume {
namespace {

/// Each holds a frame and its compressed copies, and more would only wait for the drawing.
constexpr int most_encoder_threads = 16;

std::vector<Encoders::Outlet> open_outlets(const RenderPlan& plan, const Clip& clip) {
    std::vector<Encoders::Outlet> outlets;
    outlets.reserve(plan.deliveries.size());
    for (const auto& [destination, frames] : plan.deliveries) outlets.push_back({destination.open(clip), frames});
    return outlets;
}

/// Draws each frame while the simulation moves on to the next and the encoders write those before.
/// Returns how many were handed to the encoders, which is fewer than asked only after an interrupt.
int64_t draw_frames(FrameRange frames, FrameRate fps, Playhead& playhead, Renderer& renderer, Encoders& encoders,
                    bool quiet) {
    playhead.seek(fps.time_of(frames.first), quiet);
    Progress progress("Rendering", frames.count(), "frames", quiet);
    int64_t drawn = 0;
    int64_t read = 0;
    const auto read_oldest = [&] {
        renderer.read(encoders.next_image());
        encoders.submit(frames.first + read++);
        progress.show(read);
    };
    const auto draw = [&] {
        renderer.draw();
        if (static_cast<size_t>(++drawn - read) == renderer.frames_in_flight()) read_oldest();
    };

    for (int64_t frame = frames.first; frame <= frames.last && InterruptWatch::signal() == 0; ++frame) {
        renderer.capture(playhead.simulation(), frame);
        overlap(draw, [&] {
            if (frame < frames.last) playhead.advance_to(fps.time_of(frame + 1));
        });
    }
    while (read < drawn) read_oldest();
    return read;
}

std::string interrupted_text(int64_t done, int64_t total, const std::vector<std::filesystem::path>& parts) {
    std::string text = fmt::format("interrupted after {} of {}", done, counted(total, "frame"));
    for (const std::filesystem::path& part : parts) text += fmt::format("; they are in {}", part.string());
    return text;
}

std::string finished_text(const RenderPlan& plan, const Clip& clip, const RenderStats& stats, double seconds) {
    std::vector<std::string_view> names;
    names.reserve(plan.deliveries.size());
    for (const RenderPlan::Delivery& delivery : plan.deliveries) names.emplace_back(delivery.destination.text());
    const std::string what =
        stats.frames == 1 ? fmt::format("frame {}", plan.frames.first) : counted(stats.frames, "frame");
    return fmt::format("Wrote {}: {} of {}x{} in {}, on {} with the {} splatter",
                       names.empty() ? "nothing" : fmt::format("{}", fmt::join(names, " and ")), what, clip.size.width,
                       clip.size.height, duration_text(seconds), stats.renderer,
                       splatter_names[static_cast<size_t>(stats.splatter)]);
}

}  // namespace

void run(const RenderJob& job, const Scene& scene) {
    const Stopwatch clock;
    const Clip clip{scene.output.size, scene.output.fps, scene.output.encoding};
    const RenderPlan plan = plan_render(job, clip, scene.frame_count());

    const InterruptWatch watch;
    const gl::Context context;
    Renderer renderer(staging_of(scene), job.splatter);
    Playhead playhead(setup_of(scene));
    StatsFile stats_file(job.stats);
    Encoders encoders(open_outlets(plan, clip), std::min(thread_count(), most_encoder_threads));

    const int64_t done = draw_frames(plan.frames, clip.fps, playhead, renderer, encoders, job.quiet);
    if (const int signal = InterruptWatch::signal()) {
        throw Interrupted(signal, interrupted_text(done, plan.frames.count(), encoders.finish_early()));
    }
    encoders.finish();

    const RenderStats stats{done, gl::current_driver().renderer, renderer.splatter(), renderer.seconds(),
                            encoders.seconds()};
    stats_file.write(playhead, clock.seconds(), stats);
    if (!job.quiet) tell(finished_text(plan, clip, stats, clock.seconds()));
}

}  // namespace plume
