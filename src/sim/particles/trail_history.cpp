#include "sim/particles/trail_history.h"

#include <cmath>

#include "sim/step/step_trajectory.h"

namespace plume {

void TrailHistory::initialize(Block& newborns) const {
    newborns.history.resize(column_of(segments + 1, 0));
    std::fill_n(newborns.history[latest_column].rows.begin(), newborns.count, 0.F);
    for (size_t point = 0; point <= segments; ++point) {
        for (int axis = 0; axis < 3; ++axis) newborns.history[column_of(point, axis)] = newborns.position[axis];
    }
}

void TrailHistory::record(const StepTrajectory& trajectory, Block& block) const {
    std::vector<Column>& columns = block.history;
    const auto segment_count = static_cast<double>(segments);
    for (size_t row = 0; row < block.count; ++row) {
        const double interval = length.value_or(trajectory.active_life(row)) / segment_count;
        float& latest = columns[latest_column].rows[row];
        if (trajectory.end_age(row) < (latest + 1) * interval || (!length && latest >= segment_count)) continue;

        const double newest =
            std::min(std::floor(trajectory.end_age(row) / interval), length ? infinity : segment_count);
        const auto new_points = static_cast<size_t>(std::clamp(newest - latest, 0.0, segment_count + 1));
        latest = static_cast<float>(newest);
        for (size_t column = columns.size(); column-- > column_of(new_points, 0);) {
            columns[column].rows[row] = columns[column - 3 * new_points].rows[row];
        }
        for (size_t point = 0; point < new_points; ++point) {
            const glm::vec3 position =
                trajectory.at(row, (newest - static_cast<double>(point)) * interval, follows_bounces).position;
            for (int axis = 0; axis < 3; ++axis) columns[column_of(point, axis)].rows[row] = position[axis];
        }
    }
    if (!follows_bounces || !length) return;
    for (const Impact& impact : trajectory.impacts()) {
        const double sample = std::floor(trajectory.age_at(impact) / (*length / segment_count));
        const double point = columns[latest_column].rows[impact.row] - sample;
        if (point < 0 || point > segment_count) continue;
        for (int axis = 0; axis < 3; ++axis)
            columns[column_of(static_cast<size_t>(point), axis)].rows[impact.row] = impact.position[axis];
    }
}

}  // namespace plume
