#pragma once

#include <span>
#include <vector>

#include "core/math/vectors.h"

namespace plume {

/// The keyframes of one property of a node, with glTF's three interpolations. The ends hold.
struct Channel {
    enum class Property { translation, rotation, scale, weights };
    enum class Interpolation { step, linear, cubic };
    static constexpr size_t property_count = 4;

    int node = 0;
    Property property = Property::translation;
    Interpolation interpolation = Interpolation::linear;
    std::vector<double> times;  ///< At least one, and none below the one before.
    /// `width()` numbers for each key, a rotation's as x, y, z, w. A cubic key has an in-tangent before them, and an
    /// out-tangent after.
    std::vector<double> values;

    size_t width() const { return values.size() / times.size() / (interpolation == Interpolation::cubic ? 3 : 1); }
    /// Exporters write keys for properties that never change.
    bool is_constant() const;
    /// Writes `width()` numbers. A rotation is not normalized. It gives the same bits on every machine.
    void evaluate(double time, std::span<double> result) const;
};

}  // namespace plume
