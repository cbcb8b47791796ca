#include "sim/emit/shapes/box.h"

namespace plume {

void BoxShape::sample(const Rng& rng, Column3& offsets) const {
    offsets.fill(-0.5 * size);
    Column samples;
    for (int axis = 0; axis < 3; ++axis) {
        Vec3 edge(0.0);
        edge[axis] = size[axis];
        (rng / axis).uniform(samples);
        add_scaled(offsets, samples, edge, rng.count);
    }
}

}  // namespace plume
