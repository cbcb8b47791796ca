#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <variant>

namespace plume {

class PendingFile;
struct Encoding;
struct Image;
struct Points;

/// One frame to a file.
struct PictureFormat {
    void (*write)(const Image& image, PendingFile& file);
};

/// A clip to a file, through libav, as 4:2:0.
struct VideoFormat {
    const char* muxer;
    const char* encoder;
    /// The encoder's own options, as "key=value,key=value".
    std::string (*options)(const Encoding& encoding);
};

/// The particles of one instant to a file: a header, then each run of points.
struct PointFormat {
    std::string (*header)(size_t count);
    void (*append)(const Points& points, std::string& bytes);
};

struct Format {
    std::string_view extension;
    std::string_view name;
    std::variant<PictureFormat, VideoFormat, PointFormat> kind;

    bool holds_points() const { return std::holds_alternative<PointFormat>(kind); }
};

std::span<const Format> formats();

enum class Content { frames, points };

/// By the extension, in either case. Throws InputError with the extensions that can hold the content.
const Format& format_of(const std::filesystem::path& path, Content content);

/// What this machine lacks to write the format, and what to install. Empty if nothing.
std::string missing_for(const Format& format);

}  // namespace plume
