#pragma once

#include "sim/affects.h"

namespace plume {

/// The settings for snow accumulation.
struct Snow {
    Vec3 center{0.0};
    double size = 16;
    int64_t cells = 256;
    double flake_volume = 1e-4;
    double spread = 0.2;
    double repose = 55;
    std::optional<double> deepest;
    Affects affects;

    Fields fields();
    void check(Findings& findings) const;

    double cell() const { return size / static_cast<double>(cells); }
    /// The tangent of the angle of repose.
    double steepest_slope() const;
};

}  // namespace plume
