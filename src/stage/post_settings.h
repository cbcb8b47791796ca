#pragma once

#include "core/fields/fields.h"
#include "core/math/portable_math.h"
#include "core/math/spline.h"

namespace plume {

enum class Tonemap { none, filmic, photographic };
inline constexpr std::array<std::string_view, 3> tonemap_names{"none", "filmic", "photographic"};

/// Post-processing: how a frame's linear radiance becomes display pixels.
struct PostSettings {
    NumberValue exposure = 0;
    Tonemap tonemap = Tonemap::none;
    double bloom = 0;
    bool dither = true;

    /// The factor that light is drawn with, which keeps it within half floats: the exposure, or the middle of its keys.
    double gain() const { return portable::pow(2, exposure.bounds().center().x); }
    /// What is left of a keyed exposure, for post-processing to apply.
    double remaining_gain(double time) const {
        return exposure.curve ? portable::pow(2, Spline(exposure).at(time).x) / gain() : 1;
    }
    Fields fields() {
        return {
            {"exposure", slot(exposure, {-30, 30, "stops"}, Variability::over_time), "Each stop doubles the light."},
            {"tonemap", slot(tonemap, tonemap_names),
             "`none` clips at 1; `filmic` rolls highlights off and keeps their hue; `photographic` takes the "
             "brightest to white, as a camera does."},
            {"bloom", slot(bloom, fraction_limits), "The fraction of all light that spreads into a glow."},
            {"dither", slot(dither), "Hides banding with noise of less than one level."}};
    }
};

}  // namespace plume
