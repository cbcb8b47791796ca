#pragma once

#include <optional>

#include "sim/particles/block.h"

namespace plume {

class StepTrajectory;

/// Records the points of each particle's trail: its positions at the ages 0, 1, 2... times `length` / `segments`.
/// `Block::history` holds one column with the sample number of the latest point, then x, y and z of the last
/// `segments` + 1 points, latest first. Points from before the birth hold the birth position.
struct TrailHistory {
    size_t segments = 0;
    /// In seconds. If empty, the trail covers the whole of `Block::active_life`.
    std::optional<double> length;
    /// For streaks: a bounce replaces the point before it, so that no corner is cut, and the path curves within a step
    /// even among colliders.
    bool follows_bounces = false;

    static constexpr size_t latest_column = 0;
    static constexpr size_t column_of(size_t point, int axis) { return 1 + 3 * point + axis; }

    /// Sets every point to the particle's current position.
    void initialize(Block& newborns) const;
    /// Adds the points whose ages fall within the step, and drops as many of the oldest.
    void record(const StepTrajectory& trajectory, Block& block) const;
};

}  // namespace plume
