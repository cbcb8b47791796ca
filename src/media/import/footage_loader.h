#pragma once

#include <filesystem>

#include "core/image/footage.h"
#include "media/import/import_report.h"

namespace plume {

/// Opens a picture, a video, or the sequence that a pattern such as plate.%04d.exr names. Its lowest number is time 0.
/// The report lists every file. Throws InputError with the path and the cause.
std::shared_ptr<const Footage> open_footage(const std::filesystem::path& path, ImportReport& report);

}  // namespace plume
