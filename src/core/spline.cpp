#include "core/spline.h"

#include <algorithm>
#include <cassert>

namespace plume {
namespace {

Vec3 secant(const Key& from, const Key& to) {
    return (to.value - from.value) / (to.x - from.x);
}

/// The Catmull-Rom tangent, limited so that neither adjacent segment overshoots (Fritsch and Carlson 1980).
Vec3 limited_tangent(std::span<const Key> keys, size_t index) {
    if (index == 0) return secant(keys[0], keys[1]);
    if (index + 1 == keys.size()) return secant(keys[index - 1], keys[index]);
    const Vec3 before = secant(keys[index - 1], keys[index]);
    const Vec3 after = secant(keys[index], keys[index + 1]);
    const Vec3 steepest = 3.0 * glm::min(glm::abs(before), glm::abs(after));
    Vec3 tangent = glm::clamp(secant(keys[index - 1], keys[index + 1]), -steepest, steepest);
    for (int channel = 0; channel < 3; ++channel) {
        if (before[channel] * after[channel] <= 0) tangent[channel] = 0;
    }
    return tangent;
}

Spline::Piece held(const Key& key) {
    return {key.x, {key.value, Vec3(0.0), Vec3(0.0), Vec3(0.0)}};
}

Spline::Piece piece_after(std::span<const Key> keys, size_t index, Interpolation interpolation) {
    Spline::Piece piece = held(keys[index]);
    const Vec3 slope = secant(keys[index], keys[index + 1]);
    if (interpolation == Interpolation::linear) piece.coefficients[1] = slope;
    if (interpolation == Interpolation::smooth) {
        const double width = keys[index + 1].x - keys[index].x;
        const Vec3 leaving = limited_tangent(keys, index);
        const Vec3 arriving = limited_tangent(keys, index + 1);
        piece.coefficients[1] = leaving;
        piece.coefficients[2] = (3.0 * slope - 2.0 * leaving - arriving) / width;
        piece.coefficients[3] = (leaving + arriving - 2.0 * slope) / (width * width);
    }
    return piece;
}

std::vector<Key> scaled_keys(const Value& value) {
    if (!value.curve) return {{0, value.min}};
    std::vector<Key> keys = value.curve->keys;
    for (Key& key : keys) key.value *= value.min;
    return keys;
}

}  // namespace

Spline::Spline(std::span<const Key> keys, Interpolation interpolation) {
    assert(!keys.empty());
    if (keys.size() > 1) pieces_.push_back(held(keys.front()));
    for (size_t index = 0; index + 1 < keys.size(); ++index) pieces_.push_back(piece_after(keys, index, interpolation));
    pieces_.push_back(held(keys.back()));
}

Spline::Spline(const Value& value)
    : Spline(scaled_keys(value), value.curve ? value.curve->interpolate : Interpolation::step) {}

size_t Spline::piece_at(double x) const {
    const auto next =
        std::partition_point(pieces_.begin() + 1, pieces_.end(), [x](const Piece& piece) { return piece.start <= x; });
    return static_cast<size_t>(next - pieces_.begin()) - 1;
}

Vec3 Spline::slope_at(double x) const {
    const auto& [start, c] = pieces_[piece_at(x)];
    const double t = x - start;
    return c[1] + t * (2.0 * c[2] + t * 3.0 * c[3]);
}

Vec3 Spline::at(double x) const {
    const Piece& piece = pieces_[piece_at(x)];
    return piece.at(x - piece.start);
}

}  // namespace plume
