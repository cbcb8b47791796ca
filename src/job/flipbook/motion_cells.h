#pragma once

#include <string>

#include "raster/aov_renderer.h"

namespace plume {

/// Holds a flipbook's motion vectors until all are known, so that their 8-bit range can be fitted to the largest.
class MotionCells {
public:
    /// Two half floats and the coverage.
    static constexpr size_t bytes_per_pixel = 5;

    /// Cells are numbered in the order in which they are added.
    void add(const MotionImage& image);

    /// The displacement, in cells, between the levels 0 and 255. It has two significant digits.
    double span() const;
    /// Empty unless some motion exceeds the greatest span.
    std::string warning() const;

    /// 0.5 + displacement / `span()` in red and green, and the coverage in alpha. Frees the cell.
    Image take(size_t cell);

private:
    struct Cell {
        Size size;
        std::vector<uint32_t> displacement;
        std::vector<uint8_t> coverage;
    };

    std::vector<Cell> cells_;
    double max_component_ = 0;  ///< Over the pixels that have any coverage.
};

}  // namespace plume
