#pragma once

#include "core/image/frame.h"

namespace plume {

/// Alpha bleeding (edge padding): gives each fully transparent pixel the colour of the nearest visible ones, so that
/// filtering a straight-alpha image mixes no black into its edges. Alpha, visible pixels and the frame's linear buffer
/// are unchanged, as is a frame with no visible pixel.
void bleed_alpha(Frame& frame);

}  // namespace plume
