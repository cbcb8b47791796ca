#include "sim/emit/shapes/point.h"

namespace plume {

void PointShape::sample(const Rng& /*rng*/, Column3& offsets) const {
    offsets.fill(Vec3(0.0));
}

}  // namespace plume
