#include "preview/ui/turbulence_editor.h"

#include <algorithm>

#include "core/spline.h"
#include "preview/rounding.h"
#include "preview/ui/plot.h"
#include "preview/ui/widgets.h"

namespace plume::preview {
namespace {

using Profile = std::vector<TurbulenceKey>;

template <class Member>
std::vector<Key> points_of(const Profile& keys, Member member) {
    std::vector<Key> points;
    for (const TurbulenceKey& key : keys) points.push_back({key.height, Vec3(key.*member)});
    return points;
}

bool rises(const Profile& keys) {
    return std::ranges::adjacent_find(keys, std::greater_equal(), &TurbulenceKey::height) == keys.end();
}

Profile core_of(const Turbulence& turbulence) {
    if (!turbulence.core.keys.empty()) return turbulence.core.keys;
    Profile keys = turbulence.keys;
    for (TurbulenceKey& key : keys) key.level = rounded(key.level * turbulence.core.factor, 1e-6);
    return keys;
}

void apply_to_profile(const KeyEdit& edit, size_t index, Profile& keys) {
    auto key = keys.begin() + static_cast<ptrdiff_t>(index);
    if (edit.kind == KeyEdit::Kind::remove) return void(keys.erase(key));
    if (edit.kind == KeyEdit::Kind::add) {
        const Vec3 wind = Spline(points_of(keys, &TurbulenceKey::wind), Interpolation::smooth).at(edit.x);
        key = keys.insert(key, {.wind = {rounded(wind.x, 1e-3), rounded(wind.y, 1e-3), rounded(wind.z, 1e-3)}});
    }
    key->height = edit.x;
    key->level = edit.value;
}

/// A core without keys of its own is the outer curve times a factor, so that is what a drag changes.
void apply_to_core(KeyEdit edit, size_t index, Turbulence& turbulence) {
    TurbulenceCore& core = turbulence.core;
    if (!core.keys.empty()) return apply_to_profile(edit, index, core.keys);
    if (edit.kind != KeyEdit::Kind::move) {
        if (core.factor > 0) edit.value = rounded(edit.value / core.factor, 1e-3);
        return apply_to_profile(edit, index, turbulence.keys);
    }
    const double outer = turbulence.keys[index].level;
    if (outer > 0) core.factor = std::min(rounded(edit.value / outer, 0.01), 100.0);
}

void draw_legend(bool has_core) {
    const ImVec2 left = ImGui::GetCursorScreenPos() + ImVec2(px(4), px(8));
    const float width = ImGui::GetContentRegionAvail().x;
    draw_text(left, "Level in m/s, by height in m", ink::label, Face::small, width - px(130));
    ImVec2 place(left.x + width - px(8), left.y);
    for (const auto& [name, color] :
         {std::pair(has_core ? "core" : "core (none)", ink::blue), {"outer", ink::accent}}) {
        place.x -= width_of(name, Face::small);
        draw_text(place, name, ink::label, Face::small);
        ImGui::GetWindowDrawList()->AddCircleFilled(place - ImVec2(px(7), 0), px(3), color);
        place.x -= px(22);
    }
    ImGui::Dummy({width, px(16)});
}

}  // namespace

bool edit_turbulence(Turbulence& turbulence) {
    if (!rises(turbulence.keys) || !rises(turbulence.core.keys)) return false;  // A banner shows the error.
    const std::vector<Key> outer = points_of(turbulence.keys, &TurbulenceKey::level);
    const std::vector<Key> core = points_of(core_of(turbulence), &TurbulenceKey::level);
    const Plot plot{Plot::Kind::upright,
                    px(190),
                    coordinate_limits,
                    {0, 1e4, "m/s"},
                    {{outer, Interpolation::smooth, 0, ink::accent}, {core, Interpolation::smooth, 0, ink::blue}}};
    draw_legend(turbulence.core.fraction > 0);
    auto& pick = remembered<KeyPick>(ImGui::GetID("pick"));
    const std::optional<KeyEdit> edit = edit_plot(plot, pick);
    if (edit && pick.trace == 0) apply_to_profile(*edit, pick.key, turbulence.keys);
    if (edit && pick.trace == 1) apply_to_core(*edit, pick.key, turbulence);

    const bool has_own_keys = !turbulence.core.keys.empty();
    if (!chip(has_own_keys ? "Tie the core to the outer curve" : "Give the core its own keys", true))
        return edit.has_value();
    turbulence.core.keys = has_own_keys ? Profile() : core_of(turbulence);
    return true;
}

}  // namespace plume::preview
