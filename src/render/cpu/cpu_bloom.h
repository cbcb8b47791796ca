#pragma once

#include <span>

#include "raster/tile.h"

namespace plume {

/// The bloom pyramid of `BloomPass`, in main memory.
class CpuBloom {
public:
    explicit CpuBloom(Size frame);

    void blur(std::span<const HalfPixel> frame);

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
    std::vector<LinearImage> levels_;
    size_t result_level_;
    LargeArray<float> widened_;
};

}  // namespace plume
