#include "scene/effects/rescale.h"

#include <fmt/core.h>
#include "core/math/spline.h"
#include "scene/describe.h"
#include "scene/scene.h"
#include "scene/text.h"

namespace plume {
namespace {

double factor_for(const Limits& limits, double factor) {
    const std::string_view unit = limits.unit;
    const int power = unit == "m" || unit.starts_with("m/") ? 1
                      : unit.starts_with("m²")              ? 2
                      : unit == "m³"                        ? 3
                      : unit == "1/m"                       ? -1
                                                            : limits.length_power;
    double product = 1;
    for (int count = 0; count < std::abs(power); ++count) product *= factor;
    return power < 0 ? 1 / product : product;
}

bool scale_numbers(std::span<double> numbers, const Limits& limits, double factor) {
    bool fits = true;
    for (double& number : numbers) {
        const double before = std::exchange(number, number * factor_for(limits, factor));
        fits &= number == before || (number >= limits.min && number <= limits.max);
    }
    return fits;
}

bool scale_value(Value& value, const Limits& limits, double factor) {
    const double own = factor_for(limits, factor);
    value.min *= own;
    value.max *= own;
    for (Vec3& pick : value.picks) pick *= own;
    if (value.curve) {
        Curve& curve = *value.curve;
        curve.center *= factor;
        curve.size *= factor;
        const bool is_length = curve.over == CurveInput::rise || curve.over == CurveInput::speed ||
                               (is_positional(curve.over) && curve.over != CurveInput::noise);
        for (CurveKey& key : curve.keys) key.x *= is_length ? factor : 1;
    }
    const Bounds bounds = value.bounds();
    return own == 1 || (-max_component(-bounds.min) >= limits.min && max_component(bounds.max) <= limits.max);
}

/// `strength` is a constant or a curve over time.
void switch_at(NumberValue& strength, double time, bool turns_on) {
    constexpr double ramp_seconds = 1e-6;
    if (!strength.curve) strength.curve = Curve{CurveInput::time, {{time, Vec3(1.0)}}};
    std::vector<CurveKey>& keys = strength.curve->keys;
    const Vec3 then = Spline(keys, strength.curve->interpolate).at(time);
    std::erase_if(keys, [&](const CurveKey& key) { return turns_on ? key.x <= time : key.x >= time; });
    if (turns_on) keys.insert(keys.begin(), {{time - ramp_seconds, Vec3(0.0)}, {time, then}});
    if (!turns_on) keys.insert(keys.end(), {{time, then}, {time + ramp_seconds, Vec3(0.0)}});
}

/// A source that is made of particles starts and stops with them.
template <class Visit>
void for_each_timed_source(Force& force, const Visit& visit) {
    auto* air = std::get_if<Air>(&force.kind);
    for (size_t index = 0; air != nullptr && index < air->sources.size(); ++index) {
        if (!air->sources[index].particles) visit(air->sources[index]);
    }
}

}  // namespace

std::string scale_lengths(const Slot& settings, double factor) {
    std::string first_beyond;
    for_each_leaf(settings, "", [&](const Slot& leaf, const std::string& path) {
        bool fits = true;
        if (const auto* number = std::get_if<NumberSlot>(&leaf.kind)) {
            fits = scale_numbers({number->value, 1}, number->limits, factor);
        } else if (const auto* vector = std::get_if<VectorSlot>(&leaf.kind)) {
            fits = scale_numbers(vector->components, vector->limits, factor);
        } else if (const auto* value = std::get_if<ValueSlot>(&leaf.kind)) {
            fits = scale_value(*value->value, value->limits, factor);
        }
        if (!fits && first_beyond.empty()) first_beyond = path;
    });
    return first_beyond;
}

void scale_scene(Scene& scene, double factor, Diagnostics& diagnostics) {
    if (factor == 1) return;
    const std::string beyond = scale_lengths(slot(scene), factor);
    if (!beyond.empty())
        diagnostics.error(beyond, fmt::format("goes beyond its limits at a `scale` of {}; choose one nearer to 1",
                                              number_text(factor)));
    for (Force& force : scene.forces) {
        auto* air = std::get_if<Air>(&force.kind);
        if (air != nullptr && air->volume) air->volume->scale *= factor;
    }
}

void delay_scene(Scene& scene, double seconds) {
    if (seconds == 0) return;
    for_each_leaf(slot(scene), "", [&](const Slot& leaf, const std::string& /*path*/) {
        const auto* value = std::get_if<ValueSlot>(&leaf.kind);
        if (value == nullptr || !value->value->curve || value->value->curve->over != CurveInput::time) return;
        for (CurveKey& key : value->value->curve->keys) key.x += seconds;
    });
    for (auto& [emitter, look] : scene.emitters) {
        if (emitter.start) *emitter.start += seconds;
        if (emitter.stop) *emitter.stop += seconds;
        if (emitter.wipe) emitter.wipe->start += seconds;
        for (Burst& burst : emitter.bursts) burst.time += seconds;
    }
    for (Force& force : scene.forces) {
        if (auto* wind = std::get_if<Wind>(&force.kind)) wind->start += seconds;
    }
    for (Prop& prop : scene.world.props) {
        if (auto* volume = std::get_if<VolumeProp>(&prop.geometry)) volume->start += seconds;
    }
    for (ModelInstance& model : scene.models) model.start += seconds;
    for (Effect& effect : scene.effects) {
        effect.start += seconds;
        if (effect.stop) *effect.stop += seconds;
    }
}

void stop_scene(Scene& scene, double time) {
    for (auto& [emitter, look] : scene.emitters) {
        if (!emitter.parent) emitter.stop = std::min(emitter.stop.value_or(time), time);
    }
    for (Force& force : scene.forces)
        for_each_timed_source(force, [time](AirSource& source) { switch_at(source.strength, time, false); });
    for (Effect& effect : scene.effects) effect.stop = std::min(effect.stop.value_or(time), time);
}

void begin_at(Emitter& emitter, double time) {
    if (!emitter.parent) emitter.start = std::max(emitter.start.value_or(time), time);
}

void begin_at(Force& force, double time) {
    for_each_timed_source(force, [time](AirSource& source) { switch_at(source.strength, time, true); });
}

}  // namespace plume
