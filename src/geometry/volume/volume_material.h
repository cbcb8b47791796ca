#pragma once

#include <glm/mat3x3.hpp>
#include <optional>

#include "core/image/color.h"

namespace plume {

/// How a volume's voxels absorb, scatter and emit light. splat/volume/emission-inl.h has the formulas.
struct VolumeMaterial {
    glm::vec3 albedo{0.75F};
    float density_scale = 1;  ///< Multiplies the `density` channel.
    /// The flame is a sheet of glowing soot, where the `flame` channel is between 0 and `sheet_width`.
    float sheet_width = 0.3F;
    float sheet_density = 10;  ///< The extinction in the middle of that sheet, per metre.
    /// The sheet is at least this hot, in kelvin above the surroundings. Its interpolated temperature is too low where
    /// a flame ends within a voxel, and would give it a dark outline.
    float sheet_temperature = 0;
    /// From the colour of a black body to the radiance that is drawn: `flame_palette` times a brightness.
    glm::mat3 glow{1.0F};

    bool operator==(const VolumeMaterial&) const = default;
};

/// Recolours black-body light. A cool flame takes `color`, and a hotter one pales towards white as a natural flame does
/// towards yellow. With no colour it is the identity.
glm::mat3 flame_palette(const std::optional<Color>& color);

}  // namespace plume
