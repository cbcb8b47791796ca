#include "sim/air/grid/mac_grid.h"

namespace plume::air {
namespace {

constexpr uint32_t all_sides_open = flag::open_below(0) | flag::open_below(1) | flag::open_below(2) |
                                    flag::open_above(0) | flag::open_above(1) | flag::open_above(2);

bool cube_is_cut(const MacGrid& grid, size_t base_index) {
    for (uint32_t corner = 1; corner < 8; ++corner) {
        // From each corner, an edge of the cube runs down along each axis whose bit is set in `corner`.
        if (grid.has(base_index + grid.corner_offset(static_cast<int>(corner)), corner * flag::closed_face(0)))
            return true;
    }
    return false;
}

void set_face(MacGrid& grid, const GridFace& face, bool open) {
    const auto set = [&](size_t index, uint32_t bit, bool value) {
        grid.flags[index] = static_cast<uint16_t>(value ? grid.flags[index] | bit : grid.flags[index] & ~bit);
    };
    const auto set_side = [&](size_t index, uint32_t bit) {
        if (!grid.has(index, flag::inside)) return;
        set(index, bit, open);
        set(index, flag::beside_wall, (grid.flags[index] & all_sides_open) != all_sides_open);
    };
    const size_t below = face.index - grid.stride(face.axis);
    set(face.index, flag::open_face(face.axis), open);
    set(face.index, flag::closed_face(face.axis), !open);
    set_side(face.index, flag::open_below(face.axis));
    set_side(below, flag::open_above(face.axis));

    const size_t first = grid.stride((face.axis + 1) % 3);
    const size_t second = grid.stride((face.axis + 2) % 3);
    for (const size_t cube : {below, below - first, below - second, below - first - second}) {
        if (grid.has(cube, flag::inside)) set(cube, flag::cut_cube, !open || cube_is_cut(grid, cube));
    }
}

}  // namespace

MacGrid::MacGrid(const GridLayout& layout, std::span<const WallTriangle> walls)
    : GridLayout(layout), flags(layout.size()) {
    for_each_cell([&](const CellCoord& /*cell*/, size_t index) {
        flags[index] = flag::inside | all_sides_open | flag::open_face(0) | flag::open_face(1) | flag::open_face(2);
    });
    for (int axis = 0; axis < 3; ++axis) {
        CellBox upper_ghosts{CellCoord(0), resolution() - 1};
        upper_ghosts.low[axis] = upper_ghosts.high[axis] = resolution()[axis];
        for_each_cell(upper_ghosts.low, upper_ghosts.high,
                      [&](const CellCoord& /*cell*/, size_t index) { flags[index] = flag::open_face(axis); });
    }
    for (const GridFace& face : crossed_faces(layout, walls)) close_face(face);
}

void MacGrid::close_face(const GridFace& face) {
    set_face(*this, face, false);
}

void MacGrid::reopen_face(const GridFace& face) {
    set_face(*this, face, true);
}

}  // namespace plume::air
