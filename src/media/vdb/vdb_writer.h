#pragma once

#include <filesystem>
#include <span>

#include "geometry/volume/volume.h"
#include "media/vdb/converter_process.h"

namespace plume {

class AtomicFile;

bool is_vdb_path(const std::filesystem::path& path);

class VdbWriter {
public:
    /// Throws MachineError if the OpenVDB library is not installed.
    VdbWriter();

    /// Writes the grids `density`, `temperature`, `flame` and `velocity` in world space, and `color` if the albedo
    /// varies. Several volumes are merged, since other programs draw one grid of a name. Equal volumes give equal
    /// bytes.
    void write(std::span<const Volume> volumes, AtomicFile& file);

private:
    vdb::ConverterProcess converter_;
};

}  // namespace plume
