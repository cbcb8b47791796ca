#pragma once

#include <filesystem>
#include <span>

#include "geometry/volume/volume.h"

namespace plume {

class AtomicFile;

bool is_vdb_path(const std::filesystem::path& path);

/// Throws MachineError if the OpenVDB library is not installed.
void require_vdb_library();

/// Writes the grids `density`, `temperature`, `flame` and `velocity` in world space, and `color` if the albedo varies.
/// Several volumes are merged, since other programs draw one grid of a name. Equal volumes give equal bytes.
void write_vdb(std::span<const Volume> volumes, AtomicFile& file);

}  // namespace plume
