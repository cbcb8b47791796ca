#include "media/image/frame_metadata.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace plume {
namespace {

constexpr std::string_view metadata_prefix = "made-by=Plume ";
constexpr std::string_view opaque_alpha_name = "none";
constexpr int64_t max_metadata_frames = int64_t{1} << 40;

/// Looks up values by key. A missing or invalid one sets `failed`, which the caller checks once at the end.
class MetadataParser {
public:
    explicit MetadataParser(std::string_view lines) : lines_(lines) {}

    bool failed() const { return failed_; }

    std::string_view text(std::string_view key) {
        const std::string label = fmt::format("\n{}=", key);
        const size_t offset = lines_.find(label);
        const size_t end = offset == std::string_view::npos ? offset : lines_.find('\n', offset + 1);
        failed_ |= end == std::string_view::npos;
        return failed_ ? "" : lines_.substr(offset + label.size(), end - offset - label.size());
    }

    template <class Number>
    Number number(std::string_view key, Number min, Number max) {
        const std::string_view value = text(key);
        Number result = min;
        failed_ |= std::from_chars(value.data(), value.data() + value.size(), result).ec != std::errc();
        failed_ |= !(result >= min && result <= max);
        return result;
    }

    template <class Enum>
    Enum choice(std::string_view key, std::span<const std::string_view> names) {
        const auto found = std::ranges::find(names, text(key));
        failed_ |= found == names.end();
        return static_cast<Enum>(found - names.begin());
    }

private:
    std::string_view lines_;
    bool failed_ = false;
};

}  // namespace

std::string format_frame_metadata(const ClipInfo& clip) {
    const EncodingSettings& encoding = clip.encoding;
    return fmt::format(
        "{}{}\ndigest={}\nrenderer={}\nwidth={}\nheight={}\nfps={}\nframes={}\nfirst={}\nlast={}\nloop={:d}\nalpha={}"
        "\nquality={}\n"
        "codec={}\nbits={}\nrepeat={:d}\n{}{}{}",
        metadata_prefix, PLUME_VERSION, clip.digest, clip.renderer, clip.size.width, clip.size.height,
        clip.fps.to_string(), clip.frame_count, clip.requested_frames.first, clip.requested_frames.last, clip.loop,
        clip.alpha ? alpha_mode_names[static_cast<size_t>(*clip.alpha)] : opaque_alpha_name, encoding.quality,
        codec_names[static_cast<size_t>(encoding.codec)], encoding.bits, encoding.repeat,
        clip.asset_digest.empty() ? "" : fmt::format("assets={}\n", clip.asset_digest),
        clip.start_number == 0 ? "" : fmt::format("start={}\n", clip.start_number),
        clip.tonemap.empty() ? "" : fmt::format("tonemap={}\n", clip.tonemap));
}

std::optional<ClipInfo> parse_frame_metadata(std::string_view bytes) {
    const size_t start = bytes.find(metadata_prefix);
    if (start == std::string_view::npos) return std::nullopt;
    MetadataParser parser(bytes.substr(start));
    const std::optional<FrameRate> fps = FrameRate::parse(parser.text("fps"));
    ClipInfo clip{.size = {parser.number("width", 1, INT32_MAX), parser.number("height", 1, INT32_MAX)},
                  .fps = fps.value_or(FrameRate()),
                  .encoding = {parser.number("quality", 0.0, 100.0), parser.choice<Codec>("codec", codec_names),
                               parser.number("bits", 8, 16) == 16 ? 16 : 8, parser.number("repeat", 0, 1) == 1},
                  .loop = parser.number("loop", 0, 1) == 1,
                  .frame_count = parser.number<int64_t>("frames", 1, max_metadata_frames),
                  .requested_frames = {parser.number<int64_t>("first", 0, max_metadata_frames),
                                       parser.number<int64_t>("last", 0, max_metadata_frames)},
                  .digest = std::string(parser.text("digest")),
                  .renderer = std::string(parser.text("renderer"))};
    if (parser.text("alpha") != opaque_alpha_name) clip.alpha = parser.choice<AlphaMode>("alpha", alpha_mode_names);
    const std::string_view release = bytes.substr(start + metadata_prefix.size());
    clip.release = release.substr(0, release.find('\n'));
    clip.asset_digest = MetadataParser(parser).text("assets");  // optional, so read through a copy
    clip.start_number = MetadataParser(parser).number<int64_t>("start", 0, max_metadata_frames);
    clip.tonemap = MetadataParser(parser).text("tonemap");
    return fps && !parser.failed() && clip.requested_frames.count() > 0 ? std::optional(clip) : std::nullopt;
}

}  // namespace plume
