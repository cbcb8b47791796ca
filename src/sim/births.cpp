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

/// Binary search for the last item for which `matches` holds, or null. The matching items must come first.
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

Births::Births(const Emitter& emitter, double detail, Clock clock)
    : clock_{clock.loop_steps > 0 ? 0 : clock.warmup, clock.steps_per_second}, lap_steps_(clock.loop_steps) {
    const double start = std::max(emitter.start.value_or(-infinity), -clock_.warmup);
    const double stop = std::min(emitter.stop.value_or(infinity), lap_steps_ > 0 ? clock.period() : infinity);
    const auto scaled = [detail](int64_t count) {
        return static_cast<uint64_t>(std::llround(static_cast<double>(count) * detail));
    };
    if (emitter.population && emitter.fill_time > 0) {
        const double rate = static_cast<double>(scaled(*emitter.population)) / emitter.fill_time;
        lay_stretches(Spline(NumberValue(rate)), 1, start, std::min(stop, start + emitter.fill_time));
    } else if (emitter.population) {
        add_burst({.time = start}, scaled(*emitter.population), start, stop);
    } else {
        lay_stretches(Spline(emitter.rate), detail, start, stop);
    }
    if (lap_steps_ > 0) round_to_whole_births();

    for (const plume::Burst& burst : emitter.bursts) add_burst(burst, scaled(burst.count), start, stop);
    std::stable_sort(bursts_.begin(), bursts_.end(), [](const Burst& a, const Burst& b) { return a.tick < b.tick; });
    uint64_t so_far = 0;
    for (Burst& burst : bursts_) burst.count_so_far = so_far += burst.count;
    for (Burst& burst : bursts_) burst.first_id = first_id_at(burst.tick);
    if (lap_steps_ > 0) per_lap_ = first_id_at(static_cast<double>(lap_steps_));
}

/// Scales the rate so that one cycle of a loop has a whole number of births, and at least one.
void Births::round_to_whole_births() {
    unrounded_per_lap_ = stretches_.empty() ? 0 : stretches_.back().integral_before;
    if (unrounded_per_lap_ <= 0) return;
    const double scale = std::max(std::round(unrounded_per_lap_), 1.0) / unrounded_per_lap_;
    for (Stretch& stretch : stretches_) {
        for (Vec3& coefficient : stretch.rate.coefficients) coefficient *= scale;
        stretch.integral_before *= scale;
    }
}

void Births::lay_stretches(const Spline& rate, double scale, double start, double stop) {
    if (stop <= start) return;
    const std::vector<Spline::Piece>& pieces = rate.pieces();
    const auto add = [this](Stretch stretch) {
        if (!stretches_.empty()) stretch.integral_before = stretches_.back().integral_to(stretch.start);
        stretches_.push_back(stretch);
    };
    for (size_t index = rate.piece_at(start); start < stop; ++index) {
        const double end = std::min(index + 1 < pieces.size() ? pieces[index + 1].start : infinity, stop);
        Stretch stretch{pieces[index], start, end, 0};
        for (Vec3& coefficient : stretch.rate.coefficients) coefficient *= scale;
        add(stretch);
        start = end;
    }
    if (stop < infinity) add({{stop, {Vec3(0.0), Vec3(0.0), Vec3(0.0), Vec3(0.0)}}, stop, infinity, 0});
}

void Births::add_burst(const plume::Burst& burst, uint64_t count, double start, double stop) {
    const double first_tick = std::max(clock_.tick_of(start), 0.0);
    const double last_tick = clock_.tick_of(std::min(stop, longest_run));
    if (!burst.every) {
        const double tick = clock_.tick_of(burst.time);
        if (tick >= first_tick && tick <= last_tick) bursts_.push_back({tick, 0, count, 0});
        return;
    }
    Train train{burst.time, *burst.every, static_cast<uint64_t>(burst.times.value_or(int64_t{1} << 32)), count};
    const uint64_t missed = fired_by(train, std::nextafter(first_tick, -infinity));
    train.times = std::max(fired_by(train, last_tick), missed) - missed;
    train.time += static_cast<double>(missed) * train.every;
    if (count > 0) trains_.push_back(train);
}

double Births::tick_in(const Train& train, uint64_t index) const {
    return clock_.tick_of(train.time + static_cast<double>(index) * train.every);
}

uint64_t Births::fired_by(const Train& train, double tick) const {
    const double about = std::round((clock_.time_of(tick) - train.time) / train.every);
    const auto nearest = static_cast<uint64_t>(std::clamp(about, 0.0, static_cast<double>(train.times)));
    return nearest < train.times && tick_in(train, nearest) <= tick ? nearest + 1 : nearest;
}

uint64_t Births::steady_count_by(double tick) const {
    const double time = clock_.time_of(tick);
    const Stretch* stretch = last_reached(stretches_, [time](const Stretch& each) { return each.start <= time; });
    if (stretch == nullptr) return 0;
    // The tolerance counts a birth that is due exactly at `tick`, whichever way the integral rounded.
    return static_cast<uint64_t>(std::max(0.0, stretch->integral_to(time)) + 0.5 + 1e-9);
}

uint64_t Births::burst_count_by(double tick) const {
    const Burst* burst = last_reached(bursts_, [tick](const Burst& each) { return each.tick <= tick; });
    uint64_t count = burst != nullptr ? burst->count_so_far : 0;
    for (const Train& train : trains_) count += train.count * fired_by(train, tick);
    return count;
}

uint64_t Births::first_id_at(double tick) const {
    return steady_count_by(tick) + burst_count_by(std::nextafter(tick, -infinity));
}

uint64_t Births::count_by(double tick) const {
    uint64_t in_earlier_laps = 0;
    if (lap_steps_ > 0 && tick > 0) {
        const int64_t laps = static_cast<int64_t>(tick) / lap_steps_;
        in_earlier_laps = static_cast<uint64_t>(laps) * per_lap_;
        tick -= static_cast<double>(laps * lap_steps_);
    }
    return in_earlier_laps + steady_count_by(tick) + burst_count_by(tick);
}

double Births::tick_of(uint64_t id) const {
    if (per_lap_ == 0) return tick_in_lap(id);
    const uint64_t laps = id / per_lap_;
    return static_cast<double>(laps) * static_cast<double>(lap_steps_) + Clock::coarse(tick_in_lap(id % per_lap_));
}

double Births::tick_in_lap(uint64_t id) const {
    // Find the latest burst that begins at or before this id.
    const Burst* single = last_reached(bursts_, [id](const Burst& each) { return each.first_id <= id; });
    double latest = single != nullptr ? single->tick : -1;
    for (const Train& train : trains_) {
        for (uint64_t low = 0, high = std::min(train.times, id / train.count + 1); low < high;) {
            const uint64_t middle = (low + high) / 2;
            if (const double tick = tick_in(train, middle); first_id_at(tick) <= id) {
                latest = std::max(latest, tick);
                low = middle + 1;
            } else {
                high = middle;
            }
        }
    }
    if (latest >= 0 && id < count_by(latest)) return latest;

    // Not in a burst, so it is born by rate: the nth such birth is where the integral reaches n + 1/2.
    const double integral = static_cast<double>(id - (latest >= 0 ? burst_count_by(latest) : 0)) + 0.5;
    const Stretch* stretch =
        last_reached(stretches_, [integral](const Stretch& each) { return each.integral_before < integral; });
    return (stretch->time_when(integral) + clock_.warmup) * clock_.steps_per_second;
}

}  // namespace plume
