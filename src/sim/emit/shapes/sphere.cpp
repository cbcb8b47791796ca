#include "sim/emit/shapes/sphere.h"

#include <algorithm>

namespace plume {

void SphereShape::sample(const Rng& rng, Column3& offsets) const {
    // The maximum of three uniform numbers has a density proportional to r², and needs no cube root.
    Column3 samples;
    for (int dimension = 0; dimension < 3; ++dimension) (rng / dimension).uniform(samples[dimension]);
    Column& distance = samples[0];
    for (size_t row = 0; row < rng.count; ++row) {
        distance.rows[row] = static_cast<float>(radius) * std::max({samples[0][row], samples[1][row], samples[2][row]});
    }
    if (surface) distance.fill(static_cast<float>(radius));
    rng.uniform_cone({0, 1, 0}, 180, offsets);
    for (Column& axis : offsets) multiply(axis, distance, rng.count);
}

}  // namespace plume
