#include "sim/shapes/point.h"

namespace plume {

void PointShape::scatter(const Dice& /*dice*/, Columns& offsets) const {
    offsets.fill(Vec3(0.0));
}

}  // namespace plume
