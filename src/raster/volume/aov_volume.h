#pragma once

#include "splat/splat_generator.h"
#include "splat/volume/lit_volume.h"

namespace plume {

/// Makes a volume's smoke white, and its fire dark.
void whiten_volume(Volume& volume);

/// Makes a volume dark smoke that is as dense as the gas is hot.
void show_heat(Volume& volume);

/// The volume as smoke that shows the colours of `values`, for AOVs such as depth and motion. Its flames count as smoke
/// too, as additive particles count as opaque ones.
LitVolume paint_values(const Volume& volume, const ColorOverride& values);

}  // namespace plume
