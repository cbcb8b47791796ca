#include "sim/passage.h"

#include <algorithm>

namespace plume {

Passage::Passage(const Flight& flight, const Column& life, const Column& end_age, bool has_obstacles)
    : flight_(flight), life_(life), end_age_(end_age), has_obstacles_(has_obstacles) {
    Impacts& impacts = flight.impacts;
    std::erase_if(impacts, [this](const Impact& impact) { return age_at(impact) >= life_[impact.row]; });
    // Insertion sort: they are nearly in order, and std::stable_sort would allocate.
    for (auto next = impacts.begin(); next != impacts.end(); ++next) {
        if (next == impacts.begin() || (next - 1)->row <= next->row) continue;
        std::rotate(std::ranges::upper_bound(impacts.begin(), next, next->row, {}, &Impact::row), next, next + 1);
    }
}

std::span<const Impact> Passage::impacts_of(size_t row) const {
    const Impacts& all = flight_.impacts;
    return {std::ranges::lower_bound(all, row, {}, &Impact::row), std::ranges::upper_bound(all, row, {}, &Impact::row)};
}

const Impact* Passage::fatal_impact(size_t row) const {
    if (batch().block.life[row] > 0) return nullptr;
    const std::span<const Impact> own = impacts_of(row);
    using enum Impact::Outcome;
    return !own.empty() && (own.back().outcome == killed || own.back().outcome == crushed) ? &own.back() : nullptr;
}

double Passage::last_age(size_t row) const {
    const Impact* fatal = fatal_impact(row);
    return std::min<double>(fatal != nullptr ? age_at(*fatal) : life_[row], end_age(row));
}

Passage::State Passage::at(size_t row, double age) const {
    const Block& block = batch().block;
    State from{block.position.at(row), block.velocity.at(row)};
    State to{flight_.position.at(row), flight_.velocity.at(row)};
    double early = 0;
    double late = flight_.span[row] > 0 ? flight_.span[row] : end_age(row) - start_age(row);
    const double seconds = age - start_age(row);
    for (const Impact& impact : impacts_of(row)) {
        if (impact.seconds >= seconds) {
            to = {impact.position, impact.velocity};
            late = impact.seconds;
            break;
        }
        from = {impact.position, flight_.velocity.at(row)};
        early = impact.seconds;
    }

    const double share = late > early ? std::clamp((seconds - early) / (late - early), 0.0, 1.0) : 1;
    State state{glm::mix(from.position, to.position, share), glm::mix(from.velocity, to.velocity, share)};
    // Bend the chord into a parabola. Not with colliders, since only the straight chord was tested against them.
    if (!has_obstacles_) state.position += (from.velocity - to.velocity) * (0.5 * late * share * (1 - share));
    return state;
}

}  // namespace plume
