#pragma once

#include "core/fields/fields.h"
#include "sim/forces/curl_noise.h"

namespace plume {

/// Shortens lifetimes by noise that is coherent in space and time. Independent random lifetimes would fray a flame's
/// tip into sparks; when neighbours die together it has tongues with a crisp edge, and its light flickers.
struct Flicker {
    double depth = 0.5;
    double size = 0.1;
    double period = 0.3;

    Fields fields();
};

/// The run-time form of `Flicker`.
class FlickerNoise {
public:
    /// `loop_period` is 0 outside a loop.
    FlickerNoise(const Flicker& flicker, RandomKey key, double loop_period);

    /// Scales the lifetimes of newborn particles by the noise at their birth positions and birth `times`.
    void shorten(const Column3& positions, const Column& times, size_t count, Column& lifetimes) const;

private:
    Flicker flicker_;
    double loop_period_;
    CurlNoise noise_;
};

}  // namespace plume
