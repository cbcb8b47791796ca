#pragma once

#include <cassert>
#include <span>

#include "core/simd/column.h"
#include "raster/tile.h"

namespace plume {

/// The channels of shaders/blur_kernel.glsl for each pixel, as planes that may be read a vector past their ends. Those
/// that a frame does not need are empty.
struct BlurKernels {
    /// Each of the two layers holds two planes. They are G-buffer layers that lighting has left unused, which saves a
    /// tenth of the memory of a large frame.
    BlurKernels(Size frame, std::span<HalfPixel> first, std::span<HalfPixel> second, bool has_motion, bool has_defocus)
        : size(frame) {
        assert(std::min(first.size(), second.size()) >= size.area() + max_lanes);
        const auto plane = [&](std::span<HalfPixel> layer, size_t index, bool is_needed) {
            return std::span(reinterpret_cast<float*>(layer.data()) + index * layer.size(),
                             is_needed ? size.area() : 0);
        };
        motion_x = plane(first, 0, has_motion);
        motion_y = plane(first, 1, has_motion);
        depth = plane(second, 0, true);
        radius = plane(second, 1, has_defocus);
    }

    Size size;
    std::span<float> motion_x, motion_y, depth, radius;
};

}  // namespace plume
