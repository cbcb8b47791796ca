#pragma once

#include <filesystem>
#include <memory>

#include "media/import/import_report.h"

namespace plume {

class VolumeSequence;

/// Finds an OpenVDB file, or the files of a numbered pattern, and lists them in `report.referenced_files`. Throws
/// InputError if there is none, or if numbers are missing between the first and the last.
std::shared_ptr<const VolumeSequence> open_vdb_sequence(const std::filesystem::path& path, ImportReport& report);

}  // namespace plume
