#include "geometry/attachment.h"

#include <algorithm>

namespace plume {

void TimeRange::grow(const Value& value) {
    if (value.curve) grow({value.curve->keys.front().x, value.curve->keys.back().x});
}

std::vector<double> TimeRange::samples(int intervals) const {
    if (empty()) return {0};
    std::vector<double> times;
    for (int sample = 0; sample <= intervals; ++sample) times.push_back(first + (last - first) * sample / intervals);
    return times;
}

Pose MovingFrame::derivative_at(double time) const {
    constexpr double interval = 0x1p-17;
    const Pose now = at(time);
    const auto mean_over = [&](double seconds) {
        const Pose then = at(time + seconds);
        return Pose{(then.rotation - now.rotation) / seconds, (then.translation - now.translation) / seconds};
    };
    const auto magnitude = [](const Pose& rate) {
        return glm::length(rate.translation) + glm::length(rate.rotation[0]) + glm::length(rate.rotation[1]);
    };
    // A forward difference, or a backward one if a jump lies ahead: across a jump the rate depends on the interval.
    const Pose ahead = mean_over(interval);
    const bool jumps = magnitude(ahead) > 100 && magnitude(mean_over(4 * interval)) < 0.5 * magnitude(ahead);
    return jumps ? mean_over(-interval) : ahead;
}

void append_curve_keys(const Value& value, double from, double to, std::vector<double>& times) {
    if (!value.curve) return;
    const std::vector<CurveKey>& keys = value.curve->keys;
    for (auto key = std::ranges::upper_bound(keys, from, {}, &CurveKey::x); key != keys.end() && key->x <= to; ++key)
        times.push_back(key->x);
}

Field Attachment::field() {
    return {"attach", slot(name),
            "A model's node, as `shot/Hand`, or the name of a collider or a prop. It moves and turns with that."};
}

}  // namespace plume
