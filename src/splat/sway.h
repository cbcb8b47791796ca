#pragma once

#include "sim/track.h"
#include "splat/cast.h"

namespace plume {

/// Applies an emitter's `sway`: bends drawn positions in the wind, like a foliage vertex shader.
class Swayer {
public:
    explicit Swayer(const Cast& cast);

    /// Per-particle inputs, shared by all the vertices of a ribbon.
    struct Gusts {
        Columns wind;
        Columns flutter;  ///< As a fraction of the wind's speed.
        const Column* root_height;
        float phase;  ///< The phase of the waves, in turns.
    };
    void feel(const Batch& batch, Gusts& gusts) const;
    void bend(const Gusts& gusts, size_t count, Columns& places) const;

private:
    Sway sway_;
    std::vector<std::pair<Wind, Track>> winds_;
    Vec3 downwind_{0.0};  ///< Horizontal and constant, so that the waves do not jump when a gust turns the wind.
};

}  // namespace plume
