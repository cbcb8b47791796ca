#pragma once

#include "sim/emitter_filter.h"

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
    EmitterFilter affects;

    Fields fields();
    void check(Diagnostics& diagnostics) const;

    double cell_width() const { return size / static_cast<double>(cells); }
    /// The tangent of the angle of repose.
    double max_slope() const;
};

}  // namespace plume
