#pragma once

#include "splat/light/setting.h"

namespace plume {

/// The frame's lights with no shadowing, for materials that have `shadows` off and for shading by a normal.
struct OpenLight {
    Vec3 sun;
    Vec3 towards_sun;
    Vec3 ambient;
    std::vector<Lamp> lamps;

    OpenLight(const Setting& setting, std::span<const Lamp> fires);

    /// Multiplies each particle's albedo by the light at its position.
    void illuminate(const Columns& places, size_t count, Columns& albedo) const;
};

}  // namespace plume
