#include "preview/ui/inspector/controls.h"

#include <fmt/core.h>
#include "preview/document/document.h"
#include "preview/objects/scene_objects.h"
#include "preview/ui/inspector/rows.h"
#include "preview/ui/widgets/input_fields.h"
#include "preview/ui/widgets/widgets.h"
#include "scene/json/json_node.h"
#include "scene/read.h"
#include "scene/write.h"

namespace plume::preview {
namespace {

/// The widget follows from the value that the control has. Returns the new one, as JSON.
std::optional<std::string> edit_control(const Parameter& control, AssetCache& assets) {
    const JsonNode value = parse_json_or_string(control.value.text);
    const Limits limits{control.min.value_or(-1e12), control.max.value_or(1e12), control.unit};
    RowLabel row{control.name, control.about};
    if (control.min || control.max) row.limits = limits;
    begin_row(row);

    const auto reads_as = [&](const Slot& typed) {
        DiagnosticReport report("", "");
        read_slot(value, typed, assets, report);
        return !report.has_errors();
    };
    const auto result = [](bool has_changed, const Slot& typed) {
        return has_changed ? std::optional(to_json_text(typed)) : std::nullopt;
    };
    if (double number = 0; reads_as(slot(number, limits)))
        return result(number_field(number, limits, field_width()), slot(number, limits));
    if (bool flag = false; reads_as(slot(flag))) return result(ImGui::Checkbox("##flag", &flag), slot(flag));
    const bool is_color = value.kind == JsonNode::Kind::string || control.name.find("color") != std::string::npos;
    if (Color color{Vec3(1, 0.3, 0.03)}; is_color && (value.kind == JsonNode::Kind::null || reads_as(slot(color))))
        return result(color_field(color.rgb, field_width()), slot(color));
    if (Vec3 vector(0.0); reads_as(slot(vector, limits)))
        return result(numbers_field({&vector.x, 3}, limits, field_width()), slot(vector, limits));
    if (std::string text; reads_as(slot(text))) return result(text_field(text, field_width()), slot(text));
    std::string json = control.value.text;
    return text_field(json, field_width()) ? std::optional(json) : std::nullopt;
}

bool edit_controls(Document& document, const std::vector<Parameter>& controls, std::optional<size_t> effect) {
    bool has_changed = false;
    ImGui::PushID("controls");
    for (const Parameter& control : controls) {
        ImGui::PushID(control.name.c_str());
        const std::optional<std::string> value = edit_control(control, document.assets());
        ImGui::PopID();
        if (value) document.set_control(effect, control.name, *value);
        has_changed |= value.has_value();
    }
    ImGui::PopID();
    return has_changed;
}

/// The first of its copies stands for all. Null if the draft's has not been loaded.
const Effect* loaded_effect(Document& document, size_t index) {
    if (document.draft().effects.size() != document.authored().effects.size()) return nullptr;
    return &document.scene()->effects[first_copy_of(document.authored(), index)];
}

}  // namespace

bool edit_scene_controls(Document& document) {
    return edit_controls(document, document.scene()->controls, std::nullopt);
}

bool edit_effect_controls(Document& document, size_t effect) {
    const Effect* loaded = loaded_effect(document, effect);
    return loaded != nullptr && edit_controls(document, loaded->controls, effect);
}

bool edit_all_effect_controls(Document& document) {
    bool has_changed = false;
    for (size_t index = 0; index < document.draft().effects.size(); ++index) {
        const Effect* loaded = loaded_effect(document, index);
        if (loaded == nullptr || loaded->controls.empty()) continue;
        ImGui::PushID(static_cast<int>(index));
        const bool is_open =
            begin_collapsible_row({document.draft().effects[index].name, "The effect's controls."}, index == 0);
        hint_text(loaded->use);
        if (is_open) {
            const ScopedIndent indent;
            has_changed |= edit_effect_controls(document, index);
        }
        ImGui::PopID();
    }
    return has_changed;
}

}  // namespace plume::preview
