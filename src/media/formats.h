#pragma once

/// The table of file formats that Plume writes, looked up by extension.

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "media/frame_sink.h"
#include "media/recipes.h"

namespace plume {

class PendingFile;
struct Points;

/// A format with one frame per file. Its functions are thread-safe.
struct PictureFormat {
    void (*write)(const Frame& frame, const Clip& clip, PendingFile& file);
    /// False for a truncated file.
    bool (*is_whole)(std::istream& file);
};

/// A format with the whole clip in one file.
struct VideoFormat {
    std::unique_ptr<FrameSink> (*open)(const std::filesystem::path& path, const Recipe& recipe, const Clip& clip);
};

/// A format for rendered frames.
struct FrameFormat {
    std::string_view extension;
    Recipe (*recipe)(const Clip& clip);
    bool has_alpha;
    std::variant<PictureFormat, VideoFormat> kind;
};

/// A format for the particles of one instant: a header, then each `PointBatch`.
struct PointFormat {
    std::string_view extension;
    std::string_view name;
    std::string (*header)(size_t count);
    void (*append)(const Points& points, std::string& bytes);
};

std::span<const FrameFormat> frame_formats();
std::span<const PointFormat> point_formats();

/// Matches the extension, ignoring case. Null if no format has it.
const FrameFormat* find_frame_format(const std::filesystem::path& path);
/// Both throw InputError that lists the valid extensions.
const FrameFormat& frame_format_of(const std::filesystem::path& path);
const PointFormat& point_format_of(const std::filesystem::path& path);

/// Names the encoder or library that this machine lacks, and what to install. Empty if nothing is missing.
std::string missing_for(const Recipe& recipe);
/// The extensions of the formats that can hold the clip on this machine, as "a, b or c".
std::string formats_for(const Clip& clip);
/// Why the format cannot hold the clip, with a suggested fix. Empty if it can.
std::string objection_to(const FrameFormat& format, const Clip& clip);

}  // namespace plume
