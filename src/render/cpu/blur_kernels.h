#pragma once

#include <span>

#include "core/simd/column.h"
#include "raster/tile.h"

namespace plume {

/// The channels of shaders/blur_kernel.glsl for each pixel, as planes that may be read a vector past their ends. Those
/// that a frame does not need are empty.
struct BlurKernels {
    /// The planes go into the `spare` ones first, and the rest into `scratch`.
    BlurKernels(Size frame, std::span<float* const> spare, LargeArray<float>& scratch, bool has_motion,
                bool has_defocus)
        : size(frame) {
        std::vector<std::span<float>*> planes{&depth};
        if (has_motion) planes.insert(planes.end(), {&motion_x, &motion_y});
        if (has_defocus) planes.push_back(&radius);

        const size_t stride = size.area() + max_lanes;
        scratch.resize((std::max(planes.size(), spare.size()) - spare.size()) * stride);
        for (size_t index = 0; index < planes.size(); ++index)
            *planes[index] = {index < spare.size() ? spare[index] : &scratch[(index - spare.size()) * stride],
                              size.area()};
    }

    Size size;
    std::span<float> motion_x, motion_y, depth, radius;
};

}  // namespace plume
