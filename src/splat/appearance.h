#pragma once

#include "sim/track.h"
#include "splat/blackbody.h"
#include "splat/look.h"

namespace plume {

/// An emitter's size, colour and alpha, ready to evaluate for its particles.
class Appearance {
public:
    /// At `detail` times the particles each is smaller and fainter, so that area × alpha × count is kept.
    Appearance(const Look& look, double detail);

    struct Traits {
        Column size;
        /// Linear and not premultiplied. The albedo of a lit particle; the light of any other, with its glow.
        Columns color;
        Column alpha;
    };
    void evaluate(const Batch& batch, Traits& traits) const;

    /// Only the size and the alpha.
    void evaluate_cover(const Batch& batch, Traits& traits) const;

    bool glows() const { return temperature_.has_value(); }
    /// The light of the `temperature` alone.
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

/// Widens and fades the particles whose alpha × `overlap` is more than the `density` round them, which are those that
/// would be seen one by one. Area × alpha is kept.
void widen_sparse(double overlap, const Column& density, size_t count, Appearance::Traits& traits);

}  // namespace plume
