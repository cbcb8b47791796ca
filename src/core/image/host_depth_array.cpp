#include "core/image/host_depth_array.h"
#include <array>

namespace plume {

HostDepthArray::HostDepthArray(int map_side, size_t layer_count)
    : side(map_side),
      layers(static_cast<int>(layer_count)),
      row_stride(side + 32),
      layer_stride(row_stride * side + 160),
      depths(layer_count * layer_stride),
      nearest(layer_count * (side / block_side) * (side / block_side)) {}

void HostDepthArray::update_nearest(int layer, Rect area) {
    const int blocks = side / block_side;
    const int first = std::max(area.left - 1, 0) / block_side;
    const int end = (area.right + block_side - 1) / block_side;
    std::vector<uint16_t> columns(side + block_side);
    for (int row = std::max(area.top - 1, 0) / block_side; row * block_side < area.bottom; ++row) {
        std::ranges::fill(columns, UINT16_MAX);
        for (int y = row * block_side; y < std::min((row + 1) * block_side + 1, side); ++y) {
            for (int x = first * block_side; x < std::min(end + 1, blocks) * block_side; x += block_side) {
                std::array<uint16_t, block_side> texels{};
                std::copy_n(at(layer, x, y), block_side, texels.begin());
                for (int within = 0; within < block_side; ++within)
                    columns[x + within] = std::min(columns[x + within], texels[within]);
            }
        }
        for (ptrdiff_t column = first; column < end; ++column)
            nearest[(layer * blocks + row) * blocks + column] =
                *std::min_element(&columns[column * block_side], &columns[column * block_side] + block_side + 1);
    }
}

}  // namespace plume
