#pragma once

#include <span>
#include <vector>

#include "sim/air/grid/walls.h"

namespace plume::air {

/// The bits of `MacGrid::flags`.
namespace flag {

/// The cell is inside the box, and no wall separates it from that neighbour, which may be a ghost cell.
constexpr uint32_t open_below(int axis) {
    return 1U << axis;
}
constexpr uint32_t open_above(int axis) {
    return 8U << axis;
}
/// The cell's lower face belongs to the box, and is open or closed to the air.
constexpr uint32_t open_face(int axis) {
    return 1U << (6 + axis);
}
constexpr uint32_t closed_face(int axis) {
    return 1U << (9 + axis);
}

/// The cell is inside the box: not a ghost cell or padding.
inline constexpr uint32_t inside = 1U << 12;
/// A moving wall closes one of the cell's faces.
inline constexpr uint32_t beside_moving_wall = 1U << 13;
/// The cell has a closed face.
inline constexpr uint32_t beside_wall = 1U << 14;
/// A wall crosses the cube spanned by eight cell centres, of which this is the lowest.
inline constexpr uint32_t cut_cube = 1U << 15;

}  // namespace flag

/// A staggered (marker-and-cell) grid with its solid boundaries. A face is closed where a wall crosses the segment
/// between the two adjacent cell centres, so a wall needs no thickness and is airtight at any angle. `MovingWalls`
/// changes the flags in each substep.
struct MacGrid : GridLayout {
    std::vector<uint16_t> flags;

    MacGrid(const GridLayout& layout, std::span<const WallTriangle> walls);

    bool has(size_t index, uint32_t bit) const { return (flags[index] & bit) != 0; }

    /// These keep the flags of the cells and cubes round the face up to date.
    void close_face(const GridFace& face);
    void reopen_face(const GridFace& face);
};

}  // namespace plume::air
