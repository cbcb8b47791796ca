#include "sim/air/grid/active_region.h"

#include <bit>

namespace plume::air {
namespace {

static_assert(group_size == 16, "a group's cells are the bits of a uint16_t");
constexpr uint32_t whole_group = 0xffff;

/// The margins, in cells, for `cover` and for `cover_cells`.
constexpr int box_padding = 8;
constexpr int cell_padding = 4;
/// In substeps. Rebuilding the solver for a new set of tiles costs a fifth of a substep, so the set changes only this
/// often, unless a required cell is outside it.
constexpr int reshape_interval = 4;
constexpr uint8_t tile_lifetime = 4;
/// The advection stencil reaches this far from a wall.
constexpr int stencil_reach = 2;

}  // namespace

template <class Visit>
void ActiveRegion::for_each_tile(const CellBox& cells, int padding, const Visit& visit) {
    const CellCoord low = glm::max(cells.low - padding, 0) / tile_size;
    const CellCoord high = glm::min(cells.high + padding, grid_.resolution()) / tile_size;
    for (int z = low.z; z <= high.z; ++z) {
        for (int y = low.y; y <= high.y; ++y) {
            for (int x = low.x; x <= high.x; ++x) visit(tiles_[tile_index({x, y, z})], CellCoord(x, y, z) * tile_size);
        }
    }
}

template <class Predicate>
void ActiveRegion::list_groups(GroupList& list, const Predicate& predicate) const {
    list.starts.clear();
    for (int z = 0; z <= grid_.resolution().z; ++z) {
        for (int y = 0; y <= grid_.resolution().y; ++y) {
            const Tile* row = &tiles_[tile_index(CellCoord(0, y, z) / tile_size)];
            for (int x = 0; x < tile_counts_.x; ++x) {
                if (predicate(row[x]))
                    list.starts.push_back(static_cast<uint32_t>(grid_.index({x * tile_size.x, y, z})));
            }
        }
    }
}

ActiveRegion::ActiveRegion(const MacGrid& grid, Kind kind)
    : grid_(grid),
      kind_(kind),
      tile_counts_(grid.resolution() / tile_size + 1),
      tiles_(tile_index(tile_counts_ - 1) + 1),
      flags_(grid.size()),
      inside_cells_(grid.size() / group_size) {
    if (is_sparse()) {
        grid.for_each_cell(CellCoord(0), grid.resolution(), [&](const CellCoord& cell, size_t index) {
            const uint32_t closed_axes = grid.flags[index] / flag::closed_face(0) & 7;
            if (closed_axes != 0) tiles_[tile_index(cell / tile_size)].closed_axes |= closed_axes;
        });
        return;
    }
    for (Tile& tile : tiles_) tile.active = tile.changed = true;
    refresh();
}

void ActiveRegion::want(const CellBox& box, int padding) {
    for_each_tile(box, padding, [](Tile& tile, const CellCoord& /*corner*/) { tile.lifetime = tile_lifetime; });
}

void ActiveRegion::require(const CellBox& box, int padding) {
    if (must_grow_) return;
    for_each_tile(box, padding, [&](const Tile& tile, const CellCoord& /*corner*/) { must_grow_ |= !tile.active; });
}

void ActiveRegion::cover(const CellBox& box) {
    if (!is_sparse() || box.high.x < box.low.x || box.high.y < box.low.y || box.high.z < box.low.z) return;
    want(box, box_padding);
    require(box, 0);
}

void ActiveRegion::cover_cells(size_t start, uint32_t wanted, uint32_t required) {
    if (!is_sparse()) return;
    Tile& tile = tiles_[tile_index(grid_.cell_at(start) / tile_size)];
    tile.wanted_cells |= wanted;
    tile.required_cells |= required;
}

void ActiveRegion::cover_walls_facing(const Vec3& wind) {
    const int windy_axes = (wind.x != 0 ? 1 : 0) | (wind.y != 0 ? 2 : 0) | (wind.z != 0 ? 4 : 0);
    for (Tile& tile : tiles_) {
        if ((tile.closed_axes & windy_axes) != 0) tile.required_cells = whole_group;
    }
}

bool ActiveRegion::update(std::span<const CellBox> changed_walls) {
    dropped_groups_.starts.clear();
    bool changed = false;
    if (is_sparse()) {
        for_each_tile({CellCoord(0), grid_.resolution()}, 0, [&](Tile& tile, const CellCoord& corner) {
            const auto bounds_of = [&](uint16_t cells) {
                return CellBox{corner + CellCoord(std::countr_zero(cells), 0, 0),
                               corner + tile_size - 1 - CellCoord(std::countl_zero(cells), 0, 0)};
            };
            // Required cells get twice the room that they need, so that they do not force a change in every substep.
            if (tile.required_cells != 0) {
                want(bounds_of(tile.required_cells), 2 * cell_padding);
                require(bounds_of(tile.required_cells), cell_padding);
            }
            if (tile.wanted_cells != 0) want(bounds_of(tile.wanted_cells), cell_padding);
            tile.wanted_cells = tile.required_cells = 0;
        });
        if (must_grow_ || ++substeps_since_reshape_ == reshape_interval) {
            list_groups(dropped_groups_, [](const Tile& tile) { return tile.active && tile.lifetime == 0; });
            for (Tile& tile : tiles_) {
                tile.changed = tile.active != (tile.lifetime > 0);
                tile.active = tile.lifetime > 0;
                changed |= tile.changed;
            }
            must_grow_ = false;
            substeps_since_reshape_ = 0;
        }
        for (Tile& tile : tiles_) tile.lifetime -= tile.lifetime > 0 ? 1 : 0;
    }
    for (const CellBox& box : changed_walls) {
        for_each_tile(box, stencil_reach, [&](Tile& tile, const CellCoord& /*corner*/) {
            tile.changed |= tile.active;
            changed |= tile.active;
        });
    }
    if (changed) refresh();
    return changed;
}

uint32_t ActiveRegion::inside_cells(const CellCoord& group) const {
    const auto is_active = [&](int x, int y, int z) {
        return x < tile_counts_.x && tiles_[tile_index({x, y / tile_size.y, z / tile_size.z})].active;
    };
    const int x = group.x;
    const int y = group.y;
    const int z = group.z;
    if (y == grid_.resolution().y || z == grid_.resolution().z || !is_active(x, y + 1, z) || !is_active(x, y, z + 1))
        return 0;
    const int in_box = grid_.resolution().x - x * tile_size.x;
    return (1U << std::min(in_box, is_active(x + 1, y, z) ? tile_size.x : tile_size.x - 1)) - 1;
}

void ActiveRegion::write_flags(size_t start) {
    const uint16_t* masks = &inside_cells_[start / group_size];
    const auto row = static_cast<ptrdiff_t>(grid_.stride(1) / group_size);
    const auto slice = static_cast<ptrdiff_t>(grid_.stride(2) / group_size);
    const uint32_t inside = masks[0];
    const uint32_t below_x = inside << 1 | masks[-1] >> (group_size - 1);
    const uint32_t above_x = inside >> 1 | (masks[1] & 1U) << (group_size - 1);
    const uint32_t below_y = masks[-row];
    const uint32_t below_z = masks[-slice];
    const uint32_t surrounded = inside & below_x & above_x & below_y & masks[row] & below_z & masks[slice];

    constexpr uint32_t closed_faces = flag::closed_face(0) | flag::closed_face(1) | flag::closed_face(2);
    std::array<uint16_t, group_size> bits{};
    std::copy_n(&grid_.flags[start], group_size, bits.begin());
    for (uint16_t& cell : bits) cell = (cell & flag::beside_wall) != 0 ? cell & ~flag::interior : cell | flag::interior;
    for (uint32_t edge = ~surrounded & whole_group; edge != 0; edge &= edge - 1) {
        const int cell = std::countr_zero(edge);
        const uint32_t faces_of_neighbours = (below_x >> cell & 1) * flag::open_face(0) |
                                             (below_y >> cell & 1) * flag::open_face(1) |
                                             (below_z >> cell & 1) * flag::open_face(2);
        bits[cell] &= (inside >> cell & 1) != 0 ? ~flag::interior : closed_faces | faces_of_neighbours;
    }
    std::ranges::copy(bits, &flags_[start]);
}

void ActiveRegion::refresh() {
    dropped_groups_.clear_in(flags_.data());
    for (const uint32_t start : dropped_groups_.starts) inside_cells_[start / group_size] = 0;
    list_groups(groups_, [](const Tile& tile) { return tile.active; });
    list_groups(changed_groups_, [](const Tile& tile) { return tile.active && tile.changed; });
    for (Tile& tile : tiles_) tile.changed = false;

    // A dense region keeps its shape, so only the cells near a wall can change.
    const GroupList& stale = is_sparse() ? groups_ : changed_groups_;
    stale.parallel_for_ranges([&](GroupRange range) {
        for (const uint32_t start : range.starts) {
            inside_cells_[start / group_size] =
                static_cast<uint16_t>(inside_cells(grid_.cell_at(start) / CellCoord(tile_size.x, 1, 1)));
        }
    });
    stale.parallel_for_ranges([&](GroupRange range) {
        for (const uint32_t start : range.starts) write_flags(start);
    });
}

void ActiveRegion::save_state(std::vector<float>& state) const {
    state.push_back(static_cast<float>(substeps_since_reshape_));
    for (const Tile& tile : tiles_) state.push_back(static_cast<float>(2 * tile.lifetime + (tile.active ? 1 : 0)));
}

std::span<const float> ActiveRegion::restore_state(std::span<const float> state) {
    substeps_since_reshape_ = static_cast<int>(state[0]);
    for (size_t k = 0; k < tiles_.size(); ++k) {
        const auto saved = static_cast<int>(state[k + 1]);
        tiles_[k].active = tiles_[k].changed = saved % 2 == 1;
        tiles_[k].lifetime = static_cast<uint8_t>(saved / 2);
    }
    dropped_groups_ = groups_;
    refresh();
    return state.subspan(tiles_.size() + 1);
}

}  // namespace plume::air
