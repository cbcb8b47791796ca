#include "job/encode/encode_job.h"

#include <fmt/format.h>

#include "core/errors.h"
#include "core/stopwatch.h"
#include "core/strings.h"
#include "job/encode/sequence.h"
#include "job/encoder_pool.h"
#include "job/output_paths.h"
#include "media/image/frame_loader.h"
#include "render/post/tone_mapper.h"

namespace plume {
namespace {

ClipInfo clip_for(const EncodeJob& job, ClipInfo clip) {
    clip.fps = job.fps.value_or(clip.fps);
    clip.encoding.quality = job.quality.value_or(clip.encoding.quality);
    clip.encoding.codec = job.codec.value_or(clip.encoding.codec);
    clip.encoding.repeat |= job.repeat;
    return clip;
}

std::vector<Destination> videos_for(const EncodeJob& job, const ClipInfo& clip) {
    std::vector<Destination> videos(job.outputs.begin(), job.outputs.end());
    std::vector<OutputPaths> output_paths;
    for (const Destination& video : videos) {
        if (video.kind() != Destination::Kind::video) {
            throw InputError(fmt::format("{}: is not a video; name one, such as clip.mp4", video.text()));
        }
        video.check(clip);
        output_paths.push_back(OutputPaths::frames_of(video, clip.requested_frames));
    }
    check_output_paths(std::move(output_paths), {});
    return videos;
}

Tonemap tonemap_for(const EncodeJob& job, const ClipInfo& clip) {
    const auto* const named = std::ranges::find(tonemap_names, clip.tonemap);
    return job.tonemap.value_or(named != tonemap_names.end() ? static_cast<Tonemap>(named - tonemap_names.begin())
                                                             : Tonemap::none);
}

}  // namespace

void run(const EncodeJob& job, const JobContext& context) {
    const Stopwatch clock;
    WatchdogScope setup_watchdog(context);
    const Sequence sequence = find_sequence(job.pattern, job.frames);
    const ClipInfo clip = clip_for(job, sequence.clip);
    const std::vector<Destination> videos = videos_for(job, clip);
    for (const std::string& warning : sequence.warnings) context.report(MessageKind::warning, warning);
    if (clip.digest.empty() && !job.fps) {
        context.report(MessageKind::warning,
                       fmt::format("warning: the frames do not say their rate, so it is {} fps; --fps sets it",
                                   clip.fps.to_string()));
    }

    std::optional<ToneMapper> tone_mapper;
    PixelFormats formats;
    std::vector<EncoderPool::Target> targets;
    std::vector<std::string> names;
    for (const Destination& video : videos) {
        formats = formats | video.format().make_config(clip).buffers;
        targets.push_back({video.open(clip, context.cancel), {clip.requested_frames}});
        names.push_back(video.name());
    }
    EncoderPool encoders(std::move(targets), 1, context);
    setup_watchdog.end();
    {
        Progress progress(context.sink, "joining", clip.requested_frames.count(), "frames");
        for (int64_t number = clip.requested_frames.first;
             number <= clip.requested_frames.last && !context.cancel.is_cancelled(); ++number) {
            Frame& frame = encoders.next_frame();
            frame = sequence.load(number);
            if (!frame.linear.pixels.empty()) {
                if (!tone_mapper) tone_mapper.emplace(clip.size, tonemap_for(job, clip), clip.alpha, formats);
                tone_mapper->finish(frame, number);
            }
            convert_bit_depth(frame, formats);
            encoders.submit(number);
            progress.set_done(number - clip.requested_frames.first + 1);
        }
    }
    encoders.finish(clip.requested_frames.count());
    context.report(MessageKind::summary,
                   fmt::format("Wrote {}: {} of {}x{} at {} fps in {}", prose_list(names, "and"),
                               counted(clip.requested_frames.count(), "frame"), clip.size.width, clip.size.height,
                               clip.fps.to_string(), duration_text(clock.seconds())));
}

}  // namespace plume
