#pragma once

#include "core/image/image.h"
#include "core/scratch_array.h"
#include "core/simd/column.h"

namespace plume {

/// The channels of shaders/blur_kernel.glsl for each pixel, as planes with a vector of zeros past the last pixel. Those
/// that a frame does not need are empty.
struct BlurKernels {
    BlurKernels(Size frame, bool has_motion, bool has_defocus)
        : size(frame),
          motion_x(plane_if(has_motion)),
          motion_y(plane_if(has_motion)),
          depth(plane_if(true)),
          radius(plane_if(has_defocus)) {}

    Size size;
    ScratchArray<float> motion_x, motion_y, depth, radius;

private:
    ScratchArray<float> plane_if(bool is_needed) const {
        if (!is_needed) return {};
        ScratchArray<float> plane(size.area() + max_lanes);
        std::fill(plane.end() - max_lanes, plane.end(), 0.F);
        return plane;
    }
};

}  // namespace plume
