#include "sim/births.h"

#include <algorithm>

#include "sim/setup.h"

namespace plume {
namespace {

double antiderivative(const Spline::Piece& piece, double time) {
    const double t = time - piece.start;
    const auto& c = piece.coefficients;
    return t * (c[0].x + t * (c[1].x / 2 + t * (c[2].x / 3 + t * (c[3].x / 4))));
}

/// The last item for which `reached` holds, or null.
template <class Item, class Predicate>
const Item* last_reached(const std::vector<Item>& items, Predicate reached) {
    const auto beyond = std::partition_point(items.begin(), items.end(), reached);
    return beyond == items.begin() ? nullptr : &*(beyond - 1);
}

}  // namespace

double Births::Stretch::integral_to(double time) const {
    return integral_before + (antiderivative(rate, time) - antiderivative(rate, start));
}

double Births::Stretch::time_when(double integral) const {
    const auto& c = rate.coefficients;
    if (c[1].x == 0 && c[2].x == 0 && c[3].x == 0) {
        return c[0].x > 0 ? start + (integral - integral_before) / c[0].x : start;
    }
    // Newton's method, falling back on bisection where the rate is near 0.
    double early = start;
    double late = end;
    double time = 0.5 * (early + late);
    for (int round = 0; round < 64; ++round) {
        const double excess = integral_to(time) - integral;
        if (std::abs(excess) < 1e-7) break;
        (excess > 0 ? late : early) = time;
        const double guess = time - excess / rate.at(time - rate.start).x;
        time = guess > early && guess < late ? guess : 0.5 * (early + late);
    }
    return time;
}

Births::Births(const Emitter& emitter, double detail, Clock clock) : clock_(clock) {
    const Spline rate(emitter.rate);
    const std::vector<Spline::Piece>& pieces = rate.pieces();
    for (size_t index = rate.piece_at(-clock.warmup); index < pieces.size(); ++index) {
        const double end = index + 1 < pieces.size() ? pieces[index + 1].start : infinity;
        Stretch stretch{pieces[index], -clock.warmup, end, 0};
        for (Vec3& coefficient : stretch.rate.coefficients) coefficient *= detail;
        if (!stretches_.empty()) {
            stretch.start = stretch.rate.start;
            stretch.integral_before = stretches_.back().integral_to(stretch.start);
        }
        stretches_.push_back(stretch);
    }

    for (const auto& [time, count] : emitter.bursts) {
        const double tick = clock.tick_of(time);
        const auto scaled_count = static_cast<uint64_t>(std::llround(static_cast<double>(count) * detail));
        if (tick >= 0) bursts_.push_back({tick, 0, scaled_count, 0});
    }
    std::stable_sort(bursts_.begin(), bursts_.end(), [](const Burst& a, const Burst& b) { return a.tick < b.tick; });
    uint64_t so_far = 0;
    for (Burst& burst : bursts_) {
        burst.first_id = steady_count_by(burst.tick) + so_far;
        so_far += burst.count;
        burst.count_so_far = so_far;
    }
}

uint64_t Births::steady_count_by(double tick) const {
    const double time = clock_.time_of(tick);
    const Stretch* stretch = last_reached(stretches_, [time](const Stretch& each) { return each.start <= time; });
    if (stretch == nullptr) return 0;
    // The tolerance gives a birth that is due exactly now to this instant, whichever way the integral rounded.
    return static_cast<uint64_t>(std::max(0.0, stretch->integral_to(time)) + 0.5 + 1e-9);
}

uint64_t Births::count_by(double tick) const {
    const Burst* burst = last_reached(bursts_, [tick](const Burst& each) { return each.tick <= tick; });
    return steady_count_by(tick) + (burst != nullptr ? burst->count_so_far : 0);
}

double Births::tick_of(uint64_t id) const {
    const Burst* burst = last_reached(bursts_, [id](const Burst& each) { return each.first_id <= id; });
    if (burst != nullptr && id < burst->first_id + burst->count) return burst->tick;
    const double integral = static_cast<double>(id - (burst != nullptr ? burst->count_so_far : 0)) + 0.5;
    const Stretch* stretch =
        last_reached(stretches_, [integral](const Stretch& each) { return each.integral_before < integral; });
    return (stretch->time_when(integral) + clock_.warmup) * clock_.steps_per_second;
}

}  // namespace plume
