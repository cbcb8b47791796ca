#include "preview/editor/weather_tweaks.h"

#include <fmt/core.h>

#include <algorithm>

#include "scene/scene.h"

namespace plume::preview {
namespace {

constexpr double gravity_step = 0.5;  // m/s²
constexpr double wind_step = 0.25;    // m/s
constexpr int max_tweak_steps = 200;

double adjust_clamped(double value, double step, int steps) {
    return std::clamp(value + step * steps, -max_tweak_steps * step, max_tweak_steps * step);
}

bool has_gusts(const Scene& scene) {
    return std::ranges::any_of(scene.forces, [](const Force& force) {
        const auto* wind = std::get_if<Wind>(&force.kind);
        return wind != nullptr && wind->gust.velocity != Vec3(0.0);
    });
}

std::string wind_message(const WeatherTweaks& tweaks, const Scene& scene) {
    const bool has_effect = std::ranges::any_of(scene.emitters, [](const SceneEmitter& entry) {
        return entry.emitter.drag.bounds().max.x > 0 || entry.look.sway;
    });
    const std::string wind = tweaks.wind_mode == WeatherTweaks::WindMode::manual
                                 ? fmt::format("Your wind: {:+g} m/s along X", tweaks.manual_wind)
                                 : "Automatic gusts";
    return has_effect ? wind : wind + ", but no emitter has the drag to feel it";
}

bool is_flake(const SceneEmitter& entry) {
    const auto* sprite = std::get_if<Sprite>(&entry.look.draw);
    if (sprite == nullptr) return false;
    const auto* built_in = std::get_if<BuiltInTexture>(&sprite->texture);
    return built_in != nullptr ? *built_in == BuiltInTexture::flake : sprite->tumble.has_value();
}

bool is_dot(const SceneEmitter& entry) {
    return std::holds_alternative<PointSprite>(entry.look.draw);
}

/// Flakes become dots. In a scene that has none, dots become flakes.
void swap_flakes(Scene& scene) {
    constexpr double dot_height_fraction = 3.0 / 720;
    const bool has_flakes = std::ranges::any_of(scene.emitters, is_flake);
    for (SceneEmitter& entry : scene.emitters) {
        const ParticleMaterial material = entry.look.material();
        if (is_flake(entry)) {
            PointSprite& dot = entry.look.draw.emplace<PointSprite>();
            dot.pixels.min = dot.pixels.max = Vec3(dot_height_fraction * scene.output.authored_height.value_or(720));
            dot.material = material;
        } else if (!has_flakes && is_dot(entry)) {
            entry.look.draw = Sprite{.texture = BuiltInTexture::flake,
                                     .material = material,
                                     .angle = NumberValue(0, 360),
                                     .tumble = NumberValue(60, 240)};
        }
    }
}

void apply_wind_mode(const WeatherTweaks& tweaks, Scene& scene) {
    if (tweaks.wind_mode == WeatherTweaks::WindMode::gusts)
        scene.forces.push_back({Wind{.gust = {.velocity = {1, 0, 0}}}});
    if (tweaks.wind_mode != WeatherTweaks::WindMode::manual) return;
    for (Force& force : scene.forces) {
        if (auto* wind = std::get_if<Wind>(&force.kind)) wind->gust.velocity = Vec3(0.0);
    }
    scene.forces.push_back({Wind{.velocity = {tweaks.manual_wind, 0, 0}}});
}

}  // namespace

std::string WeatherTweaks::adjust_gravity(int steps) {
    extra_gravity = adjust_clamped(extra_gravity, gravity_step, steps);
    return fmt::format("{} fall: {:+g} m/s² of gravity", steps > 0 ? "Harder" : "Lighter", extra_gravity);
}

std::string WeatherTweaks::adjust_wind(int steps, const Scene& scene) {
    wind_mode = WindMode::manual;
    manual_wind = adjust_clamped(manual_wind, wind_step, steps);
    return wind_message(*this, scene);
}

std::string WeatherTweaks::toggle_gusts(const Scene& scene) {
    const WindMode gust_mode = has_gusts(scene) ? WindMode::scene_wind : WindMode::gusts;
    wind_mode = wind_mode == gust_mode ? WindMode::manual : gust_mode;
    return wind_message(*this, scene);
}

std::string WeatherTweaks::toggle_flakes(const Scene& scene) {
    const bool has_flakes = std::ranges::any_of(scene.emitters, is_flake);
    if (!has_flakes && std::ranges::none_of(scene.emitters, is_dot)) return "This scene has no flakes or dots";
    swaps_flakes = !swaps_flakes;
    return swaps_flakes == has_flakes ? "Flakes as dots" : "Flakes as sprites";
}

std::string WeatherTweaks::toggle_snow(const Scene& scene) {
    if (!scene.snow) return "This scene has no snow on the ground";
    hides_snow = !hides_snow;
    return hides_snow ? "Snow on the ground: off" : "Snow on the ground: on";
}

bool MuteState::is_muted(std::string_view list, size_t index) const {
    const std::vector<bool>& flags = lists.find(list)->second;
    return index < flags.size() && flags[index];
}

size_t MuteState::count() const {
    size_t muted = 0;
    for (const auto& [name, flags] : lists) muted += static_cast<size_t>(std::count(flags.begin(), flags.end(), true));
    return muted;
}

void MuteState::resize_to(const Scene& scene) {
    const auto resize_list = [this](const char* name, size_t size) {
        if (lists[name].size() != size) lists[name].assign(size, false);
    };
    resize_list("emitters", scene.emitters.size());
    resize_list("forces", scene.forces.size());
    resize_list("colliders", scene.colliders.size());
}

Scene with_tweaks(Scene scene, const WeatherTweaks& tweaks, const MuteState& mutes) {
    if (tweaks.swaps_flakes) swap_flakes(scene);
    for (size_t index = 0; index < scene.emitters.size(); ++index) {
        if (mutes.is_muted("emitters", index)) scene.emitters[index].look.draw = Invisible{};
    }
    // A muted force stays in the list, since later forces' random numbers depend on their index.
    for (size_t index = 0; index < scene.forces.size(); ++index) {
        if (mutes.is_muted("forces", index)) scene.forces[index].strength = 0;
    }
    for (size_t index = scene.colliders.size(); index-- > 0;) {
        if (mutes.is_muted("colliders", index))
            scene.colliders.erase(scene.colliders.begin() + static_cast<ptrdiff_t>(index));
    }
    apply_wind_mode(tweaks, scene);
    if (tweaks.extra_gravity != 0) scene.forces.push_back({Gravity{{0, -tweaks.extra_gravity, 0}}});
    return scene;
}

}  // namespace plume::preview
