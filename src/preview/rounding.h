#pragma once

#include <cmath>

#include "core/math/vectors.h"

namespace plume::preview {

/// Rounds to a multiple of the largest power of ten not above `precision`. The result is the double nearest to that
/// decimal, so it is saved without a tail of digits.
inline double round_to_precision(double value, double precision) {
    const double exponent = std::floor(std::log10(precision));
    const double power = std::pow(10.0, std::abs(exponent));
    return (exponent < 0 ? std::round(value * power) / power : std::round(value / power) * power) + 0.0;
}

inline Vec3 round_to_precision(const Vec3& vector, double precision) {
    return {round_to_precision(vector.x, precision), round_to_precision(vector.y, precision),
            round_to_precision(vector.z, precision)};
}

/// To so many significant digits.
inline double round_to_digits(double value, int digits) {
    return value == 0 ? 0 : round_to_precision(value, std::pow(10.0, 1 - digits) * std::abs(value));
}

inline Vec3 round_to_digits(const Vec3& vector, int digits) {
    return {round_to_digits(vector.x, digits), round_to_digits(vector.y, digits), round_to_digits(vector.z, digits)};
}

/// The smallest of 1, 2 and 5 times a power of ten that is at least `min_step`, for tick marks and grids.
inline double nice_step(double min_step) {
    const double power = std::pow(10.0, std::floor(std::log10(min_step)));
    return power * (min_step <= power ? 1 : min_step <= 2 * power ? 2 : min_step <= 5 * power ? 5 : 10);
}

}  // namespace plume::preview
