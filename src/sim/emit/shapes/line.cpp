#include "sim/emit/shapes/line.h"

#include <algorithm>

namespace plume {

/// Samples by arc length, with a low-discrepancy sequence.
void LineShape::sample(const Rng& rng, Column3& offsets) const {
    std::array<double, 1024> cumulative_length{};
    for (size_t point = 1; point < points.size(); ++point) {
        cumulative_length[point] = cumulative_length[point - 1] + glm::distance(points[point - 1], points[point]);
    }
    const auto last = cumulative_length.begin() + static_cast<ptrdiff_t>(points.size()) - 1;
    Column samples;
    rng.low_discrepancy(samples);
    offsets.set_uniform(false);
    for (size_t row = 0; row < rng.count; ++row) {
        const double distance = samples[row] * *last;
        const auto end = static_cast<size_t>(std::upper_bound(cumulative_length.begin() + 1, last, distance) -
                                             cumulative_length.begin());
        const double length = std::max(cumulative_length[end] - cumulative_length[end - 1], 1e-300);
        offsets.set(row, points[end - 1] +
                             (points[end] - points[end - 1]) * ((distance - cumulative_length[end - 1]) / length));
    }
}

}  // namespace plume
