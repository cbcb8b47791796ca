#include "geometry/model/channel.h"

#include <algorithm>
#include <cmath>

#include "core/math/portable_math.h"

namespace plume {
namespace {

/// The weights of two quaternions in their spherical interpolation, the short way round.
Vec2 slerp_weights(const double* from, const double* to, double fraction) {
    const glm::dvec4 first(from[0], from[1], from[2], from[3]);
    const glm::dvec4 second(to[0], to[1], to[2], to[3]);
    const double cosine = glm::dot(first, second) / std::sqrt(glm::dot(first, first) * glm::dot(second, second));
    const double sign = cosine < 0 ? -1 : 1;
    const double sine_squared = 1 - cosine * cosine;
    if (!(sine_squared > 1e-6)) return {1 - fraction, sign * fraction};
    const double turns = portable::acute_angle_turns(std::sqrt(sine_squared), std::abs(cosine));
    return {portable::sin_turns((1 - fraction) * turns), sign * portable::sin_turns(fraction * turns)};
}

}  // namespace

bool Channel::is_constant() const {
    const size_t count = width();
    const bool is_cubic = interpolation == Interpolation::cubic;
    for (size_t index = 0; index < values.size(); ++index) {
        const bool is_tangent = is_cubic && index / count % 3 != 1;
        const double expected = is_tangent ? 0 : values[(is_cubic ? count : 0) + index % count];
        if (std::abs(values[index] - expected) > 1e-6 * std::max(std::abs(expected), 1.0)) return false;
    }
    return true;
}

void Channel::evaluate(double time, std::span<double> result) const {
    const size_t count = width();
    const bool is_cubic = interpolation == Interpolation::cubic;
    const auto value_of = [&](size_t key) { return &values[is_cubic ? (3 * key + 1) * count : key * count]; };
    // Key times are 32-bit floats, so a step that is meant for a frame's time may lie just after it.
    const double slack = interpolation == Interpolation::step ? 0x1p-22 * std::abs(time) : 0;
    const auto next = static_cast<size_t>(std::ranges::upper_bound(times, time + slack) - times.begin());
    if (next == 0 || next == times.size() || interpolation == Interpolation::step) {
        std::copy_n(value_of(next == 0 ? 0 : next - 1), count, result.begin());
        return;
    }

    const double seconds = times[next] - times[next - 1];
    const double t = (time - times[next - 1]) / seconds;
    const double* from = value_of(next - 1);
    const double* to = value_of(next);
    if (is_cubic) {  // Hermite
        const double blend = t * t * (3 - 2 * t);
        const double* out_tangent = from + count;
        const double* in_tangent = to - count;
        for (size_t i = 0; i < count; ++i) {
            result[i] = (1 - blend) * from[i] + blend * to[i] +
                        seconds * t * (1 - t) * ((1 - t) * out_tangent[i] - t * in_tangent[i]);
        }
        return;
    }
    const Vec2 weights = property == Property::rotation ? slerp_weights(from, to, t) : Vec2(1 - t, t);
    for (size_t i = 0; i < count; ++i) result[i] = weights.x * from[i] + weights.y * to[i];
}

}  // namespace plume
