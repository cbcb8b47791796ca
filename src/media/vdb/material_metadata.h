#pragma once

/// The `plume_material` in the metadata of Plume's own VDB files, by which they are drawn as they were simulated.

#include <optional>
#include <string>

#include "geometry/volume/volume_material.h"

namespace plume::vdb {

/// As JSON. It leaves out `density_scale`, which is applied to the grid.
std::string material_to_text(const VolumeMaterial& material);
/// Empty if the text is not a valid material.
std::optional<VolumeMaterial> material_from_text(const std::string& text);

}  // namespace plume::vdb
