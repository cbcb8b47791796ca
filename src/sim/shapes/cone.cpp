#include "sim/shapes/cone.h"

#include <algorithm>

#include "sim/shapes/disc.h"

namespace plume {

void ConeShape::scatter(const Dice& dice, Columns& offsets) const {
    DiscShape{1}.scatter(dice, offsets);
    Columns shares;
    for (int draw = 0; draw < 3; ++draw) (dice / draw).roll(shares[draw]);
    spread(offsets[1], dice.count);
    for (size_t row = 0; row < dice.count; ++row) {
        // A point on the side is a point of the base, lifted. Inside, the maximum of three uniform numbers has a
        // quadratic density, as the areas of the cone's slices do.
        const Vec3 on_disc = offsets.at(row);
        const double from_tip = surface ? glm::length(on_disc) : largest(shares.at(row));
        offsets.set(row, on_disc * (surface ? radius : radius * from_tip) + Vec3(0, height * (1 - from_tip), 0));
    }
}

}  // namespace plume
