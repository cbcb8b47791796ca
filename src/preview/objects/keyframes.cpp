#include "preview/objects/keyframes.h"

#include "core/math/spline.h"
#include "geometry/attachment.h"
#include "preview/rounding.h"
#include "scene/describe.h"

namespace plume::preview {

namespace {

/// The first key that is not before `time`.
template <class Keys>
auto key_from(Keys& keys, double time) {
    return std::ranges::lower_bound(keys, time - key_tolerance, {}, &CurveKey::x);
}

Vec3 mean_scale(const Value& value) {
    return 0.5 * (value.min + value.max);
}

Vec3 round_sample(const Vec3& sample) {
    return round_to_digits(sample, 4);
}

CurveKey& find_or_add_key(Value& value, Curve& curve, double time) {
    const auto key = key_from(curve.keys, time);
    if (has_key_at(value, time)) return *key;
    return *curve.keys.insert(key, {key_time_for(time), round_sample(Spline(curve.keys, curve.interpolate).at(time))});
}

std::vector<Value*> keyed_values(const Slot& settings) {
    std::vector<Value*> values;
    for_each_leaf(settings, "", [&](const Slot& leaf, const std::string& /*path*/) {
        const auto* value = std::get_if<ValueSlot>(&leaf.kind);
        if (value != nullptr && is_keyed(*value->value)) values.push_back(value->value);
    });
    return values;
}

}  // namespace

double key_time_for(double time) {
    return round_to_precision(time, 1e-4);
}

bool is_keyed(const Value& value) {
    return value.curve && value.curve->over == CurveInput::time;
}

bool can_be_keyed(const ValueSlot& slot) {
    const Value& value = *slot.value;
    if (value.curve) return is_keyed(value);
    return value.picks.empty() && (value.is_constant() || slot.kind == ValueKind::number);
}

bool has_key_at(const Value& value, double time) {
    if (!value.curve || !is_keyed(value)) return false;
    const auto key = key_from(value.curve->keys, time);
    return key != value.curve->keys.end() && key->x <= time + key_tolerance;
}

Vec3 value_at(const Value& value, double time) {
    return mean_scale(value) * (value.curve ? Spline(value.curve->keys, value.curve->interpolate).at(time) : Vec3(1.0));
}

void set_value_at(Value& value, double time, const Vec3& wanted) {
    if (value.curve) {
        const double scale = mean_scale(value).x;
        if (scale != 0)
            find_or_add_key(value, *value.curve, time).value = scale == 1 ? wanted : round_sample(wanted / scale);
    } else if (value.is_constant()) {
        value.min = value.max = wanted;
    } else {
        const Vec3 shift = wanted - mean_scale(value);
        for (Vec3& pick : value.picks) pick = round_sample(pick + shift);
        value.min = round_sample(value.min + shift);
        value.max = round_sample(value.max + shift);
    }
}

void set_key(Value& value, double time) {
    if (value.curve) return void(find_or_add_key(value, *value.curve, time));

    // A range stays, as the curve's scale.
    const bool is_constant = value.is_constant();
    value.curve = Curve{CurveInput::time, {{key_time_for(time), is_constant ? value.min : Vec3(1.0)}}};
    if (is_constant) value.min = value.max = Vec3(1.0);
}

void remove_key(Value& value, double time) {
    if (!value.curve || !has_key_at(value, time)) return;
    std::vector<CurveKey>& keys = value.curve->keys;
    if (keys.size() > 1) return void(keys.erase(key_from(keys, time)));

    const Vec3 one = value.min * keys[0].value;
    const Vec3 other = value.max * keys[0].value;
    value = Value(glm::min(one, other));
    value.max = glm::max(one, other);
}

std::vector<double> key_times(const Slot& settings) {
    std::vector<double> times;
    for (const Value* value : keyed_values(settings)) append_curve_keys(*value, -infinity, infinity, times);
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end(),
                            [](double first, double next) { return next - first <= key_tolerance; }),
                times.end());
    return times;
}

bool move_keys(const Slot& settings, double from, double to) {
    std::vector<CurveKey*> moved;
    for (Value* value : keyed_values(settings)) {
        if (!value->curve || !has_key_at(*value, from)) continue;
        std::vector<CurveKey>& keys = value->curve->keys;
        const auto key = key_from(keys, from);
        if ((key != keys.begin() && to <= key[-1].x + key_tolerance) ||
            (key + 1 != keys.end() && to >= key[1].x - key_tolerance))
            return false;
        moved.push_back(&*key);
    }
    for (CurveKey* key : moved) key->x = key_time_for(to);
    return true;
}

void remove_keys(const Slot& settings, double time) {
    for (Value* value : keyed_values(settings)) remove_key(*value, time);
}

}  // namespace plume::preview
