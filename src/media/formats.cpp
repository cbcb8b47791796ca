#include "media/formats.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "core/errors.h"
#include "media/exr.h"
#include "media/filter_graph.h"
#include "media/gif.h"
#include "media/png.h"
#include "media/points.h"
#include "media/video.h"
#include "media/webp.h"
#include "media/y4m.h"

namespace plume {
namespace {

constexpr bool with_alpha = true;
constexpr bool no_alpha = false;

// GIF counts as having no alpha: its 1-bit transparency is of no use for smoke and glow.
constexpr std::array frame_table{
    FrameFormat{".mp4", mp4_recipe, no_alpha, VideoFormat{open_video}},
    FrameFormat{".webm", webm_recipe, with_alpha, VideoFormat{open_video}},
    FrameFormat{".mov", mov_recipe, with_alpha, VideoFormat{open_video}},
    FrameFormat{".mkv", mkv_recipe, with_alpha, VideoFormat{open_video}},
    FrameFormat{".y4m", y4m_recipe, no_alpha, VideoFormat{open_y4m}},
    FrameFormat{".gif", gif_recipe, no_alpha, VideoFormat{open_gif}},
    FrameFormat{".apng", apng_recipe, with_alpha, VideoFormat{open_video}},
    FrameFormat{".webp", webp_recipe, with_alpha, VideoFormat{open_webp}},
    FrameFormat{".png", png_recipe, with_alpha, PictureFormat{write_png, is_whole_png}},
    FrameFormat{".exr", exr_recipe, with_alpha, PictureFormat{write_exr, is_whole_exr}},
};

constexpr std::array point_table{PointFormat{".csv", "CSV points", csv_header, append_csv},
                                 PointFormat{".ply", "PLY points", ply_header, append_ply}};

template <class Table, class Test>
std::string extensions_in(const Table& table, const Test& is_wanted) {
    std::string text;
    for (const auto& format : table) {
        if (is_wanted(format)) text += fmt::format("{}{}", text.empty() ? "" : ", ", format.extension);
    }
    if (const size_t last = text.rfind(", "); last != std::string::npos) text.replace(last, 2, " or ");
    return text;
}

template <class Format, size_t count>
const Format* find_in(const std::array<Format, count>& table, const std::filesystem::path& path) {
    std::string extension = path.extension().string();
    std::ranges::transform(extension, extension.begin(), [](unsigned char letter) { return std::tolower(letter); });
    const auto found = std::ranges::find(table, extension, &Format::extension);
    return found != table.end() ? &*found : nullptr;
}

template <class Table>
const auto& pick_from(const Table& table, const std::filesystem::path& path, std::string_view content) {
    if (const auto* format = find_in(table, path)) return *format;
    throw InputError(fmt::format("{}: the extension picks the format, and for {} it must be {}", path.string(), content,
                                 extensions_in(table, [](const auto&) { return true; })));
}

/// Describes the size or frame rate limit that the clip breaks. Empty if there is none.
std::string misfit_of(const Recipe& recipe, const Clip& clip) {
    const auto [width, height] = clip.size;
    if (recipe.needs_even_size && (width % 2 != 0 || height % 2 != 0)) {
        return fmt::format("{} needs an even width and height, and the size is {}x{}; try --size {}x{}", recipe.name,
                           width, height, width + width % 2, height + height % 2);
    }
    if (std::min(width, height) < recipe.shortest_side || std::max(width, height) > recipe.longest_side) {
        return fmt::format("{} needs sides from {} to {} pixels, and the size is {}x{}", recipe.name,
                           recipe.shortest_side, recipe.longest_side, width, height);
    }
    if (clip.fps.per_second() > recipe.fastest) {
        return fmt::format("a {0} plays at {1} fps at most, and the rate is {2}; try --fps {1}", recipe.name,
                           recipe.fastest, clip.fps.text());
    }
    return {};
}

}  // namespace

std::span<const FrameFormat> frame_formats() {
    return frame_table;
}

std::span<const PointFormat> point_formats() {
    return point_table;
}

const FrameFormat* find_frame_format(const std::filesystem::path& path) {
    return find_in(frame_table, path);
}

const FrameFormat& frame_format_of(const std::filesystem::path& path) {
    return pick_from(frame_table, path, "frames");
}

const PointFormat& point_format_of(const std::filesystem::path& path) {
    return pick_from(point_table, path, "particles");
}

std::string missing_for(const Recipe& recipe) {
    if (recipe.encoder == nullptr) return {};
    if (avcodec_find_encoder_by_name(recipe.encoder) == nullptr) {
        return fmt::format("this libavcodec has no {} encoder; install one that has, such as Debian's libavcodec-extra",
                           recipe.encoder);
    }
    return av_get_pix_fmt(recipe.pixel_format) == AV_PIX_FMT_PAL8 ? av::FilterGraph::missing() : "";
}

std::string formats_for(const Clip& clip) {
    return extensions_in(frame_table, [&](const FrameFormat& format) {
        const Recipe recipe = format.recipe(clip);
        return (format.has_alpha || !clip.alpha) && misfit_of(recipe, clip).empty() && missing_for(recipe).empty();
    });
}

std::string objection_to(const FrameFormat& format, const Clip& clip) {
    const Recipe recipe = format.recipe(clip);
    if (format.has_alpha || !clip.alpha) return misfit_of(recipe, clip);
    return fmt::format("{} cannot hold the alpha of transparent frames; write {}", recipe.name, formats_for(clip));
}

}  // namespace plume
