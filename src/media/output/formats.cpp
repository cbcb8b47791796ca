#include "media/output/formats.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/errors.h"
#include "core/strings.h"
#include "media/image/exr.h"
#include "media/image/png.h"
#include "media/libav/filter_graph.h"
#include "media/points/point_batch.h"
#include "media/video/apng_sink.h"
#include "media/video/gif_sink.h"
#include "media/video/prores_sink.h"
#include "media/video/video_sink.h"
#include "media/video/webp_sink.h"
#include "media/video/y4m_sink.h"

namespace plume {
namespace {

constexpr bool with_alpha = true;
constexpr bool no_alpha = false;

// GIF counts as having no alpha: its 1-bit transparency is of no use for smoke and glow.
constexpr std::array output_format_table{
    OutputFormat{".mp4", mp4_config, no_alpha, VideoFileFormat{open_video_sink}},
    OutputFormat{".webm", webm_config, with_alpha, VideoFileFormat{open_video_sink}},
    OutputFormat{".mov", mov_config, with_alpha, VideoFileFormat{open_prores_sink}},
    OutputFormat{".mkv", mkv_config, with_alpha, VideoFileFormat{open_video_sink}},
    OutputFormat{".y4m", y4m_config, no_alpha, VideoFileFormat{open_y4m_sink}},
    OutputFormat{".gif", gif_config, no_alpha, VideoFileFormat{open_gif_sink}},
    OutputFormat{".apng", apng_config, with_alpha, VideoFileFormat{open_apng_sink}},
    OutputFormat{".webp", webp_config, with_alpha, VideoFileFormat{open_webp_sink}},
    OutputFormat{".png", png_config, with_alpha, ImageFileFormat{write_png, is_complete_png}},
    OutputFormat{".exr", exr_config, with_alpha, ImageFileFormat{write_exr, is_complete_exr}},
};

constexpr std::array point_format_table{PointFileFormat{".csv", "CSV points", csv_header, append_csv},
                                        PointFileFormat{".ply", "PLY points", ply_header, append_ply}};

template <class Table, class Predicate>
std::string list_extensions(const Table& table, const Predicate& is_wanted) {
    std::vector<std::string_view> extensions;
    for (const auto& format : table) {
        if (is_wanted(format)) extensions.push_back(format.extension);
    }
    return prose_list(extensions, "or");
}

template <class Format, size_t count>
const Format* find_by_extension(const std::array<Format, count>& table, const std::filesystem::path& path) {
    const std::string extension = lower_case(path.extension().string());
    const auto found = std::ranges::find(table, extension, &Format::extension);
    return found != table.end() ? &*found : nullptr;
}

template <class Table>
const auto& require_by_extension(const Table& table, const std::filesystem::path& path, std::string_view content,
                                 std::string_view others = "") {
    if (const auto* format = find_by_extension(table, path)) return *format;
    throw InputError(fmt::format("{}: the extension picks the format, and for {} it must be {}{}", path.string(),
                                 content, list_extensions(table, [](const auto&) { return true; }), others));
}

/// Describes the size or frame rate limit that the clip breaks. Empty if there is none.
std::string limit_violation(const EncoderConfig& config, const ClipInfo& clip) {
    const auto [width, height] = clip.size;
    if (config.needs_even_size && (width % 2 != 0 || height % 2 != 0)) {
        return fmt::format("{} needs an even width and height, and the size is {}x{}; try --size {}x{}", config.name,
                           width, height, width + width % 2, height + height % 2);
    }
    if (std::min(width, height) < config.min_side || std::max(width, height) > config.max_side) {
        return fmt::format("{} needs sides from {} to {} pixels, and the size is {}x{}", config.name, config.min_side,
                           config.max_side, width, height);
    }
    if (clip.fps.per_second() > config.max_fps) {
        return fmt::format("a {0} plays at {1} fps at most, and the rate is {2}; try --fps {1}", config.name,
                           config.max_fps, clip.fps.to_string());
    }
    return {};
}

}  // namespace

std::span<const OutputFormat> output_formats() {
    return output_format_table;
}

std::span<const PointFileFormat> point_formats() {
    return point_format_table;
}

const OutputFormat* find_output_format(const std::filesystem::path& path) {
    return find_by_extension(output_format_table, path);
}

const OutputFormat& output_format_for(const std::filesystem::path& path) {
    return require_by_extension(output_format_table, path, "frames");
}

const PointFileFormat& point_format_for(const std::filesystem::path& path) {
    return require_by_extension(point_format_table, path, "particles", ", or .vdb for grids");
}

std::string missing_dependency(const EncoderConfig& config) {
    if (config.encoder == nullptr) return {};
    if (avcodec_find_encoder_by_name(config.encoder) == nullptr) {
        return fmt::format("this libavcodec has no {} encoder; install one that has, such as Debian's libavcodec-extra",
                           config.encoder);
    }
    return av_get_pix_fmt(config.pixel_format) == AV_PIX_FMT_PAL8 ? av::FilterGraph::missing_library() : "";
}

std::string compatible_extensions(const ClipInfo& clip) {
    return list_extensions(output_format_table, [&](const OutputFormat& format) {
        const EncoderConfig config = format.make_config(clip);
        return (format.has_alpha || !clip.alpha) && limit_violation(config, clip).empty() &&
               missing_dependency(config).empty();
    });
}

std::string format_incompatibility(const OutputFormat& format, const ClipInfo& clip) {
    const EncoderConfig config = format.make_config(clip);
    if (format.has_alpha || !clip.alpha) return limit_violation(config, clip);
    return fmt::format("{} cannot hold the alpha of transparent frames; write {}", config.name,
                       compatible_extensions(clip));
}

}  // namespace plume
