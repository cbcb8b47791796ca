#pragma once

#include "core/fields/fields.h"
#include "core/math/portable_math.h"

namespace plume {

enum class Tonemap { none, filmic, photographic };
inline constexpr std::array<std::string_view, 3> tonemap_names{"none", "filmic", "photographic"};

/// Post-processing: how a frame's linear radiance becomes display pixels.
struct PostSettings {
    double exposure = 0;
    Tonemap tonemap = Tonemap::none;
    double bloom = 0;
    bool dither = true;

    /// The exposure as a linear factor.
    double gain() const { return portable::pow(2, exposure); }
    Fields fields() {
        return {{"exposure", slot(exposure, {-30, 30, "stops"}), "Each stop doubles the light."},
                {"tonemap", slot(tonemap, tonemap_names),
                 "`none` clips at 1; `filmic` rolls highlights off and keeps their hue; `photographic` takes the "
                 "brightest to white, as a camera does."},
                {"bloom", slot(bloom, fraction_limits), "The fraction of all light that spreads into a glow."},
                {"dither", slot(dither), "Hides banding with noise of less than one level."}};
    }
};

}  // namespace plume
