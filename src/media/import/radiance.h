#pragma once

#include <string_view>

#include "core/image/image.h"

namespace plume {

inline constexpr std::string_view radiance_magic = "#?";

/// Decodes a Radiance picture (.hdr) of RGBE pixels, flat or run-length encoded. Throws InputError with only the cause.
LinearImage parse_radiance(std::string_view bytes, int max_side);

}  // namespace plume
