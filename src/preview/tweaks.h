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
struct Tweaks {
    enum class Breeze { as_written, own, gusts };

    double fall = 0;  ///< Added gravity, in m/s² downward.
    Breeze breeze = Breeze::as_written;
    double wind = 0;  ///< In m/s along X.
    bool swaps_flakes = false;
    bool hides_snow = false;

    std::string change_fall(int notches);
    std::string pull_wind(int notches, const Scene& scene);
    std::string switch_wind(const Scene& scene);
    std::string switch_flakes(const Scene& scene);
    std::string switch_snow(const Scene& scene);

    /// Whether any tweak is in effect.
    bool any() const { return fall != 0 || breeze != Breeze::as_written || swaps_flakes || hides_snow; }
    bool operator==(const Tweaks&) const = default;
};

/// Which emitters, forces and colliders are temporarily switched off. Never saved.
struct Mutes {
    std::map<std::string, std::vector<bool>, std::less<>> lists{{"emitters", {}}, {"forces", {}}, {"colliders", {}}};

    bool has(std::string_view list, size_t index) const;
    size_t count() const;
    /// Unmutes any list whose length has changed, since its indices then mean something else.
    void fit(const Scene& scene);
    bool operator==(const Mutes&) const = default;
};

/// Applies both to the scene. A muted emitter is only hidden, so unmuting is instant and its children still spawn.
Scene tweaked(Scene scene, const Tweaks& tweaks, const Mutes& mutes);

}  // namespace plume::preview
