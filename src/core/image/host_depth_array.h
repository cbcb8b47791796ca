#pragma once

#include "core/image/rect.h"
#include "core/large_array.h"

namespace plume {

/// An array of square 16-bit depth maps in main memory, for shadows on the CPU.
struct HostDepthArray {
    /// Texels along a side of a block of `ranges`.
    static constexpr int block_side = 8;

    /// `map_side` is a multiple of `block_side`.
    HostDepthArray(int map_side, size_t layer_count);

    uint16_t* at(int layer, int x, int y) {
        return &depths[static_cast<size_t>(layer) * layer_stride + y * row_stride + x];
    }
    /// To the far plane.
    void clear(int layer);
    /// Call it after writing to a part of a layer.
    void update_ranges(int layer, Rect area);

    int side;
    int layers;
    /// Rows and layers are padded, or those that are read together would all fall in one set of the cache.
    int row_stride, layer_stride, range_layer_stride;
    LargeArray<uint16_t> depths;
    /// By layer, row and column, the least depth in each block and the texels just after it, and the greatest in the
    /// upper 16 bits. It is small enough to stay in the cache, and shows most lookups to be lit or in the umbra.
    LargeArray<uint32_t> ranges;
};

}  // namespace plume
