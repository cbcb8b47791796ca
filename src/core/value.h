#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "core/color.h"
#include "core/vectors.h"

namespace plume {

enum class Over { life, height, rise, speed, time };
inline constexpr std::array<std::string_view, 5> over_names{"life", "height", "rise", "speed", "time"};

enum class Interpolation { linear, smooth, step };
inline constexpr std::array<std::string_view, 3> interpolation_names{"linear", "smooth", "step"};

inline constexpr size_t most_keys = 10'000;

struct Key {
    double x = 0;
    Vec3 value{0.0};

    bool operator==(const Key&) const = default;
};

struct Curve {
    Over over = Over::life;
    std::vector<Key> keys;  ///< At least one, with x rising strictly.
    Interpolation interpolate = Interpolation::linear;

    bool operator==(const Curve&) const = default;
};

/// The one grammar of values: a constant, a range drawn once per particle, or a curve times a scale.
/// All three are `mix(min, max, random) × curve(x)`. A number, and so a curve's scale, is the same in
/// all three channels, in `min`, `max` and the keys alike.
struct Value {
    Vec3 min{0.0};
    Vec3 max{0.0};
    bool per_channel = false;  ///< Each channel draws its own random number. True for a range of vectors.
    std::optional<Curve> curve;

    Value() = default;
    explicit Value(const Vec3& constant) : min(constant), max(constant) {}

    bool is_constant() const { return min == max && !curve; }
    /// Bounds on every result, channel by channel.
    Bounds bounds() const;

    bool operator==(const Value&) const = default;
};

struct NumberValue : Value {
    NumberValue(double constant = 0) : Value(Vec3(constant)) {}  // NOLINT(google-explicit-constructor)
    NumberValue(double low, double high) : Value(Vec3(low)) { max = Vec3(high); }
};

struct VectorValue : Value {
    VectorValue(const Vec3& constant = Vec3(0.0)) : Value(constant) {}  // NOLINT(google-explicit-constructor)
};

struct ColorValue : Value {
    ColorValue(const Color& constant = {}) : Value(constant.rgb) {}  // NOLINT(google-explicit-constructor)
};

}  // namespace plume
