#pragma once

#include <span>
#include <vector>

#include "splat/light/lighting_environment.h"
#include "splat/volume/lit_volume.h"

namespace plume {

/// Lights the volumes of one frame.
class VolumeLight {
public:
    void update(std::vector<Volume> volumes, const LightingEnvironment& environment);

    /// Those that have any bricks.
    std::span<const LitVolume> volumes() const { return lit_; }

private:
    std::vector<LitVolume> lit_;
};

}  // namespace plume
