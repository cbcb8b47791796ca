#pragma once

#include <memory>

#include "sim/collide/response.h"
#include "sim/particles/value_evaluator.h"
#include "sim/step/integrator.h"

namespace plume {

class BodyMotion;
class CollisionWorld;
class RowSet;

/// The `spring` response, for the colliders that share one set of settings: static ones, or those of one kinematic
/// body.
struct PenaltySpring {
    Spring spring;
    ValueEvaluator margin;
    double max_margin;
    std::shared_ptr<const CollisionWorld> world;

    /// The search radius, in margins. It is above 1 to find the particles that enter the margin during the step.
    static constexpr float search_margins = 2;

    /// A kinematic body over the whole step, and the rows that may come within the margin of it.
    struct NearbyBody {
        const BodyMotion& motion;
        const RowSet& rows;
    };

    /// Adds the spring's effect over the step, as constants, to `acceleration` and `drift`. They are `motion`'s own
    /// columns, and not uniform. Returns false if it certainly added nothing. `body` is null for static colliders.
    bool apply(const StepMotion& motion, const DragFactors& factors, const NearbyBody* body, Column3& acceleration,
               Column3& drift) const;
};

}  // namespace plume
