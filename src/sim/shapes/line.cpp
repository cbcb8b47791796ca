#include "sim/shapes/line.h"

#include <algorithm>

namespace plume {

/// Samples by arc length, with a low-discrepancy sequence.
void LineShape::scatter(const Dice& dice, Columns& offsets) const {
    std::array<double, 1024> reached{};
    for (size_t point = 1; point < points.size(); ++point) {
        reached[point] = reached[point - 1] + glm::distance(points[point - 1], points[point]);
    }
    const auto last = reached.begin() + static_cast<ptrdiff_t>(points.size()) - 1;
    Column shares;
    dice.deal(shares);
    offsets.set_uniform(false);
    for (size_t row = 0; row < dice.count; ++row) {
        const double distance = shares[row] * *last;
        const auto end = static_cast<size_t>(std::upper_bound(reached.begin() + 1, last, distance) - reached.begin());
        const double length = std::max(reached[end] - reached[end - 1], 1e-300);
        offsets.set(row, points[end - 1] + (points[end] - points[end - 1]) * ((distance - reached[end - 1]) / length));
    }
}

}  // namespace plume
