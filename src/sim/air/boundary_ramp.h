#pragma once

#include <memory>
#include <vector>

#include "core/simd/column.h"

namespace plume {

struct EmitterFilter;
struct SimulationSetup;

/// A ramp from 0 on a collider to 1 at `width` metres from it. Curl noise whose potential is scaled by the ramp flows
/// along a wall and not into it (Bridson, Hourihan and Nordenstam, "Curl-noise for procedural fluid flow", 2007).
class BoundaryRamp {
public:
    virtual ~BoundaryRamp() = default;

    /// One for each of the setup's emitters, from the colliders that act on it and are walls to air that acts on it.
    /// Then one for each force, for the gas of a `volume`.
    /// Null where there are none, and for what `affects` leaves out. Equal ramps are shared.
    static std::vector<std::shared_ptr<const BoundaryRamp>> for_emitters(const SimulationSetup& setup,
                                                                         const EmitterFilter& affects, double width);

    /// The output columns may be uniform (one value for all rows), as they are far from every wall.
    virtual void sample(const Column3& positions, size_t count, Column& ramp, Column3& gradient) const = 0;
};

}  // namespace plume
