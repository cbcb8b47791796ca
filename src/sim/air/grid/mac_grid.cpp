#include "sim/air/grid/mac_grid.h"

namespace plume::air {
namespace {

bool cube_is_cut(const GridLayout& layout, const std::vector<uint8_t>& crossed, size_t base_index) {
    for (int corner = 1; corner < 8; ++corner) {
        // From each corner, an edge of the cube runs down along each axis whose bit is set in `corner`.
        if ((crossed[base_index + layout.corner_offset(corner)] & corner) != 0) return true;
    }
    return false;
}

}  // namespace

MacGrid::MacGrid(const GridLayout& layout, std::span<const WallTriangle> walls)
    : GridLayout(layout), flags(layout.size()) {
    const std::vector<uint8_t> crossed = crossed_faces(layout, walls);
    const auto mark_face = [&](size_t index, int axis) {
        const bool open = (crossed[index] >> axis & 1) == 0;
        flags[index] |= open ? flag::open_face(axis) : flag::closed_face(axis);
        return open;
    };
    for_each_cell([&](const CellCoord& cell, size_t index) {
        uint32_t bits = flag::inside | ((cell.x + cell.y + cell.z) % 2 == 1 ? flag::black : 0);
        for (int axis = 0; axis < 3; ++axis) {
            bits |= mark_face(index, axis) ? flag::open_below(axis) : flag::beside_wall;
            bits |= mark_face(index + stride(axis), axis) ? flag::open_above(axis) : flag::beside_wall;
        }
        flags[index] |= bits | (cube_is_cut(layout, crossed, index) ? flag::cut_cube : 0);
    });
}

}  // namespace plume::air
