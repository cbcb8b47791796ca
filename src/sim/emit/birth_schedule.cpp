#include "sim/emit/birth_schedule.h"

#include <algorithm>

#include "sim/simulation_setup.h"

namespace plume {
namespace {

double antiderivative(const Spline::Segment& piece, double time) {
    const double t = time - piece.start;
    const auto& c = piece.coefficients;
    return t * (c[0].x + t * (c[1].x / 2 + t * (c[2].x / 3 + t * (c[3].x / 4))));
}

/// Binary search for the last item for which `matches` holds, or null. The matching items must come first.
template <class Item, class Predicate>
const Item* last_matching(const std::vector<Item>& items, Predicate matches) {
    const auto first_failing = std::partition_point(items.begin(), items.end(), matches);
    return first_failing == items.begin() ? nullptr : &*(first_failing - 1);
}

}  // namespace

double BirthSchedule::RateSegment::integral_to(double time) const {
    return integral_before + (antiderivative(rate, time) - antiderivative(rate, start));
}

double BirthSchedule::RateSegment::inverse_integral(double integral) const {
    const auto& c = rate.coefficients;
    if (c[1].x == 0 && c[2].x == 0 && c[3].x == 0) {
        return c[0].x > 0 ? start + (integral - integral_before) / c[0].x : start;
    }
    // Newton's method, falling back on bisection where the rate is near 0.
    double lower = start;
    double upper = end;
    double time = 0.5 * (lower + upper);
    for (int iteration = 0; iteration < 64; ++iteration) {
        const double residual = integral_to(time) - integral;
        if (std::abs(residual) < 1e-7) break;
        (residual > 0 ? upper : lower) = time;
        const double guess = time - residual / rate.at(time - rate.start).x;
        time = guess > lower && guess < upper ? guess : 0.5 * (lower + upper);
    }
    return time;
}

BirthSchedule::BirthSchedule(const Emitter& emitter, double detail, Clock clock)
    : clock_{clock.loop_steps > 0 ? 0 : clock.warmup, clock.steps_per_second}, cycle_steps_(clock.loop_steps) {
    const double start = std::max(emitter.start.value_or(-infinity), -clock_.warmup);
    const double stop = std::min(emitter.stop.value_or(infinity), cycle_steps_ > 0 ? clock.period() : infinity);
    const auto scaled = [detail](int64_t count) {
        return static_cast<uint64_t>(std::llround(static_cast<double>(count) * detail));
    };
    if (emitter.population && emitter.fill_time > 0) {
        const double rate = static_cast<double>(scaled(*emitter.population)) / emitter.fill_time;
        add_rate_segments(Spline(NumberValue(rate)), 1, start, std::min(stop, start + emitter.fill_time));
    } else if (emitter.population) {
        add_burst({.time = start}, scaled(*emitter.population), start, stop);
    } else {
        add_rate_segments(Spline(emitter.rate), detail, start, stop);
    }
    if (cycle_steps_ > 0) round_to_whole_births();

    for (const plume::Burst& burst : emitter.bursts) add_burst(burst, scaled(burst.count), start, stop);
    std::stable_sort(bursts_.begin(), bursts_.end(),
                     [](const SingleBurst& a, const SingleBurst& b) { return a.tick < b.tick; });
    uint64_t cumulative = 0;
    for (SingleBurst& burst : bursts_) burst.cumulative_count = cumulative += burst.count;
    for (SingleBurst& burst : bursts_) burst.first_id = first_id_at(burst.tick);
    if (cycle_steps_ > 0) per_cycle_ = first_id_at(static_cast<double>(cycle_steps_));
}

/// Scales the rate so that one cycle of a loop has a whole number of births, and at least one.
void BirthSchedule::round_to_whole_births() {
    unrounded_per_cycle_ = segments_.empty() ? 0 : segments_.back().integral_before;
    if (unrounded_per_cycle_ <= 0) return;
    const double scale = std::max(std::round(unrounded_per_cycle_), 1.0) / unrounded_per_cycle_;
    for (RateSegment& segment : segments_) {
        for (Vec3& coefficient : segment.rate.coefficients) coefficient *= scale;
        segment.integral_before *= scale;
    }
}

void BirthSchedule::add_rate_segments(const Spline& rate, double scale, double start, double stop) {
    if (stop <= start) return;
    const std::vector<Spline::Segment>& pieces = rate.segments();
    const auto add = [this](RateSegment segment) {
        if (!segments_.empty()) segment.integral_before = segments_.back().integral_to(segment.start);
        segments_.push_back(segment);
    };
    for (size_t index = rate.segment_at(start); start < stop; ++index) {
        const double end = std::min(index + 1 < pieces.size() ? pieces[index + 1].start : infinity, stop);
        RateSegment segment{pieces[index], start, end, 0};
        for (Vec3& coefficient : segment.rate.coefficients) coefficient *= scale;
        add(segment);
        start = end;
    }
    if (stop < infinity) add({{stop, {Vec3(0.0), Vec3(0.0), Vec3(0.0), Vec3(0.0)}}, stop, infinity, 0});
}

void BirthSchedule::add_burst(const plume::Burst& burst, uint64_t count, double start, double stop) {
    const double first_tick = std::max(clock_.tick_of(start), 0.0);
    const double last_tick = clock_.tick_of(std::min(stop, max_duration));
    if (!burst.every) {
        const double tick = clock_.tick_of(burst.time);
        if (tick >= first_tick && tick <= last_tick) bursts_.push_back({tick, 0, count, 0});
        return;
    }
    RepeatingBurst repeating{burst.time, *burst.every, static_cast<uint64_t>(burst.times.value_or(int64_t{1} << 32)),
                             count};
    const uint64_t missed = repeats_by(repeating, std::nextafter(first_tick, -infinity));
    repeating.times = std::max(repeats_by(repeating, last_tick), missed) - missed;
    repeating.time += static_cast<double>(missed) * repeating.every;
    if (count > 0) repeating_bursts_.push_back(repeating);
}

double BirthSchedule::tick_of_repeat(const RepeatingBurst& repeating, uint64_t index) const {
    return clock_.tick_of(repeating.time + static_cast<double>(index) * repeating.every);
}

uint64_t BirthSchedule::repeats_by(const RepeatingBurst& repeating, double tick) const {
    const double estimate = std::round((clock_.time_of(tick) - repeating.time) / repeating.every);
    const auto nearest = static_cast<uint64_t>(std::clamp(estimate, 0.0, static_cast<double>(repeating.times)));
    return nearest < repeating.times && tick_of_repeat(repeating, nearest) <= tick ? nearest + 1 : nearest;
}

uint64_t BirthSchedule::rate_count_by(double tick) const {
    const double time = clock_.time_of(tick);
    const RateSegment* segment =
        last_matching(segments_, [time](const RateSegment& each) { return each.start <= time; });
    if (segment == nullptr) return 0;
    // The tolerance counts a birth that is due exactly at `tick`, whichever way the integral rounded.
    return static_cast<uint64_t>(std::max(0.0, segment->integral_to(time)) + 0.5 + 1e-9);
}

uint64_t BirthSchedule::burst_count_by(double tick) const {
    const SingleBurst* burst = last_matching(bursts_, [tick](const SingleBurst& each) { return each.tick <= tick; });
    uint64_t count = burst != nullptr ? burst->cumulative_count : 0;
    for (const RepeatingBurst& repeating : repeating_bursts_) count += repeating.count * repeats_by(repeating, tick);
    return count;
}

uint64_t BirthSchedule::first_id_at(double tick) const {
    return rate_count_by(tick) + burst_count_by(std::nextafter(tick, -infinity));
}

uint64_t BirthSchedule::count_by(double tick) const {
    uint64_t in_earlier_cycles = 0;
    if (cycle_steps_ > 0 && tick > 0) {
        const int64_t cycles = static_cast<int64_t>(tick) / cycle_steps_;
        in_earlier_cycles = static_cast<uint64_t>(cycles) * per_cycle_;
        tick -= static_cast<double>(cycles * cycle_steps_);
    }
    return in_earlier_cycles + rate_count_by(tick) + burst_count_by(tick);
}

double BirthSchedule::tick_of(uint64_t id) const {
    if (per_cycle_ == 0) return tick_in_cycle(id);
    const uint64_t cycles = id / per_cycle_;
    return static_cast<double>(cycles) * static_cast<double>(cycle_steps_) +
           Clock::quantize(tick_in_cycle(id % per_cycle_));
}

double BirthSchedule::tick_in_cycle(uint64_t id) const {
    // Find the latest burst that begins at or before this id.
    const SingleBurst* single = last_matching(bursts_, [id](const SingleBurst& each) { return each.first_id <= id; });
    double latest = single != nullptr ? single->tick : -1;
    for (const RepeatingBurst& repeating : repeating_bursts_) {
        for (uint64_t low = 0, high = std::min(repeating.times, id / repeating.count + 1); low < high;) {
            const uint64_t middle = (low + high) / 2;
            if (const double tick = tick_of_repeat(repeating, middle); first_id_at(tick) <= id) {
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
    const RateSegment* segment =
        last_matching(segments_, [integral](const RateSegment& each) { return each.integral_before < integral; });
    return (segment->inverse_integral(integral) + clock_.warmup) * clock_.steps_per_second;
}

}  // namespace plume
