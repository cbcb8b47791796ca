#include "scene/value_forms.h"

#include <fmt/core.h>

#include "scene/describe.h"
#include "scene/text.h"

namespace plume {
namespace {

constexpr Limits factor_limits{-1e12, 1e12, ""};
constexpr Limits key_limits{-1e9, 1e9, ""};

void check_min_max(const Vec3& min, const Vec3& max, Diagnostics& diagnostics) {
    for (int axis = 0; axis < 3; ++axis) {
        if (min[axis] <= max[axis]) continue;
        return diagnostics.error("", fmt::format("min has {} where max has {}; min must not be above max",
                                                 number_text(min[axis]), number_text(max[axis])));
    }
}

void check_scaled_keys(const Bounds& scaled, Limits limits, Diagnostics& diagnostics) {
    const double lowest = -max_component(-scaled.min);
    const double highest = max_component(scaled.max);
    if (lowest >= limits.min && highest <= limits.max) return;
    diagnostics.error("scale", fmt::format("takes a key to {}; every result must be {}",
                                           number_text(lowest < limits.min ? lowest : highest), describe(limits)));
}

}  // namespace

Fields ValueForms::ScaleRange::fields() {
    return {{"min", slot(min, factor_limits), "The smallest factor.", Presence::required},
            {"max", slot(max, factor_limits), "The largest factor.", Presence::required}};
}

void ValueForms::ScaleRange::check(Diagnostics& diagnostics) const {
    check_min_max(Vec3(min), Vec3(max), diagnostics);
}

ValueForms::ValueForms(const ValueSlot& target)
    : target_(target),
      per_channel_(target.kind == ValueKind::vector),
      over_(target.variability == Variability::any ? CurveInput::life : CurveInput::time) {}

Slot ValueForms::constant() {
    return channels_slot(min_, target_.limits);
}

Slot ValueForms::range() {
    const auto fields = [this] {
        Fields range_fields{{"min", channels_slot(min_, target_.limits), "One end.", Presence::required},
                            {"max", channels_slot(max_, target_.limits), "The other end.", Presence::required}};
        if (target_.kind != ValueKind::number) {
            range_fields.emplace_back("per_channel", slot(per_channel_), "Samples each component independently.");
        }
        return range_fields;
    };
    const auto check = [this](Diagnostics& diagnostics) {
        const bool is_ordered =
            target_.kind == ValueKind::number || (target_.kind == ValueKind::vector && per_channel_);
        if (is_ordered) check_min_max(to_vec3(min_), to_vec3(max_), diagnostics);
    };
    return {ObjectSlot{fields, check}};
}

Slot ValueForms::pick() {
    const auto fields = [this] {
        const ListSlot list{[this] { return picks_.size(); }, [this](size_t size) { picks_.resize(size); },
                            [this](size_t index) { return channels_slot(picks_[index], target_.limits); }, 1, max_keys};
        return Fields{{"pick", {list}, "Each particle gets one of these, with equal chances.", Presence::required}};
    };
    return {ObjectSlot{fields, [](Diagnostics& /*diagnostics*/) {}}};
}

Slot ValueForms::curve(bool is_scaled) {
    const auto fields = [this, is_scaled] {
        const Slot scale = target_.variability == Variability::over_time ? slot(std::get<double>(scale_), factor_limits)
                                                                         : either_slot(scale_, factor_limits);
        Fields rows{{"over", over_slot(), "The curve's input: what a key's x measures."},
                    {"keys", keys_slot(is_scaled ? factor_limits : target_.limits),
                     "Each is [x, value], with x strictly increasing.", Presence::required},
                    {"interpolate", slot(interpolate_, interpolation_names), "The interpolation between keys."},
                    {"scale", scale, "Multiplies the curve."}};
        if (!takes_any_input(target_.variability)) return rows;
        return rows +
               Fields{{"center", slot(center_, coordinate_limits), "What `distance` is measured from."},
                      {"size", slot(size_, Limits{1e-4, 1e5, "m"}), "The width of a patch of `noise`. Left out, 1."}};
    };
    return {ObjectSlot{fields, [this](Diagnostics& diagnostics) { check_curve(diagnostics); }}};
}

Value ValueForms::constant_value() const {
    return Value(to_vec3(min_));
}

Value ValueForms::range_value() const {
    Value value = constant_value();
    value.max = to_vec3(max_);
    value.per_channel = per_channel_;
    return value;
}

Value ValueForms::pick_value() const {
    std::vector<Vec3> choices(picks_.size());
    std::ranges::transform(picks_, choices.begin(), [this](const Channels& choice) { return to_vec3(choice); });
    Value value;
    value.set_picks(std::move(choices));
    return value;
}

Value ValueForms::curve_value() const {
    const auto* range = std::get_if<ScaleRange>(&scale_);
    Value value = range != nullptr ? NumberValue(range->min, range->max) : NumberValue(std::get<double>(scale_));
    value.curve = Curve{
        .over = over_, .interpolate = interpolate_, .center = center_.value_or(Vec3(0.0)), .size = size_.value_or(1)};
    for (const CurveKey& key : keys_) value.curve->keys.push_back({key.x, to_vec3(key.value)});
    return value;
}

Slot ValueForms::channels_slot(Channels& channels, Limits limits) const {
    if (target_.kind == ValueKind::color) return slot(channels);
    return target_.kind == ValueKind::vector ? slot(channels.rgb, limits) : slot(channels.rgb.x, limits);
}

Vec3 ValueForms::to_vec3(const Channels& channels) const {
    return target_.kind == ValueKind::number ? Vec3(channels.rgb.x) : channels.rgb;
}

Slot ValueForms::keys_slot(Limits limits) {
    const auto pair = [this, limits](size_t index) {
        const auto part = [this, limits, &key = keys_[index]](size_t element) {
            return element == 0 ? slot(key.x, key_limits) : channels_slot(key.value, limits);
        };
        return Slot{ListSlot{[] { return size_t{2}; }, [](size_t) {}, part, 2, 2}};
    };
    return {ListSlot{[this] { return keys_.size(); }, [this](size_t size) { keys_.resize(size); }, pair, 1, max_keys}};
}

Slot ValueForms::over_slot() {
    if (takes_any_input(target_.variability)) return slot(over_, curve_input_names);
    return {ChoiceSlot{
        {curve_input_names[static_cast<size_t>(CurveInput::time)]}, [] { return size_t{0}; }, [](size_t) {}}};
}

void ValueForms::check_curve(Diagnostics& diagnostics) const {
    for (size_t index = 1; index < keys_.size(); ++index) {
        if (keys_[index].x > keys_[index - 1].x) continue;
        diagnostics.error(fmt::format("keys[{}]", index),
                          fmt::format("is at {}, after a key at {}; x must rise from key to key",
                                      number_text(keys_[index].x), number_text(keys_[index - 1].x)));
    }
    check_scaled_keys(curve_value().bounds(), target_.limits, diagnostics);
    if (center_ && over_ != CurveInput::distance) diagnostics.error("center", R"(needs "over": "distance")");
    if (size_ && over_ != CurveInput::noise) diagnostics.error("size", R"(needs "over": "noise")");
    if (over_ == CurveInput::life && (keys_.front().x < 0 || keys_.back().x > 1)) {
        diagnostics.warn("keys", "life runs from 0 to 1, not in seconds, so a key outside that is never reached");
    }
}

}  // namespace plume
