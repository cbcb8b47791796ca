#include "preview/tweaks.h"

#include <fmt/core.h>

#include <algorithm>

#include "scene/scene.h"

namespace plume::preview {
namespace {

constexpr double fall_notch = 0.5;   // m/s²
constexpr double wind_notch = 0.25;  // m/s
constexpr int most_notches = 200;

double notched(double value, double notch, int notches) {
    return std::clamp(value + notch * notches, -most_notches * notch, most_notches * notch);
}

bool has_gusts(const Scene& scene) {
    return std::ranges::any_of(scene.forces, [](const Force& force) {
        const auto* wind = std::get_if<Wind>(&force.kind);
        return wind != nullptr && wind->gust.velocity != Vec3(0.0);
    });
}

std::string about_wind(const Tweaks& tweaks, const Scene& scene) {
    const bool is_felt = std::ranges::any_of(scene.emitters, [](const SceneEmitter& entry) {
        return entry.emitter.drag.bounds().high.x > 0 || entry.look.sway;
    });
    const std::string wind = tweaks.breeze == Tweaks::Breeze::own
                                 ? fmt::format("Your wind: {:+g} m/s along X", tweaks.wind)
                                 : "Automatic gusts";
    return is_felt ? wind : wind + ", but no emitter has the drag to feel it";
}

bool is_flake(const SceneEmitter& entry) {
    const auto* sprite = std::get_if<Sprite>(&entry.look.draw);
    if (sprite == nullptr) return false;
    const auto* built_in = std::get_if<BuiltInTexture>(&sprite->texture);
    return built_in != nullptr ? *built_in == BuiltInTexture::flake : sprite->tumble.has_value();
}

bool is_dot(const SceneEmitter& entry) {
    return std::holds_alternative<Dot>(entry.look.draw);
}

/// Flakes become dots. In a scene that has none, dots become flakes.
void swap_flakes(Scene& scene) {
    constexpr double dot_share_of_height = 3.0 / 720;
    const bool has_flakes = std::ranges::any_of(scene.emitters, is_flake);
    for (SceneEmitter& entry : scene.emitters) {
        const Paint paint = entry.look.paint();
        if (is_flake(entry)) {
            entry.look.draw = Dot{dot_share_of_height * scene.output.own_height.value_or(720), paint};
        } else if (!has_flakes && is_dot(entry)) {
            entry.look.draw = Sprite{.texture = BuiltInTexture::flake,
                                     .paint = paint,
                                     .angle = NumberValue(0, 360),
                                     .tumble = NumberValue(60, 240)};
        }
    }
}

void set_breeze(const Tweaks& tweaks, Scene& scene) {
    if (tweaks.breeze == Tweaks::Breeze::gusts) scene.forces.push_back({Wind{.gust = {.velocity = {1, 0, 0}}}});
    if (tweaks.breeze != Tweaks::Breeze::own) return;
    for (Force& force : scene.forces) {
        if (auto* wind = std::get_if<Wind>(&force.kind)) wind->gust.velocity = Vec3(0.0);
    }
    scene.forces.push_back({Wind{.velocity = {tweaks.wind, 0, 0}}});
}

}  // namespace

std::string Tweaks::change_fall(int notches) {
    fall = notched(fall, fall_notch, notches);
    return fmt::format("{} fall: {:+g} m/s² of gravity", notches > 0 ? "Harder" : "Lighter", fall);
}

std::string Tweaks::pull_wind(int notches, const Scene& scene) {
    breeze = Breeze::own;
    wind = notched(wind, wind_notch, notches);
    return about_wind(*this, scene);
}

std::string Tweaks::switch_wind(const Scene& scene) {
    const Breeze gusting = has_gusts(scene) ? Breeze::as_written : Breeze::gusts;
    breeze = breeze == gusting ? Breeze::own : gusting;
    return about_wind(*this, scene);
}

std::string Tweaks::switch_flakes(const Scene& scene) {
    const bool has_flakes = std::ranges::any_of(scene.emitters, is_flake);
    if (!has_flakes && std::ranges::none_of(scene.emitters, is_dot)) return "This scene has no flakes or dots";
    swaps_flakes = !swaps_flakes;
    return swaps_flakes == has_flakes ? "Flakes as dots" : "Flakes as sprites";
}

std::string Tweaks::switch_snow(const Scene& scene) {
    if (!scene.snow) return "This scene has no snow on the ground";
    hides_snow = !hides_snow;
    return hides_snow ? "Snow on the ground: off" : "Snow on the ground: on";
}

bool Mutes::has(std::string_view list, size_t index) const {
    const std::vector<bool>& flags = lists.find(list)->second;
    return index < flags.size() && flags[index];
}

size_t Mutes::count() const {
    size_t muted = 0;
    for (const auto& [name, flags] : lists) muted += static_cast<size_t>(std::count(flags.begin(), flags.end(), true));
    return muted;
}

void Mutes::fit(const Scene& scene) {
    const auto fit_list = [this](const char* name, size_t size) {
        if (lists[name].size() != size) lists[name].assign(size, false);
    };
    fit_list("emitters", scene.emitters.size());
    fit_list("forces", scene.forces.size());
    fit_list("colliders", scene.colliders.size());
}

Scene tweaked(Scene scene, const Tweaks& tweaks, const Mutes& mutes) {
    if (tweaks.swaps_flakes) swap_flakes(scene);
    for (size_t index = 0; index < scene.emitters.size(); ++index) {
        if (mutes.has("emitters", index)) scene.emitters[index].look.draw = Unseen{};
    }
    // A muted force stays in the list, since later forces' random numbers depend on their index.
    for (size_t index = 0; index < scene.forces.size(); ++index) {
        if (mutes.has("forces", index)) scene.forces[index].strength = 0;
    }
    for (size_t index = scene.colliders.size(); index-- > 0;) {
        if (mutes.has("colliders", index))
            scene.colliders.erase(scene.colliders.begin() + static_cast<ptrdiff_t>(index));
    }
    set_breeze(tweaks, scene);
    if (tweaks.fall != 0) scene.forces.push_back({Gravity{{0, -tweaks.fall, 0}}});
    return scene;
}

}  // namespace plume::preview
