#include "job/sequence.h"

#include <fmt/format.h>

#include "core/errors.h"
#include "job/progress.h"
#include "media/frame_file.h"

namespace plume {
namespace {

/// Throws InputError naming the gaps. `present` is sorted and lies within `wanted`.
void refuse_missing(const FramePattern& pattern, FrameRange wanted, const std::vector<int64_t>& present) {
    constexpr size_t most_named = 8;
    std::vector<FrameRange> holes;
    int64_t next = wanted.first;
    for (const int64_t frame : present) {
        if (frame > next) holes.push_back({next, frame - 1});
        next = frame + 1;
    }
    if (next <= wanted.last) holes.push_back({next, wanted.last});
    if (holes.empty()) return;

    std::vector<std::string> names;
    for (const FrameRange& hole : std::span(holes).first(std::min(holes.size(), most_named))) {
        names.push_back(hole.count() == 1 ? std::to_string(hole.first)
                                          : fmt::format("{} to {}", hole.first, hole.last));
    }
    if (holes.size() > most_named) names.emplace_back("more");
    const bool is_one = holes.size() == 1 && holes.front().count() == 1;
    throw InputError(
        fmt::format("{}: {} {} {} missing; finish the render with --resume, or join a part with --frames A:B",
                    pattern.path_of(holes.front().first).string(), is_one ? "frame" : "frames", listed(names),
                    is_one ? "is" : "are"));
}

/// For frames with no metadata: takes size, bit depth and alpha from the first.
Clip clip_like(Frame frame) {
    Clip clip{.size = size_of(frame), .encoding = {.bits = frame.words.rgba.empty() ? 8 : 16}};
    add_forms(frame, {.bytes = true});
    for (size_t at = 3; at < frame.bytes.rgba.size(); at += 4) {
        if (frame.bytes.rgba[at] < 255) clip.alpha = Alpha::straight;
    }
    return clip;
}

/// Checks that all frames have the same digest, and widens the clip's requested range to cover theirs.
void gather_stamps(Sequence& sequence, const std::vector<int64_t>& frames) {
    Clip& clip = sequence.clip;
    const std::string first = sequence.pattern.path_of(frames.front());
    for (const int64_t frame : frames) {
        const std::string path = sequence.pattern.path_of(frame);
        const std::optional<Clip> stamp = read_stamp(path);
        if (!stamp) continue;  // it may have been retouched
        if (clip.digest.empty()) clip = *stamp;
        if (stamp->digest != clip.digest) {
            throw InputError(
                fmt::format("{}: was made from another scene, or with other settings, than {}; remove the "
                            "frames that are stale, or choose the others with --frames A:B",
                            path, first));
        }
        if (stamp->renderer != clip.renderer && sequence.warnings.empty()) {
            sequence.warnings.push_back(
                fmt::format("warning: {} was drawn by another renderer, {}, than the frames before, {}; their pixels "
                            "may differ slightly",
                            path, stamp->renderer, clip.renderer));
        }
        clip.asked = {std::min(clip.asked.first, stamp->asked.first), std::max(clip.asked.last, stamp->asked.last)};
    }
}

Frame load_png(const std::filesystem::path& path) {
    Frame frame = load_frame(path);
    if (frame.light.pixels.empty()) return frame;
    throw InputError(
        fmt::format("{}: an EXR holds light that has no tone map yet; render PNG frames for a video, with "
                    "--bits 16 for a deep one",
                    path.string()));
}

}  // namespace

Frame Sequence::load(int64_t number) const {
    Frame frame = load_png(pattern.path_of(number));
    if (const Size size = size_of(frame); size != clip.size) {
        throw InputError(fmt::format("{}: is {}x{}, and the clip is {}x{}", pattern.path_of(number).string(),
                                     size.width, size.height, clip.size.width, clip.size.height));
    }
    return frame;
}

Sequence find_sequence(const std::string& pattern, const std::optional<FrameChoice>& choice) {
    const std::optional<FramePattern> parsed = FramePattern::parse(pattern);
    if (!parsed)
        throw InputError(pattern + ": has no place for the frame's number; name the frames as in frames/%04d.png");
    std::vector<int64_t> frames = parsed->frames_on_disk();
    if (frames.empty()) {
        throw InputError(
            fmt::format("{}: there are no such frames; frame 0 would be {}", pattern, parsed->path_of(0).string()));
    }
    if (choice) {
        std::erase_if(frames, [&](int64_t frame) { return !choice->range().contains(frame); });
        refuse_missing(*parsed, choice->range(), frames);
    }

    Sequence sequence{*parsed, clip_like(load_png(parsed->path_of(frames.front())))};
    gather_stamps(sequence, frames);
    Clip& clip = sequence.clip;
    if (choice || clip.digest.empty()) clip.asked = {frames.front(), frames.back()};
    clip.asked = {std::min(clip.asked.first, frames.front()), std::max(clip.asked.last, frames.back())};
    refuse_missing(*parsed, clip.asked, frames);
    if (!choice && clip.asked.count() < clip.frame_count) {
        sequence.warnings.push_back(fmt::format("warning: these are only frames {} to {} of a clip of {}",
                                                clip.asked.first, clip.asked.last, counted(clip.frame_count, "frame")));
    }
    return sequence;
}

}  // namespace plume
