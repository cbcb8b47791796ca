#include "core/image/host_depth_array.h"

#include <algorithm>
#include <array>
#include <span>

namespace plume {

HostDepthArray::HostDepthArray(int map_side, size_t layer_count)
    : side(map_side),
      layers(static_cast<int>(layer_count)),
      row_stride(side + 32),
      layer_stride(row_stride * side + 160),
      range_layer_stride((side / block_side) * (side / block_side) + 48),
      depths(layer_count * layer_stride),
      ranges(layer_count * range_layer_stride) {}

void HostDepthArray::clear(int layer) {
    std::fill_n(at(layer, 0, 0), layer_stride, UINT16_MAX);
    std::fill_n(&ranges[static_cast<size_t>(layer) * range_layer_stride], range_layer_stride, UINT32_MAX);
}

void HostDepthArray::update_ranges(int layer, Rect area) {
    if (area.empty()) return;
    const int blocks = side / block_side;
    const int first = std::max(area.left - 1, 0) / block_side;
    const int end = (area.right + block_side - 1) / block_side;
    std::vector<uint16_t> min_depths(side + block_side), max_depths(min_depths.size());
    for (int row = std::max(area.top - 1, 0) / block_side; row * block_side < area.bottom; ++row) {
        std::ranges::fill(min_depths, UINT16_MAX);
        std::ranges::fill(max_depths, 0);
        for (int y = row * block_side; y < std::min((row + 1) * block_side + 1, side); ++y) {
            for (int x = first * block_side; x < std::min(end + 1, blocks) * block_side; x += block_side) {
                std::array<uint16_t, block_side> texels{};
                std::copy_n(at(layer, x, y), block_side, texels.begin());
                for (int within = 0; within < block_side; ++within) {
                    min_depths[x + within] = std::min(min_depths[x + within], texels[within]);
                    max_depths[x + within] = std::max(max_depths[x + within], texels[within]);
                }
            }
        }
        for (ptrdiff_t column = first; column < end; ++column) {
            const auto in_block = [&](std::span<const uint16_t> depths_by_column) {
                return depths_by_column.subspan(column * block_side, block_side + 1);
            };
            ranges[layer * range_layer_stride + row * blocks + column] =
                std::ranges::min(in_block(min_depths)) | uint32_t{std::ranges::max(in_block(max_depths))} << 16;
        }
    }
}

}  // namespace plume
