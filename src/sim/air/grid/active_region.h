#pragma once

#include "sim/air/grid/cell_groups.h"
#include "sim/air/grid/mac_grid.h"

namespace plume::air {

namespace flag {

/// In `ActiveRegion::flags`, in place of `cut_cube`: the cell is open to six neighbours, none of them a ghost cell.
inline constexpr uint32_t interior = cut_cube;

}  // namespace flag

/// The tiles of the grid on which the air is solved. Outside them it moves with the wind, and every field is zero.
/// Their edge is an open boundary, as the box's sides are. The last cells before it in +X, +Y and +Z are ghost cells,
/// so that every face of the region is stored within its tiles.
class ActiveRegion {
public:
    /// A dense region is always the whole grid. A sparse one starts empty.
    enum class Kind { dense, sparse };
    static constexpr CellCoord tile_size{group_size, 4, 4};

    explicit ActiveRegion(const MacGrid& grid, Kind kind = Kind::dense);

    const MacGrid& grid() const { return grid_; }
    bool is_sparse() const { return kind_ == Kind::sparse; }
    const GroupList& groups() const { return groups_; }
    /// The grid's flags, as if the box ended at the region's edge.
    const uint16_t* flags() const { return flags_.data(); }
    bool has(size_t index, uint32_t bit) const { return (flags_[index] & bit) != 0; }

    /// After the next `update` the region holds `box`, and within a few more a margin around it.
    void cover(const CellBox& box);
    /// Takes two bit masks of the cells in the group at `start`. The `wanted` ones are covered within a few updates,
    /// and the `required` ones by the next, with a margin of one substep's travel.
    void cover_cells(size_t start, uint32_t wanted, uint32_t required);
    /// Covers the static walls that `wind` blows against.
    void cover_walls_facing(const Vec3& wind);

    /// Call once in each substep. Tiles that have not been asked for in a while are dropped. `changed_walls` holds the
    /// faces that have opened or closed. Returns whether the flags changed.
    bool update(std::span<const CellBox> changed_walls);
    /// After the flags change: the groups that are new or near a changed wall, and those that have left the region.
    const GroupList& changed_groups() const { return changed_groups_; }
    const GroupList& dropped_groups() const { return dropped_groups_; }

    void save_state(std::vector<float>& state) const;
    /// Returns the rest of `state`. All the old groups count as dropped, and all the new ones as changed.
    std::span<const float> restore_state(std::span<const float> state);

private:
    struct Tile {
        bool active = false;
        bool changed = false;
        uint8_t lifetime = 0;       ///< The substeps for which it is still wanted.
        uint8_t closed_axes = 0;    ///< Bit k is set if a static wall closes a face along axis k.
        uint16_t wanted_cells = 0;  ///< A bit for each X offset, as given to `cover_cells`.
        uint16_t required_cells = 0;
    };

    size_t tile_index(const CellCoord& tile) const {
        return tile.x + tile_counts_.x * (tile.y + tile_counts_.y * tile.z);
    }
    template <class Visit>
    void for_each_tile(const CellBox& cells, int padding, const Visit& visit);
    template <class Predicate>
    void list_groups(GroupList& list, const Predicate& predicate) const;
    void want(const CellBox& box, int padding);
    void require(const CellBox& box, int padding);
    /// Bit k is set if cell k of a group is active and no ghost. `group` has X in groups, and Y and Z in cells.
    uint32_t inside_cells(const CellCoord& group) const;
    void write_flags(size_t start);
    void refresh();

    const MacGrid& grid_;
    Kind kind_;
    CellCoord tile_counts_;
    std::vector<Tile> tiles_;
    bool must_grow_ = false;
    int substeps_since_reshape_ = 0;
    std::vector<uint16_t> flags_;
    std::vector<uint16_t> inside_cells_;  ///< For each group of the array.
    GroupList groups_;
    GroupList changed_groups_;
    GroupList dropped_groups_;
};

}  // namespace plume::air
