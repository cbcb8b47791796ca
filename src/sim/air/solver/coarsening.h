#pragma once

#include <vector>

#include "sim/air/grid/mac_grid.h"

namespace plume::air {

/// One list for each node, in compressed sparse row (CSR) form.
template <class Item>
struct CompressedLists {
    std::vector<uint32_t> offsets;
    std::vector<Item> items;

    size_t size() const { return offsets.size() - 1; }
    std::span<const Item> operator[](size_t node) const {
        return {items.data() + offsets[node], items.data() + offsets[node + 1]};
    }
};

/// The pressure equation on one coarse multigrid level, built by aggregation. A node is a connected component of a
/// 2×2×2 group of the finer level, so air on two sides of a wall is never merged, however coarse the level.
struct CoarseLevel {
    struct Neighbour {
        uint32_t node;
        float weight;
    };

    /// Nodes of the next finer level; for the first level, grid indices.
    CompressedLists<uint32_t> children;
    CompressedLists<Neighbour> neighbours;
    /// Zero for a node that is an entire sealed region, whose pressure is undetermined.
    std::vector<float> inverse_diagonal;
    /// Red nodes come first, and have only black neighbours.
    size_t red_count = 0;

    size_t size() const { return inverse_diagonal.size(); }
};

/// From fine to coarse, ending with one node for each connected region of air.
std::vector<CoarseLevel> build_coarse_levels(const MacGrid& grid);

/// The grid indices of each connected region of air that has no opening to the outside.
std::vector<std::vector<uint32_t>> find_sealed_regions(const std::vector<CoarseLevel>& levels);

}  // namespace plume::air
