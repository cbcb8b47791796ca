#include "sim/shapes/sphere.h"

#include <algorithm>

namespace plume {

void SphereShape::scatter(const Dice& dice, Columns& offsets) const {
    // The maximum of three uniform numbers has a density proportional to r², and needs no cube root.
    Columns shares;
    for (int draw = 0; draw < 3; ++draw) (dice / draw).roll(shares[draw]);
    Column& distance = shares[0];
    for (size_t row = 0; row < dice.count; ++row) {
        distance.rows[row] = static_cast<float>(radius) * std::max({shares[0][row], shares[1][row], shares[2][row]});
    }
    if (surface) distance.fill(static_cast<float>(radius));
    dice.roll_directions({0, 1, 0}, 180, offsets);
    for (Column& axis : offsets) multiply(axis, distance, dice.count);
}

}  // namespace plume
