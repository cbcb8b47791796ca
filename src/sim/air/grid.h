#pragma once

#include <span>
#include <vector>

#include "sim/air/walls.h"

namespace plume::air {

/// The bits of `Grid::flags`.
namespace flag {

/// The cell is inside the box, and no wall parts it from its neighbour, which may be a ghost.
constexpr uint32_t open_below(int axis) {
    return 1U << axis;
}
constexpr uint32_t open_above(int axis) {
    return 8U << axis;
}
/// The cell's lower face belongs to the box, and lets air through or does not.
constexpr uint32_t open_face(int axis) {
    return 1U << (6 + axis);
}
constexpr uint32_t closed_face(int axis) {
    return 1U << (9 + axis);
}

inline constexpr uint32_t inside = 1U << 12;
/// Cells are coloured like a chessboard.
inline constexpr uint32_t black = 1U << 13;
/// It has a closed face.
inline constexpr uint32_t beside_wall = 1U << 14;
/// A wall runs through the cube between eight centres, of which this is the lowest.
inline constexpr uint32_t cut_cube = 1U << 15;

}  // namespace flag

/// A lattice with its walls. A face is closed where a wall crosses the segment between the centres on either side,
/// so a wall needs no thickness and is tight at any slant.
struct Grid : Lattice {
    std::vector<uint16_t> flags;

    Grid(const Lattice& lattice, std::span<const Triangle> walls);

    bool has(size_t index, uint32_t bit) const { return (flags[index] & bit) != 0; }
};

}  // namespace plume::air
