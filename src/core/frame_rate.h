#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace plume {

/// Frames per second, as a fraction in lowest terms.
struct FrameRate {
    int numerator = 30;
    int denominator = 1;

    static constexpr double min_fps = 0.01;
    static constexpr double max_fps = 1000;

    /// 23.976, 29.97 and 59.94 mean the NTSC (/1001) rates. Empty outside `min_fps` to `max_fps`.
    static std::optional<FrameRate> from_number(double fps);
    /// A number as above, or "30000/1001".
    static std::optional<FrameRate> parse(std::string_view text);

    double per_second() const { return static_cast<double>(numerator) / denominator; }
    /// The time in seconds that a frame shows.
    double time_of(int64_t frame) const { return static_cast<double>(frame * denominator) / numerator; }
    /// round(seconds × fps), exact for seconds written with up to nine decimals.
    int64_t frames_in(double seconds) const;
    /// "30" or "30000/1001".
    std::string to_string() const;

    bool operator==(const FrameRate&) const = default;
};

}  // namespace plume
