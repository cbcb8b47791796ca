#include "job/render/render_job.h"

#include <fmt/format.h>

#include "core/memory.h"
#include "core/parallel.h"
#include "core/strings.h"
#include "job/analysis/resource_estimate.h"
#include "job/encoder_pool.h"
#include "job/flipbook/flipbook_job.h"
#include "job/render/render_plan.h"
#include "job/render/render_session.h"
#include "job/render/resume.h"
#include "job/render/scene_clip.h"
#include "scene/scene.h"

namespace plume {
namespace {

std::string frames_text(const FrameSet& frames, Size size) {
    const std::string drawn = frames.count() == 1 ? fmt::format("frame {}", frames.first_at_or_after(frames.first))
                                                  : counted(frames.count(), "frame");
    const std::string kept =
        frames.skipped.empty() ? "" : fmt::format(", besides {} that were there,", frames.skipped.size());
    return fmt::format("{} of {}x{}{}", drawn, size.width, size.height, kept);
}

}  // namespace

void run(const RenderJob& job, const Scene& scene, const JobContext& context) {
    if (scene.output.flipbook) return run_flipbook(job, scene, context);
    const Stopwatch clock;
    WatchdogScope setup_watchdog(context);
    ClipInfo clip = clip_of(scene, job);
    RenderPlan plan = plan_render(job, clip, !scene.output.passes.empty());
    if (job.is_dry_run)
        return context.report(MessageKind::summary, "Would render " + frames_text(plan.frames, clip.size));
    std::vector<Destination> destinations;
    for (const RenderPlan::Output& output : plan.outputs) destinations.push_back(output.destination);
    require_enough_memory(scene, scene.latest_time_by(plan.frames.last), Workload::render, available_memory(),
                          destinations);
    RenderSession session(job, scene, plan.pixel_formats(clip), clock, context);
    clip.requested_frames = plan.requested;
    clip.renderer = session.device();
    if (job.resume) skip_written(plan, clip, context);

    std::vector<EncoderPool::Target> targets;
    std::vector<std::string> names;
    for (const auto& [destination, frames] : plan.outputs) {
        if (frames.count() == 0) continue;
        targets.push_back({destination.open(clip, context.cancel), frames});
        names.push_back(destination.name());
    }
    EncoderPool encoders(std::move(targets), std::min(thread_count(), EncoderPool::max_threads), context, clip.size);
    setup_watchdog.end();

    const auto submit = [&](int64_t frame) {
        session.renderer().read(encoders.next_frame());
        encoders.submit(frame);
    };
    const auto time_of = [&](int64_t frame) { return clip.fps.time_of(frame); };
    const auto finish = [&] { encoders.finish(plan.frames.count()); };
    session.draw(plan.frames, {.time_of = time_of, .on_drawn = submit, .save_partial = finish});
    finish();
    session.report(names, frames_text(plan.frames, clip.size), encoders.seconds());
}

}  // namespace plume
