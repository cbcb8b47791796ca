#pragma once

#include <span>

#include "core/scratch_array.h"
#include "raster/tile.h"

namespace plume {

/// The bloom pyramid of `BloomPass`, in main memory.
class CpuBloom {
public:
    CpuBloom(std::span<const HalfPixel> frame, Size size);

    /// The result in a row of the frame is a mix of two rows of the pyramid, which are at the frame's width already.
    /// Each has a plane of `stride` floats for red, green and blue.
    struct Row {
        const float* upper;
        const float* lower;
        float fraction;
        size_t stride;
    };
    Row row(int y) const;

private:
    Size frame_;
    Size result_size_;
    size_t result_level_;
    ScratchArray<float> widened_;
};

}  // namespace plume
