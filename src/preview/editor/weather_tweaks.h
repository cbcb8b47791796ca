#pragma once

#include <map>
#include <string>
#include <vector>

namespace plume {
struct Scene;
}

namespace plume::preview {

/// Temporary changes made with the weather keys. They are applied on top of the scene, and never saved. Each command
/// returns a message to show.
struct WeatherTweaks {
    enum class WindMode { scene_wind, manual, gusts };

    double extra_gravity = 0;  ///< Added gravity, in m/s² downward.
    WindMode wind_mode = WindMode::scene_wind;
    double manual_wind = 0;  ///< In m/s along X.
    bool swaps_flakes = false;
    bool hides_snow = false;

    std::string adjust_gravity(int steps);
    std::string adjust_wind(int steps, const Scene& scene);
    std::string toggle_gusts(const Scene& scene);
    std::string toggle_flakes(const Scene& scene);
    std::string toggle_snow(const Scene& scene);

    /// Whether any tweak is in effect.
    bool any() const { return extra_gravity != 0 || wind_mode != WindMode::scene_wind || swaps_flakes || hides_snow; }
    bool operator==(const WeatherTweaks&) const = default;
};

/// Which emitters, forces and colliders are temporarily switched off. Never saved.
struct MuteState {
    std::map<std::string, std::vector<bool>, std::less<>> lists{{"emitters", {}}, {"forces", {}}, {"colliders", {}}};

    bool is_muted(std::string_view list, size_t index) const;
    size_t count() const;
    /// Unmutes any list whose length has changed, since its indices then mean something else.
    void resize_to(const Scene& scene);
    bool operator==(const MuteState&) const = default;
};

/// Applies both to the scene. A muted emitter is only hidden, so unmuting is instant and its children still spawn.
Scene with_tweaks(Scene scene, const WeatherTweaks& tweaks, const MuteState& mutes);

}  // namespace plume::preview
