#pragma once

#include "sim/particles/value_evaluator.h"
#include "stage/emitter_draw_info.h"

namespace plume {

/// Applies an emitter's `sway`: bends drawn positions in the wind, like a foliage vertex shader.
class SwayDeformer {
public:
    explicit SwayDeformer(const EmitterDrawInfo& info);

    /// Per-particle inputs, shared by all the vertices of a ribbon.
    struct WindSamples {
        Column3 wind;
        Column3 flutter;  ///< As a fraction of the wind's speed.
        const Column* root_height;
        float phase;  ///< The phase of the waves, in turns.
    };
    void sample_wind(const ParticleBatch& batch, WindSamples& wind_samples) const;
    void bend(const WindSamples& wind_samples, size_t count, Column3& positions) const;
    /// Both of the above, with the wind as it is `seconds` after the batch's time.
    void bend_later(const ParticleBatch& batch, double seconds, Column3& positions) const;

private:
    Sway sway_;
    std::vector<std::pair<Wind, ValueEvaluator>> winds_;
    Vec3 downwind_{0.0};  ///< Horizontal and constant, so that the waves do not jump when a gust turns the wind.
};

}  // namespace plume
