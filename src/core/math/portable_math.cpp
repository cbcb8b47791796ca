#include "core/math/portable_math.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace plume::portable {

double sin_turns(double turns) {
    const double wrapped = turns - std::round(turns);
    const double folded = 0.25 - std::abs(std::abs(wrapped) - 0.25);
    if (folded == 0.25) return std::copysign(1.0, wrapped);
    const double x = folded * 2 * std::numbers::pi;
    double series = 1;
    for (int n = 21; n > 1; n -= 2) series = 1 - series * x * x / (n * (n - 1));
    return std::copysign(x * series, wrapped);
}

double cos_turns(double turns) {
    return sin_turns(turns - std::round(turns) + 0.25);
}

double acute_angle_turns(double sine, double cosine) {
    // Each step adds the sine of what is missing, so the error falls as its cube.
    double turns = 0.25 * sine / (sine + cosine);
    for (int step = 0; step < 3; ++step)
        turns += (sine * cos_turns(turns) - cosine * sin_turns(turns)) / (2 * std::numbers::pi);
    return turns;
}

double exp(double x) {
    x = std::clamp(x, -800.0, 800.0);
    const double binary_exponent = std::round(x * std::numbers::log2e);
    const double reduced = x - binary_exponent * std::numbers::ln2;
    double series = 1;
    for (int n = 14; n > 0; --n) series = 1 + series * reduced / n;
    return std::ldexp(series, static_cast<int>(binary_exponent));
}

double log(double x) {
    int binary_exponent = 0;
    double mantissa = std::frexp(x, &binary_exponent);
    if (mantissa < std::numbers::sqrt2 / 2) {
        mantissa *= 2;
        --binary_exponent;
    }
    const double s = (mantissa - 1) / (mantissa + 1);  // log m = 2 artanh s
    double series = 0;
    for (int n = 21; n > 0; n -= 2) series = 1.0 / n + series * s * s;
    return 2 * s * series + binary_exponent * std::numbers::ln2;
}

double pow(double base, double exponent) {
    return exp(exponent * log(base));
}

}  // namespace plume::portable
