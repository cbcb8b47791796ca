#include "preview/ui/inspector/turbulence_editor.h"

#include <algorithm>

#include "core/math/spline.h"
#include "preview/rounding.h"
#include "preview/ui/widgets/plot.h"
#include "preview/ui/widgets/widgets.h"

namespace plume::preview {
namespace {

using TurbulenceProfile = std::vector<TurbulenceKey>;

template <class Member>
std::vector<CurveKey> to_curve_keys(const TurbulenceProfile& keys, Member member) {
    std::vector<CurveKey> points;
    for (const TurbulenceKey& key : keys) points.push_back({key.height, Vec3(key.*member)});
    return points;
}

bool has_increasing_heights(const TurbulenceProfile& keys) {
    return std::ranges::adjacent_find(keys, std::greater_equal(), &TurbulenceKey::height) == keys.end();
}

TurbulenceProfile core_profile(const Turbulence& turbulence) {
    if (!turbulence.core.keys.empty()) return turbulence.core.keys;
    TurbulenceProfile keys = turbulence.keys;
    for (TurbulenceKey& key : keys) key.level = round_to_precision(key.level * turbulence.core.factor, 1e-6);
    return keys;
}

void apply_to_profile(const KeyEdit& edit, size_t index, TurbulenceProfile& keys) {
    auto key = keys.begin() + static_cast<ptrdiff_t>(index);
    if (edit.kind == KeyEdit::Kind::remove) return void(keys.erase(key));
    if (edit.kind == KeyEdit::Kind::add) {
        const Vec3 wind = Spline(to_curve_keys(keys, &TurbulenceKey::wind), Interpolation::smooth).at(edit.x);
        key = keys.insert(key, {.wind = round_to_precision(wind, 1e-3)});
    }
    key->height = edit.x;
    key->level = edit.value;
}

/// A core without keys of its own is the outer curve times a factor, so that is what a drag changes.
void apply_to_core(KeyEdit edit, size_t index, Turbulence& turbulence) {
    TurbulenceCore& core = turbulence.core;
    if (!core.keys.empty()) return apply_to_profile(edit, index, core.keys);
    if (edit.kind != KeyEdit::Kind::move) {
        if (core.factor > 0) edit.value = round_to_precision(edit.value / core.factor, 1e-3);
        return apply_to_profile(edit, index, turbulence.keys);
    }
    const double outer = turbulence.keys[index].level;
    if (outer > 0) core.factor = std::min(round_to_precision(edit.value / outer, 0.01), 100.0);
}

void draw_legend(bool has_core) {
    const ImVec2 left = ImGui::GetCursorScreenPos() + ImVec2(px(4), px(8));
    const float width = ImGui::GetContentRegionAvail().x;
    draw_text(left, "Level in m/s, by height in m", palette::label, FontStyle::small, width - px(130));
    ImVec2 position(left.x + width - px(8), left.y);
    for (const auto& [name, color] :
         {std::pair(has_core ? "core" : "core (none)", palette::blue), {"outer", palette::accent}}) {
        position.x -= measure_text(name, FontStyle::small);
        draw_text(position, name, palette::label, FontStyle::small);
        ImGui::GetWindowDrawList()->AddCircleFilled(position - ImVec2(px(7), 0), px(3), color);
        position.x -= px(22);
    }
    ImGui::Dummy({width, px(16)});
}

}  // namespace

bool edit_turbulence(Turbulence& turbulence) {
    if (!has_increasing_heights(turbulence.keys) || !has_increasing_heights(turbulence.core.keys))
        return false;  // A banner shows the error.
    const std::vector<CurveKey> outer = to_curve_keys(turbulence.keys, &TurbulenceKey::level);
    const std::vector<CurveKey> core = to_curve_keys(core_profile(turbulence), &TurbulenceKey::level);
    const Plot plot{
        Plot::Kind::vertical,
        px(190),
        coordinate_limits,
        {0, 1e4, "m/s"},
        {{outer, Interpolation::smooth, 0, palette::accent}, {core, Interpolation::smooth, 0, palette::blue}}};
    draw_legend(turbulence.core.fraction > 0);
    auto& selection = widget_state<KeySelection>(ImGui::GetID("pick"));
    const std::optional<KeyEdit> edit = edit_plot(plot, selection);
    if (edit && selection.series == 0) apply_to_profile(*edit, selection.key, turbulence.keys);
    if (edit && selection.series == 1) apply_to_core(*edit, selection.key, turbulence);

    const bool has_own_keys = !turbulence.core.keys.empty();
    if (!chip(has_own_keys ? "Tie the core to the outer curve" : "Give the core its own keys", true))
        return edit.has_value();
    turbulence.core.keys = has_own_keys ? TurbulenceProfile() : core_profile(turbulence);
    return true;
}

}  // namespace plume::preview
