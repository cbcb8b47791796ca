#include "preview/objects/keyframes.h"
#include "preview/objects/retime_edits.h"
#include "preview/ui/inspector/value_editor.h"
#include "preview/ui/panels/panels.h"
#include "preview/ui/widgets/input_fields.h"
#include "preview/ui/widgets/plot.h"
#include "preview/ui/widgets/widgets.h"

namespace plume::preview {

namespace {

bool edit_speed(NumberValue& retime, double clip_time, double duration) {
    constexpr std::array<std::pair<std::string_view, double>, 5> presets{
        {{"Reverse", -1}, {"Freeze", 0}, {"Slow", 0.25}, {"Normal", 1}, {"Fast", 2}}};
    double speed = retime.curve ? segment_speed(*retime.curve, clip_time) : 0;
    ImGui::AlignTextToFramePadding();
    paragraph("From the playhead to the next key:", palette::label);
    ImGui::SameLine();
    bool has_changed = number_field(speed, {-100, 100, "×"}, px(64));
    for (const auto& [name, preset] : presets) {
        ImGui::SameLine(0, px(2));
        if (!button(name, std::abs(speed - preset) < 1e-3 ? ButtonStyle::highlighted : ButtonStyle::flat)) continue;
        speed = preset;
        has_changed = true;
    }
    if (has_changed) set_speed_from(retime, clip_time, duration, speed);
    return has_changed;
}

bool edit_retime_curve(NumberValue& retime, double clip_time) {
    if (!retime.curve) return false;
    const Limits limits{-max_duration, max_duration, "s"};
    const Plot plot{Plot::Kind::horizontal,
                    ImMax(ImGui::GetContentRegionAvail().y, px(40)),
                    {0, max_duration, "s"},
                    limits,
                    {{retime.curve->keys, retime.curve->interpolate, 0, palette::accent}},
                    clip_time};
    auto& selection = widget_state<KeySelection>(ImGui::GetID("pick"));
    const std::optional<KeyEdit> edit = edit_plot(plot, selection);
    if (edit) apply_to_curve(*edit, selection, {&retime, ValueKind::number, limits, Variability::over_time});
    return edit.has_value();
}

}  // namespace

/// The scene's time runs up, and the clip's to the right.
void show_retime(EditorState& editor, const ImRect& area) {
    Scene& draft = editor.document.draft();
    NumberValue retime = draft.retime.value_or(plain_retime(draft.duration));
    begin_panel("retime", area, {px(14), px(8)});
    bool has_changed = edit_speed(retime, editor.time(), draft.duration);
    ImGui::SameLine(0, px(14));
    ImGui::BeginDisabled(!draft.retime);
    const bool is_removed = icon_button(Icon::cross, "Remove the retiming");
    ImGui::EndDisabled();
    has_changed |= edit_retime_curve(retime, editor.time());
    ImGui::End();

    if (!has_changed && !is_removed) return;
    draft.retime = is_removed ? std::nullopt : std::optional(retime);
    editor.is_playing = false;
    editor.document.apply_draft();
}

}  // namespace plume::preview
