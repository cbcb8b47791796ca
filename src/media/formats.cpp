#include "media/formats.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "core/errors.h"
#include "media/png.h"
#include "media/points.h"
#include "media/video.h"

namespace plume {
namespace {

constexpr std::array table{
    Format{".mp4", "H.264 video", VideoFormat{"mp4", "libx264", x264_options}},
    Format{".png", "PNG pictures", PictureFormat{write_png}},
    Format{".csv", "CSV points", PointFormat{csv_header, append_csv}},
    Format{".ply", "PLY points", PointFormat{ply_header, append_ply}},
};

std::string lower_case(std::string text) {
    std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return text;
}

}  // namespace

std::span<const Format> formats() {
    return table;
}

const Format& format_of(const std::filesystem::path& path, Content content) {
    const std::string extension = lower_case(path.extension().string());
    std::string choices;
    for (const Format& format : table) {
        if (format.holds_points() != (content == Content::points)) continue;
        if (format.extension == extension) return format;
        choices += fmt::format("{}{}", choices.empty() ? "" : " or ", format.extension);
    }
    throw InputError(fmt::format("{}: the extension picks the format, and for {} it must be {}", path.string(),
                                 content == Content::points ? "particles" : "frames", choices));
}

std::string missing_for(const Format& format) {
    const auto* video = std::get_if<VideoFormat>(&format.kind);
    if (video == nullptr || can_encode(*video)) return {};
    return fmt::format("this libavcodec has no {} encoder; install one that has, such as Debian's libavcodec-extra",
                       video->encoder);
}

}  // namespace plume
