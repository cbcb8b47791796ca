#include "core/math/spline.h"

#include <algorithm>
#include <cassert>

namespace plume {
namespace {

Vec3 secant(const CurveKey& from, const CurveKey& to) {
    return (to.value - from.value) / (to.x - from.x);
}

/// The Catmull-Rom tangent, limited so that neither adjacent segment overshoots (Fritsch and Carlson 1980).
Vec3 monotone_tangent(std::span<const CurveKey> keys, size_t index) {
    if (index == 0) return secant(keys[0], keys[1]);
    if (index + 1 == keys.size()) return secant(keys[index - 1], keys[index]);
    const Vec3 before = secant(keys[index - 1], keys[index]);
    const Vec3 after = secant(keys[index], keys[index + 1]);
    const Vec3 max_slope = 3.0 * glm::min(glm::abs(before), glm::abs(after));
    Vec3 tangent = glm::clamp(secant(keys[index - 1], keys[index + 1]), -max_slope, max_slope);
    for (int channel = 0; channel < 3; ++channel) {
        if (before[channel] * after[channel] <= 0) tangent[channel] = 0;
    }
    return tangent;
}

Spline::Segment constant_segment(const CurveKey& key) {
    return {key.x, {key.value, Vec3(0.0), Vec3(0.0), Vec3(0.0)}};
}

Spline::Segment segment_after(std::span<const CurveKey> keys, size_t index, Interpolation interpolation) {
    Spline::Segment segment = constant_segment(keys[index]);
    const Vec3 slope = secant(keys[index], keys[index + 1]);
    if (interpolation == Interpolation::linear) segment.coefficients[1] = slope;
    if (interpolation == Interpolation::smooth) {
        const double width = keys[index + 1].x - keys[index].x;
        const Vec3 out_tangent = monotone_tangent(keys, index);
        const Vec3 in_tangent = monotone_tangent(keys, index + 1);
        segment.coefficients[1] = out_tangent;
        segment.coefficients[2] = (3.0 * slope - 2.0 * out_tangent - in_tangent) / width;
        segment.coefficients[3] = (out_tangent + in_tangent - 2.0 * slope) / (width * width);
    }
    return segment;
}

std::vector<CurveKey> scaled_keys(const Value& value) {
    if (!value.curve) return {{0, value.min}};
    std::vector<CurveKey> keys = value.curve->keys;
    for (CurveKey& key : keys) key.value *= value.min;
    return keys;
}

}  // namespace

Spline::Spline(std::span<const CurveKey> keys, Interpolation interpolation) {
    assert(!keys.empty());
    if (keys.size() > 1) segments_.push_back(constant_segment(keys.front()));
    for (size_t index = 0; index + 1 < keys.size(); ++index)
        segments_.push_back(segment_after(keys, index, interpolation));
    segments_.push_back(constant_segment(keys.back()));
}

Spline::Spline(const Value& value)
    : Spline(scaled_keys(value), value.curve ? value.curve->interpolate : Interpolation::step) {}

size_t Spline::segment_at(double x) const {
    const auto next = std::partition_point(segments_.begin() + 1, segments_.end(),
                                           [x](const Segment& segment) { return segment.start <= x; });
    return static_cast<size_t>(next - segments_.begin()) - 1;
}

Vec3 Spline::derivative_at(double x) const {
    const auto& [start, c] = segments_[segment_at(x)];
    const double t = x - start;
    return c[1] + t * (2.0 * c[2] + t * 3.0 * c[3]);
}

Vec3 Spline::at(double x) const {
    const Segment& segment = segments_[segment_at(x)];
    return segment.at(x - segment.start);
}

}  // namespace plume
