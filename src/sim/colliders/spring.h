#pragma once

#include <memory>

#include "sim/colliders/response.h"
#include "sim/motion.h"
#include "sim/track.h"

namespace plume {

class Stretch;

/// The `spring` response, for the colliders that share one set of settings: static ones, or those of one kinematic body.
struct Cushion {
    Spring spring;
    Track margin;
    std::shared_ptr<const Scenery> scenery;

    /// The search radius, in margins. It is above 1 to find the particles that enter the margin during the step.
    static constexpr float reach = 2;

    /// Adds the spring's effect over the step, as constants, to `acceleration` and `drift`. They are `motion`'s own
    /// columns, and not uniform. Returns false if it certainly added nothing. `body_motion` covers the whole step, and is
    /// null for static colliders.
    bool push(const Flight& flight, const DragFactors& factors, const Stretch* stretch, Columns& thrust,
              Columns& wander) const;
};

}  // namespace plume
