#pragma once

#include "sim/track.h"
#include "splat/look.h"

namespace plume {

/// An emitter's size, colour and alpha, ready to evaluate for its particles.
class Appearance {
public:
    /// At `detail` times the particles each is smaller and fainter, so that area × alpha × count is kept.
    Appearance(const Look& look, double detail);

    struct Traits {
        Column size;
        Columns color;  ///< Linear and not premultiplied, with the glow of the temperature.
        Column alpha;
    };
    void evaluate(const Batch& batch, Traits& traits) const;

private:
    Track size_;
    Track color_;
    Track alpha_;
    std::optional<Track> temperature_;
    float glow_scale_ = 1;
    float thinning_;
};

}  // namespace plume
