#include "sim/step/step_trajectory.h"

#include <algorithm>

#include "sim/collide/emitter_colliders.h"

namespace plume {

StepTrajectory::StepTrajectory(const StepMotion& motion, const Column& life, const Column& end_age,
                               const EmitterColliders& colliders)
    : motion_(motion), life_(life), end_age_(end_age), colliders_(colliders) {
    Impacts& impacts = motion.impacts;
    std::erase_if(impacts, [this](const Impact& impact) { return age_at(impact) >= life_[impact.row]; });
    // Insertion sort: they are nearly in order, and std::stable_sort would allocate.
    for (auto next = impacts.begin(); next != impacts.end(); ++next) {
        if (next == impacts.begin() || (next - 1)->row <= next->row) continue;
        std::rotate(std::ranges::upper_bound(impacts.begin(), next, next->row, {}, &Impact::row), next, next + 1);
    }
}

std::span<const Impact> StepTrajectory::impacts_of(size_t row) const {
    const Impacts& all_impacts = motion_.impacts;
    return {std::ranges::lower_bound(all_impacts, row, {}, &Impact::row),
            std::ranges::upper_bound(all_impacts, row, {}, &Impact::row)};
}

const Impact* StepTrajectory::fatal_impact(size_t row) const {
    if (batch().block.life[row] > 0) return nullptr;
    const std::span<const Impact> row_impacts = impacts_of(row);
    using enum Impact::Outcome;
    return !row_impacts.empty() && (row_impacts.back().outcome == killed || row_impacts.back().outcome == crushed)
               ? &row_impacts.back()
               : nullptr;
}

double StepTrajectory::last_age(size_t row) const {
    const Impact* fatal = fatal_impact(row);
    return std::min<double>(fatal != nullptr ? age_at(*fatal) : life_[row], end_age(row));
}

StepTrajectory::State StepTrajectory::at(size_t row, double age, bool is_only_drawn) const {
    const Block& block = batch().block;
    State from{block.position.at(row), block.velocity.at(row)};
    State to{motion_.position.at(row), motion_.velocity.at(row)};
    double from_time = 0;
    double to_time = motion_.duration[row] > 0 ? motion_.duration[row] : end_age(row) - start_age(row);
    const double seconds = age - start_age(row);
    for (const Impact& impact : impacts_of(row)) {
        if (impact.seconds >= seconds) {
            to = {impact.position, impact.velocity};
            to_time = impact.seconds;
            break;
        }
        from = {impact.position, motion_.velocity.at(row)};
        from_time = impact.seconds;
    }

    const double fraction =
        to_time > from_time ? std::clamp((seconds - from_time) / (to_time - from_time), 0.0, 1.0) : 1;
    State state{glm::mix(from.position, to.position, fraction), glm::mix(from.velocity, to.velocity, fraction)};
    // Bend the chord into a parabola.
    if (colliders_.empty() || (is_only_drawn && impacts_of(row).empty()))
        state.position += (from.velocity - to.velocity) * (0.5 * to_time * fraction * (1 - fraction));
    return state;
}

}  // namespace plume
