#include "scene/value_forms.h"

#include <fmt/core.h>

#include "scene/describe.h"
#include "scene/text.h"

namespace plume {
namespace {

constexpr Limits factor_limits{-1e12, 1e12, ""};
constexpr Limits key_limits{-1e9, 1e9, ""};

void check_order(const Vec3& min, const Vec3& max, Findings& findings) {
    for (int axis = 0; axis < 3; ++axis) {
        if (min[axis] <= max[axis]) continue;
        return findings.error("", fmt::format("min has {} where max has {}; min must not be above max",
                                              number_text(min[axis]), number_text(max[axis])));
    }
}

void check_results(const Bounds& results, Limits limits, Findings& findings) {
    const double lowest = -largest(-results.low);
    const double highest = largest(results.high);
    if (lowest >= limits.min && highest <= limits.max) return;
    findings.error("scale", fmt::format("takes a key to {}; every result must be {}",
                                        number_text(lowest < limits.min ? lowest : highest), describe(limits)));
}

}  // namespace

Fields ValueForms::ScaleRange::fields() {
    return {{"min", slot(min, factor_limits), "The smallest factor.", Need::required},
            {"max", slot(max, factor_limits), "The largest factor.", Need::required}};
}

void ValueForms::ScaleRange::check(Findings& findings) const {
    check_order(Vec3(min), Vec3(max), findings);
}

ValueForms::ValueForms(const ValueSlot& target)
    : target_(target),
      per_channel_(target.kind == ValueKind::vector),
      over_(target.varies == Varies::freely ? Over::life : Over::time) {}

Slot ValueForms::constant() {
    return sample_slot(min_, target_.limits);
}

Slot ValueForms::range() {
    const auto fields = [this] {
        Fields rows{{"min", sample_slot(min_, target_.limits), "One end.", Need::required},
                    {"max", sample_slot(max_, target_.limits), "The other end.", Need::required}};
        if (target_.kind != ValueKind::number) {
            rows.emplace_back("per_channel", slot(per_channel_), "Samples each component independently.");
        }
        return rows;
    };
    const auto check = [this](Findings& findings) {
        const bool is_ordered =
            target_.kind == ValueKind::number || (target_.kind == ValueKind::vector && per_channel_);
        if (is_ordered) check_order(channels_of(min_), channels_of(max_), findings);
    };
    return {ObjectSlot{fields, check}};
}

Slot ValueForms::curve(bool is_scaled) {
    const auto fields = [this, is_scaled] {
        const Slot scale = target_.varies == Varies::in_time ? slot(std::get<double>(scale_), factor_limits)
                                                             : either_slot(scale_, factor_limits);
        return Fields{{"over", over_slot(), "The curve's input: what a key's x measures."},
                      {"keys", keys_slot(is_scaled ? factor_limits : target_.limits),
                       "Each is [x, value], with x strictly increasing.", Need::required},
                      {"interpolate", slot(interpolate_, interpolation_names), "The interpolation between keys."},
                      {"scale", scale, "Multiplies the curve."}};
    };
    return {ObjectSlot{fields, [this](Findings& findings) { check_curve(findings); }}};
}

Value ValueForms::constant_value() const {
    return Value(channels_of(min_));
}

Value ValueForms::range_value() const {
    Value value = constant_value();
    value.max = channels_of(max_);
    value.per_channel = per_channel_;
    return value;
}

Value ValueForms::curve_value() const {
    const auto* range = std::get_if<ScaleRange>(&scale_);
    Value value = range != nullptr ? NumberValue(range->min, range->max) : NumberValue(std::get<double>(scale_));
    value.curve = Curve{.over = over_, .interpolate = interpolate_};
    for (const SampleKey& key : keys_) value.curve->keys.push_back({key.x, channels_of(key.value)});
    return value;
}

Slot ValueForms::sample_slot(Sample& sample, Limits limits) const {
    if (target_.kind == ValueKind::color) return slot(sample);
    return target_.kind == ValueKind::vector ? slot(sample.rgb, limits) : slot(sample.rgb.x, limits);
}

Vec3 ValueForms::channels_of(const Sample& sample) const {
    return target_.kind == ValueKind::number ? Vec3(sample.rgb.x) : sample.rgb;
}

Slot ValueForms::keys_slot(Limits limits) {
    const auto pair = [this, limits](size_t index) {
        const auto part = [this, limits, &key = keys_[index]](size_t which) {
            return which == 0 ? slot(key.x, key_limits) : sample_slot(key.value, limits);
        };
        return Slot{ListSlot{[] { return size_t{2}; }, [](size_t) {}, part, 2, 2}};
    };
    return {ListSlot{[this] { return keys_.size(); }, [this](size_t size) { keys_.resize(size); }, pair, 1, most_keys}};
}

Slot ValueForms::over_slot() {
    if (target_.varies == Varies::freely) return slot(over_, over_names);
    return {ChoiceSlot{{over_names[static_cast<size_t>(Over::time)]}, [] { return size_t{0}; }, [](size_t) {}}};
}

void ValueForms::check_curve(Findings& findings) const {
    for (size_t index = 1; index < keys_.size(); ++index) {
        if (keys_[index].x > keys_[index - 1].x) continue;
        findings.error(fmt::format("keys[{}]", index),
                       fmt::format("is at {}, after a key at {}; x must rise from key to key",
                                   number_text(keys_[index].x), number_text(keys_[index - 1].x)));
    }
    check_results(curve_value().bounds(), target_.limits, findings);
    if (over_ == Over::life && (keys_.front().x < 0 || keys_.back().x > 1)) {
        findings.warn("keys", "life runs from 0 to 1, not in seconds, so a key outside that is never reached");
    }
}

}  // namespace plume
