#include "preview/ui/inspector/value_editor.h"

#include <algorithm>

#include "core/math/spline.h"
#include "preview/objects/keyframes.h"
#include "preview/rounding.h"
#include "preview/ui/widgets/input_fields.h"
#include "preview/ui/widgets/plot.h"
#include "preview/ui/widgets/widgets.h"

namespace plume::preview {
namespace {

enum class ValueForm { constant, range, curve };
constexpr std::array form_names{"Constant", "Range, random for each particle", "Curve"};
constexpr std::array form_icons{Icon::constant, Icon::range, Icon::curve};
/// The unit of a curve's x, for each thing that it can run over, in the enum's order.
constexpr std::array<std::string_view, curve_input_names.size()> over_units{"",  "m", "m", "m/s", "s",
                                                                            "s", "m", "m", "m",   ""};

/// Rounds each component to about three digits.
Vec3 round_and_clamp(const Vec3& sample, Limits limits) {
    return glm::clamp(round_to_digits(sample, 3), limits.min, limits.max);
}

Vec3 representative_value(const ValueSlot& slot) {
    const Value& value = *slot.value;
    if (value.is_constant()) return value.min;
    const Vec3 midpoint = 0.5 * (value.min + value.max);
    if (!value.curve) return round_and_clamp(midpoint, slot.limits);
    return round_and_clamp(midpoint * value.curve->keys[value.curve->keys.size() / 2].value, slot.limits);
}

void change_form(const ValueSlot& slot, ValueForm form, double duration) {
    const Vec3 representative = representative_value(slot);
    Value& value = *slot.value = Value(representative);
    if (form == ValueForm::range) {
        const double half_range = representative == Vec3(0.0) ? 0.5 : 0.25 * max_component(glm::abs(representative));
        value.min = round_and_clamp(representative - half_range, slot.limits);
        value.max = slot.kind == ValueKind::color && half_range != 0.5
                        ? representative
                        : round_and_clamp(representative + half_range, slot.limits);
        value.per_channel = slot.kind == ValueKind::vector;
    } else if (form == ValueForm::curve) {
        const bool is_over_life = slot.variability == Variability::any;
        value = Value(Vec3(1.0));
        value.curve = {is_over_life ? CurveInput::life : CurveInput::time,
                       {{0, representative}, {is_over_life ? 1 : duration, representative}}};
    }
}

bool edit_sample(const char* id, Vec3& sample, ValueKind kind, Limits limits, float width) {
    ImGui::PushID(id);
    bool has_changed = false;
    if (kind == ValueKind::color) has_changed = color_field(sample, width);
    if (kind == ValueKind::vector) has_changed = numbers_field({&sample.x, 3}, limits, width);
    if (kind == ValueKind::number) has_changed = number_field(sample.x, limits, width);
    if (kind == ValueKind::number && has_changed) sample = Vec3(sample.x);
    ImGui::PopID();
    return has_changed;
}

/// Edits a range's min or max. Where they must stay ordered, one pushes the other along.
bool edit_bound(Value& value, bool is_max, ValueKind kind, Limits limits, float width) {
    if (!edit_sample(is_max ? "max" : "min", is_max ? value.max : value.min, kind, limits, width)) return false;
    if (kind == ValueKind::color || (kind == ValueKind::vector && !value.per_channel)) return true;
    if (is_max) value.min = glm::min(value.min, value.max);
    value.max = glm::max(value.min, value.max);
    return true;
}

bool edit_bounds(Value& value, Limits limits) {
    bool has_changed = edit_bound(value, false, ValueKind::number, limits, ImFloor((field_width() - px(3)) / 2));
    ImGui::SameLine(0, px(3));
    has_changed |= edit_bound(value, true, ValueKind::number, limits, field_width());
    return has_changed;
}

/// Draws a row under its own Dear ImGui ID.
template <class Body>
bool sub_row(const char* label, std::string_view description, const Body& body) {
    ImGui::PushID(label);
    begin_row({label, description});
    const bool has_changed = body();
    ImGui::PopID();
    return has_changed;
}

bool edit_vector_range(const ValueSlot& slot) {
    Value& value = *slot.value;
    const ScopedIndent indent;
    bool has_changed = false;
    for (const bool is_max : {false, true}) {
        has_changed |= sub_row(is_max ? "max" : "min", "One end of the range.",
                               [&] { return edit_bound(value, is_max, slot.kind, slot.limits, field_width()); });
    }
    has_changed |= sub_row("per_channel", "Samples each component independently, instead of along one line.",
                           [&] { return ImGui::Checkbox("##flag", &value.per_channel); });
    return has_changed;
}

/// The slot's limits apply to key × scale, so a key's own are those divided by the scale.
Limits key_limits_of(const ValueSlot& slot) {
    const Value& value = *slot.value;
    if (value.min.x <= 0) return {-1e12, 1e12, slot.limits.unit};
    return {slot.limits.min / (slot.limits.min < 0 ? value.max.x : value.min.x), slot.limits.max / value.max.x,
            slot.limits.unit};
}

Plot plot_of(const ValueSlot& slot, SceneTime scene_time) {
    const Curve& curve = *slot.value->curve;
    const bool is_gradient = slot.kind == ValueKind::color;
    const Limits x_limits{-1e9, 1e9, over_units[static_cast<size_t>(curve.over)]};
    Plot plot{is_gradient ? Plot::Kind::gradient : Plot::Kind::horizontal, px(is_gradient ? 64 : 132),
              curve.over == CurveInput::life ? fraction_limits : x_limits, key_limits_of(slot)};
    if (curve.over == CurveInput::time) plot.cursor = scene_time.now;
    for (int channel = 0; channel < (slot.kind == ValueKind::vector ? 3 : 1); ++channel) {
        const ImU32 color = slot.kind == ValueKind::vector ? palette::axes[channel] : palette::accent;
        plot.all_series.push_back({curve.keys, curve.interpolate, channel, color});
    }
    return plot;
}

template <class Enum, size_t count>
bool edit_enum(Enum& value, const std::array<std::string_view, count>& names) {
    auto index = static_cast<size_t>(value);
    const bool has_changed = combo_box(names, index, field_width());
    value = static_cast<Enum>(index);
    return has_changed;
}

bool edit_curve(const ValueSlot& slot, SceneTime scene_time) {
    Value& value = *slot.value;
    Curve& curve = *value.curve;
    const ScopedIndent indent;
    const Plot plot = plot_of(slot, scene_time);
    auto& selection = widget_state<KeySelection>(ImGui::GetID("pick"));
    const std::optional<KeyEdit> edit = edit_plot(plot, selection);
    if (edit) apply_to_curve(*edit, selection, slot);
    bool has_changed = edit.has_value();

    const size_t key = std::min(selection.key, curve.keys.size() - 1);
    has_changed |= sub_row("key at", "The selected key's x.", [&] {
        return number_field(curve.keys[key].x, key_x_limits(curve.keys, key, plot.x_limits), field_width());
    });
    has_changed |= sub_row("key value", "The selected key's value.", [&] {
        return edit_sample("key", curve.keys[key].value, slot.kind, plot.value_limits, field_width());
    });
    has_changed |= sub_row("over", "What a key's x is.", [&] {
        if (takes_any_input(slot.variability)) return edit_enum(curve.over, curve_input_names);
        hint_text("time");
        return false;
    });
    if (curve.over == CurveInput::distance)
        has_changed |= sub_row("center", "What the distance is measured from.", [&] {
            return numbers_field({&curve.center.x, 3}, coordinate_limits, field_width());
        });
    if (curve.over == CurveInput::noise)
        has_changed |= sub_row("size", "The width of a patch.", [&] {
            return number_field(curve.size, {1e-4, 1e5, "m"}, field_width());
        });
    has_changed |= sub_row("interpolate", "How the keys are joined.",
                           [&] { return edit_enum(curve.interpolate, interpolation_names); });
    has_changed |= sub_row("scale", "Multiplies the curve. With a range, each particle gets a random factor.", [&] {
        constexpr Limits factor{-1e12, 1e12, "×"};
        if (slot.variability != Variability::over_time) return edit_bounds(value, factor);
        const bool is_edited = edit_sample("scale", value.min, ValueKind::number, factor, field_width());
        value.max = value.min;
        return is_edited;
    });
    return has_changed;
}

bool edit_picks(const ValueSlot& slot) {
    std::vector<Vec3> picks = slot.value->picks;
    const ScopedIndent indent;
    bool has_changed = false;
    for (size_t index = 0; index < picks.size(); ++index) {
        has_changed |= sub_row(std::to_string(index).c_str(), "Each particle picks one of these.", [&] {
            return edit_sample("pick", picks[index], slot.kind, slot.limits, field_width());
        });
    }
    if (has_changed) slot.value->set_picks(picks);
    return has_changed;
}

/// A change sets the key at that time.
bool edit_at_time(const ValueSlot& slot, double time) {
    Vec3 sample = value_at(*slot.value, time);
    if (!edit_sample("now", sample, slot.kind, slot.limits, field_width())) return false;
    set_value_at(*slot.value, time, sample);
    return true;
}

std::optional<ValueForm> form_menu(ValueForm form, Variability varies) {
    go_to_row_end();
    const ImU32 color = form == ValueForm::constant ? palette::faint : palette::label;
    if (icon_button(form_icons[static_cast<size_t>(form)], "Constant, range or curve", color, px(18))) {
        ImGui::OpenPopup("forms");
    }
    std::optional<ValueForm> selected;
    if (!ImGui::BeginPopup("forms")) return selected;
    for (const ValueForm other : {ValueForm::constant, ValueForm::range, ValueForm::curve}) {
        if (other == ValueForm::range && varies == Variability::over_time) continue;
        if (ImGui::Selectable(form_names[static_cast<size_t>(other)], other == form) && other != form) selected = other;
    }
    ImGui::EndPopup();
    return selected;
}

}  // namespace

void apply_to_curve(const KeyEdit& edit, KeySelection selection, const ValueSlot& slot) {
    Curve& curve = *slot.value->curve;
    auto key = curve.keys.begin() + static_cast<ptrdiff_t>(selection.key);
    if (edit.kind == KeyEdit::Kind::remove) return void(curve.keys.erase(key));
    if (edit.kind == KeyEdit::Kind::add) {
        const Vec3 interpolated = Spline(curve.keys, curve.interpolate).at(edit.x);
        key = curve.keys.insert(key, {edit.x, round_and_clamp(interpolated, key_limits_of(slot))});
    }
    key->x = edit.x;
    if (slot.kind == ValueKind::number) key->value = Vec3(edit.value);
    if (slot.kind == ValueKind::vector) key->value[static_cast<int>(selection.series)] = edit.value;
}

bool edit_value(const ValueSlot& slot, RowLabel row, SceneTime scene_time) {
    Value& value = *slot.value;
    if (slot.kind != ValueKind::color) row.limits = slot.limits;
    if (!value.picks.empty()) {
        bool is_dropped = false;
        row.actions.push_back({Icon::constant, "Keep only the first", &is_dropped});
        begin_row(row);
        hint_text("a pick");
        if (is_dropped) value = Value(Vec3(value.picks.front()));
        return is_dropped || edit_picks(slot);
    }
    // A range whose ends meet during a drag stays a range until the drag is over.
    bool& is_range = widget_state<bool>(ImGui::GetID("is_range"));
    is_range = value.min != value.max || (is_range && ImGui::IsAnyItemActive());
    const ValueForm form = value.curve ? ValueForm::curve : (is_range ? ValueForm::range : ValueForm::constant);

    const bool has_key = has_key_at(value, scene_time.now);
    bool toggles_key = false;
    if (can_be_keyed(slot)) {
        row.actions.push_back({has_key ? Icon::key_set : Icon::key,
                               has_key ? "Remove the key at the playhead" : "Set a key at the playhead", &toggles_key,
                               is_keyed(value) ? palette::yellow : palette::hover});
    }

    bool has_changed = false;
    bool is_open = false;
    if (is_keyed(value)) {
        is_open = begin_collapsible_row(row);
        has_changed = edit_at_time(slot, scene_time.now);
    } else if (form == ValueForm::curve) {
        is_open = begin_collapsible_row(row);
        if (ImGui::InvisibleButton("thumbnail", {field_width(), ImGui::GetFrameHeight()})) set_row_expanded(!is_open);
        draw_thumbnail(plot_of(slot, scene_time));
    } else {
        begin_row(row);
    }
    if (form == ValueForm::constant) {
        has_changed = edit_sample("constant", value.min, slot.kind, slot.limits, field_width());
        value.max = value.min;
    }
    if (form == ValueForm::range && slot.kind == ValueKind::number) has_changed = edit_bounds(value, slot.limits);
    if (form == ValueForm::range && slot.kind != ValueKind::number) hint_text("a range");
    const std::optional<ValueForm> new_form = form_menu(form, slot.variability);

    if (form == ValueForm::range && slot.kind != ValueKind::number) has_changed = edit_vector_range(slot);
    if (is_open) has_changed |= edit_curve(slot, scene_time);
    if (toggles_key) has_key ? remove_key(value, scene_time.now) : set_key(value, scene_time.now);
    if (!new_form) return has_changed || toggles_key;
    change_form(slot, *new_form, scene_time.duration);
    set_row_expanded(true);
    return true;
}

}  // namespace plume::preview
