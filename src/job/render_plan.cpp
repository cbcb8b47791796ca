#include "job/render_plan.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/errors.h"
#include "job/claims.h"

namespace plume {
namespace {

using Kind = Destination::Kind;

FrameRange chosen_frames(const std::optional<FrameChoice>& choice, int64_t frame_count, FrameRate fps) {
    if (frame_count < 1) {
        throw InputError(fmt::format("the duration is too short to hold a frame at {} fps; lengthen it", fps.text()));
    }
    const FrameRange all{0, frame_count - 1};
    if (!choice) return all;
    const FrameRange frames{choice->first, choice->last.value_or(choice->first)};
    if (frames.last < frames.first) {
        throw InputError(
            fmt::format("--frames {0}:{1} runs backwards; try --frames {1}:{0}", frames.first, frames.last));
    }
    if (!all.contains(frames.first) || !all.contains(frames.last)) {
        throw InputError(
            fmt::format("--frames: there is no frame {}; the clip has frames 0 to {}, and --duration sets its length",
                        all.contains(frames.first) ? frames.last : frames.first, all.last));
    }
    return frames;
}

FrameRange middle_of(FrameRange frames) {
    const int64_t middle = frames.first + frames.count() / 2;
    return {middle, middle};
}

}  // namespace

RenderPlan plan_render(const RenderJob& job, const Clip& clip, int64_t frame_count) {
    const std::vector<Destination> destinations(job.outputs.begin(), job.outputs.end());
    const FrameRange frames = chosen_frames(job.frames, frame_count, clip.fps);
    const bool all_stills =
        std::ranges::all_of(destinations, [](const Destination& each) { return each.kind() == Kind::still; });

    RenderPlan plan{all_stills ? middle_of(frames) : frames, {}};
    std::vector<Claim> claims;
    for (const Destination& destination : destinations) {
        if (destination.kind() == Kind::discard) continue;
        destination.check(clip);
        if (destination.kind() == Kind::video && job.frames && !job.frames->last) {
            throw InputError(
                fmt::format("{}: a video needs a range of frames, such as --frames {}:{}; for one frame write a .png",
                            destination.text(), frames.first, frame_count - 1));
        }
        if (all_stills && job.frames && frames.count() > 1) {
            throw InputError(
                fmt::format("{}: holds one frame, and --frames asks for {}; name a sequence, such as frames/%04d.png",
                            destination.text(), frames.count()));
        }
        const FrameRange taken = destination.kind() == Kind::still ? middle_of(frames) : frames;
        plan.deliveries.push_back({destination, taken});
        claims.push_back({destination.path_of(taken.first),
                          [&destination, taken](const auto& path) { return destination.may_replace(path, taken); }});
    }
    check_claims(std::move(claims), job);
    return plan;
}

}  // namespace plume
