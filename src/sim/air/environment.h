#pragma once

/// The parts of a scene that act on a box of air: its walls and the ambient wind. Both depend on what the air carries:
/// the emitters that it affects, and its own gas, which an `affects` list names by the air's name.

#include <vector>

#include "core/math/spline.h"
#include "geometry/attachment.h"
#include "sim/forces/air.h"
#include "sim/forces/wind.h"

namespace plume {
struct Collider;
struct Force;
struct SimulationSetup;
}  // namespace plume

namespace plume::air {

/// Null for another kind of force.
const Air* as_air(const Force& force);

inline bool has_volume(const Force& force) {
    return as_air(force) != nullptr && as_air(force)->volume.has_value();
}

inline Bounds box_of(const Air& air) {
    return {air.center - 0.5 * air.size, air.center + 0.5 * air.size};
}

/// The colliders that act on anything that the air carries.
std::vector<const Collider*> colliders_of(const SimulationSetup& setup, const Air& air);
/// Those of `colliders_of` that stand still, and those that do not.
std::vector<const Collider*> walls_of(const SimulationSetup& setup, const Air& air);
std::vector<const Collider*> moving_walls_of(const SimulationSetup& setup, const Air& air);

bool affects_particles(const SimulationSetup& setup, const Air& air);

/// The sum of the wind forces that act equally on all that the air carries.
class AmbientWind {
public:
    AmbientWind(const SimulationSetup& setup, const Air& air);

    Vec3 at(double time) const;

private:
    struct ScaledWind {
        Wind wind;
        Spline strength;
        Attachment attach;
    };
    std::vector<ScaledWind> winds_;
};

}  // namespace plume::air
