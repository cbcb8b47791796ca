#include "media/stamp.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace plume {
namespace {

constexpr std::string_view stamp_start = "made-by=Plume ";
constexpr std::string_view opaque_name = "none";
constexpr int64_t most_frames = int64_t{1} << 40;

/// Looks up values by key. A missing or invalid one sets `failed`, which the caller checks once at the end.
class StampReader {
public:
    explicit StampReader(std::string_view lines) : lines_(lines) {}

    bool failed() const { return failed_; }

    std::string_view text(std::string_view key) {
        const std::string label = fmt::format("\n{}=", key);
        const size_t at = lines_.find(label);
        const size_t end = at == std::string_view::npos ? at : lines_.find('\n', at + 1);
        failed_ |= end == std::string_view::npos;
        return failed_ ? "" : lines_.substr(at + label.size(), end - at - label.size());
    }

    template <class Number>
    Number number(std::string_view key, Number least, Number most) {
        const std::string_view value = text(key);
        Number result = least;
        failed_ |= std::from_chars(value.data(), value.data() + value.size(), result).ec != std::errc();
        failed_ |= !(result >= least && result <= most);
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

std::string stamp_of(const Clip& clip) {
    const Encoding& encoding = clip.encoding;
    return fmt::format(
        "{}{}\ndigest={}\nrenderer={}\nwidth={}\nheight={}\nfps={}\nframes={}\nfirst={}\nlast={}\nloop={:d}\nalpha={}"
        "\nquality={}\n"
        "codec={}\nbits={}\nrepeat={:d}\n",
        stamp_start, PLUME_VERSION, clip.digest, clip.renderer, clip.size.width, clip.size.height, clip.fps.text(),
        clip.frame_count, clip.asked.first, clip.asked.last, clip.loop,
        clip.alpha ? alpha_names[static_cast<size_t>(*clip.alpha)] : opaque_name, encoding.quality,
        codec_names[static_cast<size_t>(encoding.codec)], encoding.bits, encoding.repeat);
}

std::optional<Clip> find_stamp(std::string_view bytes) {
    const size_t start = bytes.find(stamp_start);
    if (start == std::string_view::npos) return std::nullopt;
    StampReader stamp(bytes.substr(start));
    const std::optional<FrameRate> fps = FrameRate::parse(stamp.text("fps"));
    Clip clip{.size = {stamp.number("width", 1, INT32_MAX), stamp.number("height", 1, INT32_MAX)},
              .fps = fps.value_or(FrameRate()),
              .encoding = {stamp.number("quality", 0.0, 100.0), stamp.choice<Codec>("codec", codec_names),
                           stamp.number("bits", 8, 16) == 16 ? 16 : 8, stamp.number("repeat", 0, 1) == 1},
              .loop = stamp.number("loop", 0, 1) == 1,
              .frame_count = stamp.number<int64_t>("frames", 1, most_frames),
              .asked = {stamp.number<int64_t>("first", 0, most_frames), stamp.number<int64_t>("last", 0, most_frames)},
              .digest = std::string(stamp.text("digest")),
              .renderer = std::string(stamp.text("renderer"))};
    if (stamp.text("alpha") != opaque_name) clip.alpha = stamp.choice<Alpha>("alpha", alpha_names);
    return fps && !stamp.failed() && clip.asked.count() > 0 ? std::optional(clip) : std::nullopt;
}

}  // namespace plume
