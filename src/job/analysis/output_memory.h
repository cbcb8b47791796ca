#pragma once

#include <span>

#include "media/output/destination.h"

namespace plume {

struct Scene;

/// The bytes that writing a render to `outputs` takes: the frames in flight, a flipbook's sheets, and the encoders.
double output_bytes(const Scene& scene, std::span<const Destination> outputs);

}  // namespace plume
