#pragma once

#include "core/fields/fields.h"

namespace plume {

/// The `volume` of an `air` force. What is left out follows from the size of the sources (combustion_model.h).
struct VolumeSettings {
    int64_t subdivide = 2;
    std::optional<Color> color;
    std::optional<double> dissipation;
    std::optional<double> flame_height;
    std::optional<double> burn_time;
    double soot = 1;
    double wildness = 1;
    double expansion = 1;
    double buoyancy = 1;
    double afterglow = 1;
    double temperature = 2000;
    std::optional<Color> flame_color;
    double brightness = 1;
    double scale = 1;  ///< Not a scene key: that of its effect. The fire behaves as one of its unscaled size would.

    Fields fields();
    void check(Diagnostics& diagnostics) const;
};

}  // namespace plume
