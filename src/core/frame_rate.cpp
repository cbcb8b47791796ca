#include "core/frame_rate.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "core/parse_number.h"

namespace plume {
namespace {

std::optional<FrameRate> in_lowest_terms(int numerator, int denominator) {
    if (numerator <= 0 || denominator <= 0) return {};
    const int common = std::gcd(numerator, denominator);
    const FrameRate rate{numerator / common, denominator / common};
    if (rate.per_second() < FrameRate::min_fps || rate.per_second() > FrameRate::max_fps) return {};
    return rate;
}

}  // namespace

std::optional<FrameRate> FrameRate::from_number(double fps) {
    if (!(fps >= min_fps && fps <= max_fps)) return {};
    for (const int nominal : {24, 30, 48, 60, 120}) {
        if (std::abs(fps - nominal / 1.001) < 0.005) return FrameRate{nominal * 1000, 1001};
    }
    return in_lowest_terms(static_cast<int>(std::lround(fps * 1000)), 1000);
}

std::optional<FrameRate> FrameRate::parse(std::string_view text) {
    const size_t slash = text.find('/');
    if (slash == std::string_view::npos) return from_number(parse_number<double>(text).value_or(0));
    return in_lowest_terms(parse_number<int>(text.substr(0, slash)).value_or(0),
                           parse_number<int>(text.substr(slash + 1)).value_or(0));
}

int64_t FrameRate::frames_in(double seconds) const {
    const __int128_t nanoseconds = std::llround(seconds * 1e9);
    const __int128_t divisor = __int128_t{denominator} * 1'000'000'000;
    return static_cast<int64_t>((2 * nanoseconds * numerator + divisor) / (2 * divisor));
}

std::string FrameRate::to_string() const {
    return denominator == 1 ? fmt::format("{}", numerator) : fmt::format("{}/{}", numerator, denominator);
}

}  // namespace plume
