#pragma once

#include "render/staging.h"
#include "splat/splat_maker.h"

namespace plume {

/// The part of a render scene that the splats depend on.
Shot shot_of(const Staging& staging);

}  // namespace plume
