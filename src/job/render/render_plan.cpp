#include "job/render/render_plan.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/errors.h"
#include "job/output_paths.h"

namespace plume {
namespace {

using Kind = Destination::Kind;

FrameRange middle_of(FrameRange frames) {
    const int64_t middle = frames.first + frames.count() / 2;
    return {middle, middle};
}

FrameRange intersection(FrameRange first, FrameRange second) {
    const int64_t start = std::max(first.first, second.first);
    return {start, std::max(std::min(first.last, second.last), start - 1)};
}

void check_stills(const RenderJob& job, const Destination& still, FrameRange frames) {
    constexpr std::string_view advice = "name a sequence, such as frames/%04d.png";
    if (job.frames && frames.count() > 1) {
        throw InputError(
            fmt::format("{}: holds one frame, and --frames asks for {}; {}", still.text(), frames.count(), advice));
    }
    if (job.shard)
        throw InputError(fmt::format("{}: holds one frame, which --shard cannot split; {}", still.text(), advice));
}

}  // namespace

PixelFormats RenderPlan::pixel_formats(const ClipInfo& clip) const {
    PixelFormats all{.srgb8 = outputs.empty()};
    for (const Output& output : outputs) all = all | output.destination.format().make_config(clip).buffers;
    return all;
}

RenderPlan plan_render(const RenderJob& job, const ClipInfo& clip, bool has_passes) {
    std::vector<Destination> destinations;
    for (const std::string& output : job.outputs) destinations.emplace_back(output, job.name, clip.start_number);
    const auto count_of = [&](Kind kind) { return std::ranges::count(destinations, kind, &Destination::kind); };
    const bool all_stills = count_of(Kind::still) == std::ssize(destinations);
    const FrameRange requested = selected_frames(job.frames, clip.frame_count, clip.fps);
    if (all_stills) check_stills(job, destinations.front(), requested);
    if (job.resume && count_of(Kind::still) + count_of(Kind::sequence) == 0) {
        throw InputError(
            "--resume skips the images that are already written, and no output is one; render to "
            "frames/%04d.png, and join them with `plume encode`");
    }

    RenderPlan plan{requested, {all_stills ? middle_of(requested) : job.shard.value_or(Shard{}).of(requested)}, {}};
    std::vector<OutputPaths> output_paths;
    for (const Destination& destination : destinations) {
        if (destination.kind() == Kind::discard) continue;
        destination.check(clip);
        if (destination.kind() == Kind::video && job.frames && !job.frames->last) {
            throw InputError(
                fmt::format("{}: a video needs a range of frames, such as --frames {}:{}; for one frame write a .png",
                            destination.text(), requested.first, clip.frame_count - 1));
        }
        const FrameRange wanted = destination.kind() == Kind::still ? middle_of(requested) : requested;
        plan.outputs.push_back({destination, {intersection(wanted, plan.frames)}});
        output_paths.push_back(OutputPaths::frames_of(destination, wanted));
    }
    if (has_passes && !plan.outputs.empty() && !plan.pixel_formats(clip).linear)
        throw InputError(
            "--passes are layers of EXR frames, or sheets beside a --flipbook; add an output such as frames/%04d.exr");
    check_output_paths(std::move(output_paths), job);
    return plan;
}

}  // namespace plume
