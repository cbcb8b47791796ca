#include "sim/shapes/box.h"

namespace plume {

void BoxShape::scatter(const Dice& dice, Columns& offsets) const {
    offsets.fill(-0.5 * size);
    Column shares;
    for (int axis = 0; axis < 3; ++axis) {
        Vec3 edge(0.0);
        edge[axis] = size[axis];
        (dice / axis).roll(shares);
        add_scaled(offsets, shares, edge, dice.count);
    }
}

}  // namespace plume
