#include "cli/options.h"
#include "cli/signals.h"
#include "job/encode/encode_job.h"

namespace plume::cli {
namespace {

struct EncodeCommand {
    EncodeJob job;

    Options options() {
        const auto parse_fps = [this](const std::string& value) {
            job.fps = FrameRate::parse(value);
            if (!job.fps)
                throw_invalid_value("--fps", value, "a rate from 0.01 to 1000, such as 25, 29.97 or 30000/1001");
        };
        return {{"PATTERN", "PATTERN", "The PNG or EXR frames, such as frames/%04d.png or frames/####.png.",
                 [this](const std::string& value) { job.pattern = value; }, Occurrence::required},
                {"-o,--output", "OUT",
                 "A video, whose extension picks the format, or - for Y4M. May be repeated. Required.",
                 [this](const std::string& value) { job.outputs.push_back(value); }, Occurrence::zero_or_more},
                {"--frames", "A:B", "Join only frames A to B. By default all that the render was asked for.",
                 [this](const std::string& value) { job.frames = parse_frames(value); }},
                {"--fps", "R", "Frames per second. By default the rate that they were rendered at.", parse_fps},
                {"--quality", "Q", "Quality of MP4, WebM, MOV and WebP, from 0 to 100. By default that of the render.",
                 [this](const std::string& value) { job.quality = parse_in_range("--quality", value, 0, 100); }},
                {"--codec", "NAME", "Video codec of an MP4: h264, hevc or av1. By default that of the render.",
                 [this](const std::string& value) { job.codec = parse_choice<Codec>("--codec", value, codec_names); }},
                {"--repeat", "", "Make a GIF, APNG or WebP replay, even if the frames do not loop.",
                 [this](const std::string&) { job.repeat = true; }},
                {"--tonemap", "NAME", "For EXR frames: none, filmic or photographic. By default that of the render.",
                 [this](const std::string& value) {
                     job.tonemap = parse_choice<Tonemap>("--tonemap", value, tonemap_names);
                 }},
                quiet_option(),
                progress_option()};
    }

    ExitStatus run() const {
        if (job.outputs.empty()) throw InputError("plume encode: -o is required; name a video, such as -o clip.mp4");
        SignalScope signals;
        plume::run(job, signals.job_context());
        return success;
    }
};

}  // namespace

Command encode_command() {
    return make_command<EncodeCommand>(
        "encode", "Join rendered frames into a video. A missing frame is an error.",
        {"plume encode frames/%04d.png -o clip.mp4",
         "plume encode frames/%04d.png --frames 0:59 --fps 25 -o clip.webm -o clip.gif"});
}

}  // namespace plume::cli
