#include "job/render_job.h"

#include <fmt/format.h>

#include "core/memory.h"
#include "core/parallel.h"
#include "job/drawing.h"
#include "job/encoders.h"
#include "job/flipbook_job.h"
#include "job/progress.h"
#include "job/render_plan.h"
#include "job/resume.h"
#include "job/scene_clip.h"
#include "scene/forecast.h"
#include "scene/scene.h"

namespace plume {
namespace {

/// Each thread holds a frame and its compressed copies, and more would only wait for the renderer.
constexpr int most_encoder_threads = 16;

std::string frames_text(const FrameSet& frames, Size size) {
    const std::string drawn =
        frames.count() == 1 ? fmt::format("frame {}", frames.from(frames.first)) : counted(frames.count(), "frame");
    const std::string kept =
        frames.gaps.empty() ? "" : fmt::format(", besides {} that were there,", frames.gaps.size());
    return fmt::format("{} of {}x{}{}", drawn, size.width, size.height, kept);
}

}  // namespace

void run(const RenderJob& job, const Scene& scene) {
    if (scene.output.flipbook) return run_flipbook(job, scene);
    const Stopwatch clock;
    Clip clip = clip_of(scene, job);
    RenderPlan plan = plan_render(job, clip);
    refuse_if_too_large(scene, clip.fps.time_of(plan.frames.last), Work::render, spare_memory());
    Drawing drawing(job, scene, plan.forms(clip), clock);
    clip.asked = plan.asked;
    clip.renderer = drawing.device();
    if (job.resume) skip_written(plan, clip, job.quiet);

    std::vector<Encoders::Outlet> outlets;
    std::vector<std::string> names;
    for (const auto& [destination, frames] : plan.deliveries) {
        if (frames.count() == 0) continue;
        outlets.push_back({destination.open(clip), frames});
        names.push_back(destination.name());
    }
    Encoders encoders(std::move(outlets), std::min(thread_count(), most_encoder_threads));

    const auto hand_on = [&](int64_t frame) {
        drawing.renderer().read(encoders.next_frame());
        encoders.submit(frame);
    };
    const auto time_of = [&](int64_t frame) { return clip.fps.time_of(frame); };
    const auto finish = [&] { encoders.finish(plan.frames.count(), job.quiet); };
    drawing.draw(plan.frames, {.time_of = time_of, .on_drawn = hand_on, .rescue = finish});
    finish();
    drawing.report(names, frames_text(plan.frames, clip.size), encoders.seconds());
}

}  // namespace plume
