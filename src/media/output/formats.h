#pragma once

/// The table of file formats that Plume writes, looked up by extension.

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "core/cancel.h"
#include "media/output/encoder_config.h"
#include "media/output/frame_sink.h"

namespace plume {

class AtomicFile;
struct PointBatch;

/// A format with one frame per file. Its functions are thread-safe.
struct ImageFileFormat {
    void (*write)(const Frame& frame, const ClipInfo& clip, AtomicFile& file);
    /// False for a truncated file.
    bool (*is_complete)(std::istream& file);
};

/// A format with the whole clip in one file.
struct VideoFileFormat {
    std::unique_ptr<FrameSink> (*open)(const std::filesystem::path& path, const EncoderConfig& config,
                                       const ClipInfo& clip, CancelToken cancel);
};

/// A format for rendered frames.
struct OutputFormat {
    std::string_view extension;
    EncoderConfig (*make_config)(const ClipInfo& clip);
    bool has_alpha;
    std::variant<ImageFileFormat, VideoFileFormat> writer;
};

/// A format for the particles of one instant: a header, then each `PointBatch`.
struct PointFileFormat {
    std::string_view extension;
    std::string_view name;
    std::string (*header)(size_t count);
    void (*append)(const PointBatch& points, std::string& bytes);
};

std::span<const OutputFormat> output_formats();
std::span<const PointFileFormat> point_formats();

/// Matches the extension, ignoring case. Null if no format has it.
const OutputFormat* find_output_format(const std::filesystem::path& path);
/// Both throw InputError that lists the valid extensions.
const OutputFormat& output_format_for(const std::filesystem::path& path);
const PointFileFormat& point_format_for(const std::filesystem::path& path);

/// Names the encoder or library that this machine lacks, and what to install. Empty if nothing is missing.
std::string missing_dependency(const EncoderConfig& config);
/// The extensions of the formats that can hold the clip on this machine, as "a, b or c".
std::string compatible_extensions(const ClipInfo& clip);
/// Why the format cannot hold the clip, with a suggested fix. Empty if it can.
std::string format_incompatibility(const OutputFormat& format, const ClipInfo& clip);

}  // namespace plume
