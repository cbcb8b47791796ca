#pragma once

#include "core/image.h"
#include "media/pending_file.h"

namespace plume {

/// As 8-bit RGB. May be called from many threads at once.
void write_png(const Image& image, PendingFile& file);

}  // namespace plume
