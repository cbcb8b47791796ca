#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "geometry/volume/volume_sequence.h"
#include "media/vdb/converter_process.h"
#include "media/vdb/placed_grid.h"

namespace plume::vdb {

/// A temperature grid that stays below this is not in kelvin.
inline constexpr double max_unitless_temperature = 100;

/// The grids of one file, on the channels of `VolumeChannel`.
struct FileContents {
    PlacedGrid voxels;  ///< The temperature is in kelvin, or 0 if its unit is unknown. The flame is as in the file.
    std::optional<PlacedGrid> velocity;
    std::optional<VolumeMaterial> material;  ///< If Plume wrote the file.
    Bounds bounds;                           ///< Round the smoke and the flames.
    Bounds flame_bounds;
    double max_temperature = 0;  ///< In the file's own unit.
    double max_flame = 0;
    std::vector<std::string> warnings;
};

/// Throws InputError that names the file, or MachineError if OpenVDB is not installed.
FileContents read_vdb(const std::filesystem::path& path, const GridOptions& options, ConverterProcess& converter);

}  // namespace plume::vdb
