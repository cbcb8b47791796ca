#pragma once

#include <span>
#include <vector>

#include "sim/air/grid/grid_layout.h"

namespace plume::air {

/// A group is a run of cells in one row, aligned to and as long as the widest SIMD vector.
inline constexpr size_t group_size = max_lanes;

/// One thread's share of a `GroupList`.
struct GroupRange {
    size_t ordinal;
    size_t first;  ///< The position of its first group in the list.
    std::span<const uint32_t> starts;
};

/// The part of a grid that kernels sweep.
struct GroupList {
    /// The index of each group's first cell, in ascending order.
    std::vector<uint32_t> starts;

    /// The ranges do not depend on the number of threads.
    size_t range_count() const { return (starts.size() + range_length - 1) / range_length; }
    template <class Body>
    void parallel_for_ranges(const Body& body) const {
        const auto run = [&](size_t ordinal) {
            const size_t first = ordinal * range_length;
            body(GroupRange{ordinal, first,
                            std::span(starts).subspan(first, std::min(range_length, starts.size() - first))});
        };
        if (range_count() == 1) return run(0);
        parallel_for(range_count(), run);
    }

    /// Zeroes the groups' cells in an array with an item for each index.
    template <class Item>
    void clear_in(Item* items) const {
        for (const uint32_t start : starts) std::fill_n(items + start, group_size, Item{});
    }

    static constexpr size_t range_length = 256;
};

}  // namespace plume::air
