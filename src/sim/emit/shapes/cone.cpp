#include "sim/emit/shapes/cone.h"

#include <algorithm>

#include "sim/emit/shapes/disc.h"

namespace plume {

void ConeShape::sample(const Rng& rng, Column3& offsets) const {
    DiscShape{1}.sample(rng, offsets);
    Column3 samples;
    for (int dimension = 0; dimension < 3; ++dimension) (rng / dimension).uniform(samples[dimension]);
    expand_uniform(offsets[1], rng.count);
    for (size_t row = 0; row < rng.count; ++row) {
        // A point on the side is a point of the base, lifted. Inside, the maximum of three uniform numbers has a
        // quadratic density, as the areas of the cone's slices do.
        const Vec3 on_disc = offsets.at(row);
        const double from_tip = surface ? glm::length(on_disc) : max_component(samples.at(row));
        offsets.set(row, on_disc * (surface ? radius : radius * from_tip) + Vec3(0, height * (1 - from_tip), 0));
    }
}

}  // namespace plume
