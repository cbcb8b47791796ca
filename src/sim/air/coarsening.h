#pragma once

#include <vector>

#include "sim/air/grid.h"

namespace plume::air {

/// A list for each node, all stored end to end.
template <class Item>
struct Lists {
    std::vector<uint32_t> starts;
    std::vector<Item> items;

    size_t size() const { return starts.size() - 1; }
    std::span<const Item> operator[](size_t node) const {
        return {items.data() + starts[node], items.data() + starts[node + 1]};
    }
};

/// The pressure equation on a coarser level. A node is a connected part of a 2×2×2 block of the level before, so
/// air on two sides of a wall is never merged, however thin the wall and however coarse the level.
struct CoarseLevel {
    struct Neighbour {
        uint32_t node;
        float weight;
    };

    /// Nodes of the level before; for the first level, the grid's indices.
    Lists<uint32_t> children;
    Lists<Neighbour> neighbours;
    /// Zero for a whole sealed pocket, whose pressure is free.
    std::vector<float> inverse_diagonal;
    /// Red nodes come first, and have only black neighbours.
    size_t red_count = 0;

    size_t size() const { return inverse_diagonal.size(); }
};

/// Down to one node for each connected body of air.
std::vector<CoarseLevel> coarse_levels(const Grid& grid);

/// The grid's indices in each body of air that has no way out of the box.
std::vector<std::vector<uint32_t>> sealed_pockets(const std::vector<CoarseLevel>& levels);

}  // namespace plume::air
