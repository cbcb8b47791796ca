#pragma once

#include <cmath>

namespace plume::preview {

/// Rounds to a multiple of the largest power of ten not above `precision`. The result is the double nearest to that
/// decimal, so it is saved without a tail of digits.
inline double round_to_precision(double value, double precision) {
    const double exponent = std::floor(std::log10(precision));
    const double power = std::pow(10.0, std::abs(exponent));
    return (exponent < 0 ? std::round(value * power) / power : std::round(value / power) * power) + 0.0;
}

}  // namespace plume::preview
