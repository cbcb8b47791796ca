#pragma once

#include <vector>

#include "sim/air/volume/gas_grid.h"
#include "sim/particles/rng.h"

namespace plume {

/// Samples positions in burning gas, in proportion to its `flame` channel, for an emitter's `in_flame`.
class FlameSampler {
public:
    /// `gas` must outlive it.
    explicit FlameSampler(const air::GasGrid& gas) : gas_(gas) {}

    /// Call whenever the gas has changed.
    void update();
    bool is_burning() const { return !bricks_.empty(); }

    /// Only while it is burning. `cell_centers` gets the centre of the air's cell round each position. Unlike the
    /// position, that is always on the flame's side of the walls.
    void sample(const Rng& rng, Column3& positions, Column3& cell_centers) const;

private:
    struct BurningBrick {
        size_t index;
        uint64_t cumulative_weight;  ///< Of this brick and all before it.
    };

    const air::GasGrid& gas_;
    std::vector<BurningBrick> bricks_;
};

}  // namespace plume
