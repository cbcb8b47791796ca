#pragma once

#include "gl/draw.h"

namespace plume {

/// A least-significant-digit radix sort in compute shaders, with the order that `DepthSort` gives.
class GpuSort {
public:
    GpuSort();

    /// Sorts the first `count` of `keys` in place, and returns the row that each came from.
    const gl::Buffer& sort(gl::Buffer& keys, size_t count);

private:
    gl::Program count_program_, scan_program_, scatter_program_;
    gl::Buffer other_keys_, counts_, totals_;
    std::array<gl::Buffer, 2> rows_;
};

}  // namespace plume
