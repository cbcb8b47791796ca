#pragma once

#include "sim/track.h"
#include "splat/blackbody.h"
#include "splat/look.h"

namespace plume {

/// Evaluates an emitter's size, colour and alpha for a block of its particles.
class Appearance {
public:
    /// With `detail` times the particles, each is made smaller and fainter so that area × alpha × count is conserved.
    Appearance(const Look& look, double detail);

    struct Traits {
        Column size;
        /// Linear, not premultiplied. The albedo of a lit particle; the radiance of an unlit one, emission included.
        Columns color;
        Column alpha;
    };
    void evaluate(const Batch& batch, Traits& traits) const;

    /// Evaluates only the size and the alpha.
    void evaluate_cover(const Batch& batch, Traits& traits) const;

    bool glows() const { return temperature_.has_value(); }
    /// The black-body radiance of the `temperature` alone, without `color`. Zero if the look has no temperature.
    void evaluate_glow(const Batch& batch, Columns& light) const;

private:
    Track size_;
    Track color_;
    Track alpha_;
    std::optional<Track> temperature_;
    std::optional<Blackbody> blackbody_;
    bool lit_ = false;
    float thinning_;
};

/// Widens and fades the particles whose alpha × `overlap` exceeds the smoke `density` around them, which would
/// otherwise show as separate sprites. Area × alpha is conserved.
void widen_sparse(double overlap, const Column& density, size_t count, Appearance::Traits& traits);

}  // namespace plume
