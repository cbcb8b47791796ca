#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include <memory>
#include "core/image/color.h"
#include "core/math/vectors.h"

namespace plume {

class MovingFrame;

/// The variable that a curve is a function of.
enum class CurveInput { life, height, rise, speed, time, age, x, z, distance, noise };
inline constexpr std::array<std::string_view, 10> curve_input_names{"life", "height", "rise", "speed",    "time",
                                                                    "age",  "x",      "z",    "distance", "noise"};

/// Whether it is read from where a particle is.
constexpr bool is_positional(CurveInput input) {
    return input == CurveInput::height || input >= CurveInput::x;
}

enum class Interpolation { linear, smooth, step };
inline constexpr std::array<std::string_view, 3> interpolation_names{"linear", "smooth", "step"};

inline constexpr size_t max_keys = 10'000;

struct CurveKey {
    double x = 0;
    Vec3 value{0.0};

    bool operator==(const CurveKey&) const = default;
};

struct Curve {
    CurveInput over = CurveInput::life;
    std::vector<CurveKey> keys;  ///< At least one, with strictly increasing x.
    Interpolation interpolate = Interpolation::linear;
    Vec3 center{0.0};  ///< What `distance` is measured from.
    double size = 1;   ///< The width of a patch of `noise`, in metres.
    /// Not a scene key: the frame of the effect that it is in, where positions are measured. Null for the world's.
    std::shared_ptr<const MovingFrame> frame;

    bool operator==(const Curve&) const = default;
};

/// A number, vector or colour in a scene: a constant, a random range sampled once per particle, or a curve times a
/// scale. All three evaluate as `mix(min, max, random) × curve(x)`. A scalar (including a curve's scale) is repeated
/// in all three channels of `min`, `max` and the keys.
struct Value {
    Vec3 min{0.0};
    Vec3 max{0.0};
    bool per_channel = false;  ///< Each channel draws its own random number. True for a range of vectors.
    std::optional<Curve> curve;
    /// A fourth form: each particle picks one of these. `min` and `max` are then their bounds.
    std::vector<Vec3> picks;

    Value() = default;
    explicit Value(const Vec3& constant) : min(constant), max(constant) {}

    bool is_constant() const { return min == max && !curve; }
    /// Takes the `pick` form. `choices` must not be empty.
    void set_picks(std::vector<Vec3> choices);
    /// Bounds on every result, channel by channel.
    Bounds bounds() const;

    bool operator==(const Value&) const = default;
};

/// The three subtypes add only constructors, and let `slot()` tell the kinds apart.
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
