#include "job/encode/sequence.h"

#include <fmt/format.h>

#include "core/errors.h"
#include "core/strings.h"
#include "media/image/frame_loader.h"

namespace plume {
namespace {

/// Throws InputError naming the gaps. `present` is sorted and lies within `wanted`.
void require_all_frames(const FramePattern& pattern, FrameRange wanted, const std::vector<int64_t>& present) {
    constexpr size_t max_named_gaps = 8;
    std::vector<FrameRange> gaps;
    int64_t next = wanted.first;
    for (const int64_t frame : present) {
        if (frame > next) gaps.push_back({next, frame - 1});
        next = frame + 1;
    }
    if (next <= wanted.last) gaps.push_back({next, wanted.last});
    if (gaps.empty()) return;

    std::vector<std::string> names;
    for (const FrameRange& gap : std::span(gaps).first(std::min(gaps.size(), max_named_gaps))) {
        names.push_back(gap.count() == 1 ? std::to_string(gap.first) : fmt::format("{} to {}", gap.first, gap.last));
    }
    if (gaps.size() > max_named_gaps) names.emplace_back("more");
    const bool is_one = gaps.size() == 1 && gaps.front().count() == 1;
    throw InputError(
        fmt::format("{}: {} {} {} missing; finish the render with --resume, or join a part with --frames A:B",
                    pattern.path_for(gaps.front().first).string(), is_one ? "frame" : "frames",
                    prose_list(names, "and"), is_one ? "is" : "are"));
}

/// For frames with no metadata: takes size, bit depth and alpha from the first.
ClipInfo infer_clip(Frame frame) {
    ClipInfo clip{.size = frame_size(frame), .encoding = {.bits = frame.srgb16.rgba.empty() ? 8 : 16}};
    if (!frame.linear.pixels.empty()) {
        if (std::ranges::any_of(frame.linear.pixels, [](const glm::vec4& pixel) { return pixel.a < 1; }))
            clip.alpha = AlphaMode::straight;
        return clip;
    }
    convert_bit_depth(frame, {.srgb8 = true});
    for (size_t at = 3; at < frame.srgb8.rgba.size(); at += 4) {
        if (frame.srgb8.rgba[at] < 255) clip.alpha = AlphaMode::straight;
    }
    return clip;
}

/// Checks that all frames have the same digest, and widens the clip's requested range to cover theirs.
void merge_metadata(Sequence& sequence, const std::vector<int64_t>& frames) {
    ClipInfo& clip = sequence.clip;
    const std::string first = sequence.pattern.path_for(frames.front());
    for (const int64_t frame : frames) {
        const std::string path = sequence.pattern.path_for(frame);
        const std::optional<ClipInfo> metadata = read_frame_metadata(path);
        if (!metadata) continue;  // it may have been retouched
        if (clip.digest.empty()) clip = *metadata;
        if (clip.asset_digest.empty()) clip.asset_digest = metadata->asset_digest;
        if (metadata->digest != clip.digest || metadata->has_other_assets_than(clip)) {
            throw InputError(
                fmt::format("{}: was made from another scene, or with other settings or assets, than {}; remove the "
                            "frames that are stale, or choose the others with --frames A:B",
                            path, first));
        }
        if (metadata->release != clip.release && sequence.warnings.empty()) {
            sequence.warnings.push_back(
                fmt::format("warning: {} was drawn by Plume {}, and the frames before by {}; the clip may jump there",
                            path, metadata->release, clip.release));
        }
        if (metadata->renderer != clip.renderer && sequence.warnings.empty()) {
            sequence.warnings.push_back(
                fmt::format("warning: {} was drawn by another renderer, {}, than the frames before, {}; their pixels "
                            "may differ slightly",
                            path, metadata->renderer, clip.renderer));
        }
        clip.requested_frames = {std::min(clip.requested_frames.first, metadata->requested_frames.first),
                                 std::max(clip.requested_frames.last, metadata->requested_frames.last)};
    }
}

}  // namespace

Frame Sequence::load(int64_t number) const {
    Frame frame = load_frame(pattern.path_for(number));
    if (const Size size = frame_size(frame); size != clip.size) {
        throw InputError(fmt::format("{}: is {}x{}, and the clip is {}x{}", pattern.path_for(number).string(),
                                     size.width, size.height, clip.size.width, clip.size.height));
    }
    return frame;
}

Sequence find_sequence(const std::string& pattern, const std::optional<FrameSelection>& selection) {
    std::optional<FramePattern> parsed = FramePattern::parse(pattern);
    if (!parsed)
        throw InputError(pattern + ": has no place for the frame's number; name the frames as in frames/%04d.png");
    std::vector<int64_t> frames = parsed->frames_on_disk();
    if (frames.empty()) {
        throw InputError(
            fmt::format("{}: there are no such frames; frame 0 would be {}", pattern, parsed->path_for(0).string()));
    }
    if (const std::optional<ClipInfo> first = read_frame_metadata(parsed->path_for(frames.front()));
        first && first->start_number > 0 && first->start_number <= frames.front()) {
        parsed->start_at(first->start_number);
        frames = parsed->frames_on_disk();
    }
    if (selection) {
        std::erase_if(frames, [&](int64_t frame) { return !selection->range().contains(frame); });
        require_all_frames(*parsed, selection->range(), frames);
    }

    Sequence sequence{*parsed, infer_clip(load_frame(parsed->path_for(frames.front())))};
    merge_metadata(sequence, frames);
    ClipInfo& clip = sequence.clip;
    if (selection || clip.digest.empty()) clip.requested_frames = {frames.front(), frames.back()};
    clip.requested_frames = {std::min(clip.requested_frames.first, frames.front()),
                             std::max(clip.requested_frames.last, frames.back())};
    require_all_frames(*parsed, clip.requested_frames, frames);
    if (!selection && clip.requested_frames.count() < clip.frame_count) {
        sequence.warnings.push_back(fmt::format("warning: these are only frames {} to {} of a clip of {}",
                                                clip.requested_frames.first, clip.requested_frames.last,
                                                counted(clip.frame_count, "frame")));
    }
    return sequence;
}

}  // namespace plume
