#pragma once

#include <string_view>

namespace plume {

/// The Orientation tag of an Exif block, from 1 to 8. It is 1, for upright, if the tag is absent or the block
/// malformed.
int parse_exif_orientation(std::string_view exif);

}  // namespace plume
