#pragma once

#include "gl/target.h"

namespace plume {

enum class WorldQuality {
    draft,  ///< One sample in each pixel.
    quick,  ///< MSAA: shaded once in each pixel, with `msaa_samples` for edges and shadows.
    fine,  ///< The mean of `ssaa_samples` jittered passes.
};

/// shaders/resolve.frag and shaders/shadows.glsl assume this count.
inline constexpr int quick_samples = 4;
inline constexpr int fine_samples = 8;

/// How the G-buffer is drawn, and which channels are filled besides `static_light` and `depths`.
struct WorldRecipe {
    WorldQuality quality = WorldQuality::fine;
    bool smoke = true;  ///< Fills `sun_light`.
    bool fire = true;  ///< Fills `albedo` and `normal`.
    bool glass = true;  ///< Fills `glass`.

    bool operator==(const WorldRecipe&) const = default;
};

/// The world as one view sees it, split into channels so that each frame can add its own firelight and smoke shadow.
/// shaders/resolve.frag fills them, and says what each holds.
struct WorldLayers {
    explicit WorldLayers(Size size);

    /// Attaches the channels that `config` enables. The rest keep their old values, which are always finite.
    gl::Target target() const;

    WorldRecipe recipe;
    gl::Texture steady, sunlit, albedo, normal;
    gl::Texture depths, glass;  ///< What occludes or dims the splats.
};

}  // namespace plume
