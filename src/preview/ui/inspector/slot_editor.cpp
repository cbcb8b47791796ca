#include "preview/ui/inspector/slot_editor.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/strings.h"
#include "preview/document/scene_edits.h"
#include "preview/ui/widgets/input_fields.h"
#include "preview/ui/widgets/widgets.h"
#include "scene/describe.h"
#include "scene/json/json_path.h"

namespace plume::preview {
namespace {

/// A list may have 100,000 items, and every one that is shown is laid out in each UI frame.
constexpr int items_per_page = 50;
constexpr size_t max_matches = 200;

bool is_absent(const Slot& slot) {
    if (const auto* list = std::get_if<ListSlot>(&slot.kind)) return list->size() == 0;
    const auto* optional = std::get_if<OptionalSlot>(&slot.kind);
    return optional != nullptr && !optional->has_value();
}

bool is_affects(const RowLabel& row) {
    return row.label == "affects";
}

/// A visitor that draws the widget for a slot with no nested slots, and returns whether it changed.
struct LeafFieldEditor {
    float width = field_width();

    bool operator()(const BoolSlot& slot) const { return ImGui::Checkbox("##flag", slot.value); }
    bool operator()(const NumberSlot& slot) const { return number_field(*slot.value, slot.limits, width); }
    bool operator()(const VectorSlot& slot) const { return numbers_field(slot.components, slot.limits, width); }
    bool operator()(const ColorSlot& slot) const { return color_field(slot.value->rgb, width); }
    bool operator()(const StringSlot& slot) const { return text_field(*slot.value, width); }
    bool operator()(const ImageSlot& slot) const { return text_field(slot.value->path, width, "image.png"); }
    bool operator()(const VolumeSlot& slot) const { return text_field(slot.value->path, width, "smoke.vdb"); }
    bool operator()(const ModelSlot& slot) const { return text_field(slot.value->path, width, "shot.glb"); }
    bool operator()(const FootageSlot& slot) const { return text_field(slot.value->path, width, "plate.%04d.png"); }
    bool operator()(const FontSlot& slot) const { return text_field(slot.value->path, width, "font.ttf"); }
    bool operator()(const JsonSlot& slot) const { return text_field(slot.value->text, width, "{}"); }
    bool operator()(const MeshSlot& slot) const { return text_field(slot.value->path, width, "mesh.obj"); }

    bool operator()(const IntegerSlot& slot) const {
        auto number = static_cast<double>(*slot.value);
        if (!number_field(number, slot.limits, width, true)) return false;
        *slot.value = static_cast<int64_t>(number);
        return true;
    }
    bool operator()(const SizeSlot& slot) const {
        std::array<double, 2> sides{static_cast<double>(slot.value->width), static_cast<double>(slot.value->height)};
        if (!numbers_field(sides, slot.limits, width, true)) return false;
        *slot.value = {static_cast<int>(sides[0]), static_cast<int>(sides[1])};
        return true;
    }
    bool operator()(const FrameRateSlot& slot) const {
        double rate = slot.value->per_second();
        if (!number_field(rate, {FrameRate::min_fps, FrameRate::max_fps, "1/s"}, width)) return false;
        *slot.value = FrameRate::from_number(rate).value_or(*slot.value);
        return true;
    }
    bool operator()(const ChoiceSlot& slot) const {
        size_t index = slot.get();
        if (!combo_box(slot.names, index, width)) return false;
        slot.set(index);
        return true;
    }

    // These hold other slots, and have rows of their own.
    bool operator()(const ValueSlot&) const { return false; }
    bool operator()(const ObjectSlot&) const { return false; }
    bool operator()(const ListSlot&) const { return false; }
    bool operator()(const OptionalSlot&) const { return false; }
    bool operator()(const EitherSlot&) const { return false; }
};

/// Lists the object's simple values, for its row when that is collapsed.
std::string summary_of(const ObjectSlot& object) {
    std::string summary;
    for (const Field& field : object.fields()) {
        const auto* number = std::get_if<NumberSlot>(&field.slot.kind);
        const auto* value = std::get_if<ValueSlot>(&field.slot.kind);
        const auto* names = std::get_if<ChoiceSlot>(&field.slot.kind);
        const auto* size = std::get_if<SizeSlot>(&field.slot.kind);
        std::string text;
        if (number != nullptr) text = format_number(*number->value);
        if (value != nullptr && value->kind == ValueKind::number && value->value->is_constant()) {
            text = format_number(value->value->min.x);
        }
        if (names != nullptr) text = names->names[names->get()];
        if (size != nullptr) text = fmt::format("{}×{}", size->value->width, size->value->height);
        if (!text.empty()) summary += fmt::format("{}{} {}", summary.empty() ? "" : ", ", field.name, text);
    }
    return summary;
}

}  // namespace

void SlotEditor::edit(const Field& field, const std::string& parent_path) {
    ImGui::PushID(field.name.data(), field.name.data() + field.name.size());
    edit(field.slot, {std::string(field.name), field.description, join_path(parent_path, field.name)});
    ImGui::PopID();
}

void SlotEditor::edit(const Slot& slot, RowLabel row) {
    bool is_pressed = false;
    if (const auto* optional = std::get_if<OptionalSlot>(&slot.kind)) {
        if (!optional->has_value()) {
            begin_row(row);
            if (button("Add", ButtonStyle::normal, field_width())) add({row.label, slot, row.description});
            return;
        }
        row.actions.push_back({Icon::cross, "Leave it out", &is_pressed});
        edit(optional->get_or_emplace(), std::move(row));
        if (is_pressed) optional->reset();
    } else if (const auto* either = std::get_if<EitherSlot>(&slot.kind)) {
        row.actions.push_back({Icon::swap, "Switch to its other form", &is_pressed});
        edit(either->is_object() ? either->object() : either->plain(), std::move(row));
        if (is_pressed) either->is_object() ? either->plain() : either->object();
        if (is_pressed) set_row_expanded(true);
    } else if (const auto* object = std::get_if<ObjectSlot>(&slot.kind)) {
        edit_object(*object, row);
    } else if (const auto* list = std::get_if<ListSlot>(&slot.kind)) {
        is_affects(row) ? edit_affects(*list, row) : edit_list(*list, row);
    } else if (const auto* value = std::get_if<ValueSlot>(&slot.kind)) {
        has_changed |= edit_value(*value, std::move(row), scene_time_);
    } else {
        edit_leaf(slot, std::move(row));
    }
    has_changed |= is_pressed;
}

void SlotEditor::edit_leaf(const Slot& slot, RowLabel row) {
    std::visit(
        [&](const auto& kind) {
            if constexpr (requires { kind.limits; }) row.limits = kind.limits;
        },
        slot.kind);
    begin_row(row);
    has_changed |= std::visit(LeafFieldEditor{}, slot.kind);
}

bool SlotEditor::edit_type(const ObjectSlot& object) {
    const Fields fields = object.fields();
    const ChoiceSlot& types = *type_choice(fields);
    size_t type = types.get();
    const bool is_selected = combo_box(types.names, type, field_width());
    tooltip(fields.front().description);
    if (!is_selected) return false;
    set_type(object, type);
    set_row_expanded(true);
    return has_changed = true;
}

bool SlotEditor::edit_type_row(const ObjectSlot& object, const std::string& path) {
    begin_row({"type", object.fields().front().description, join_path(path, "type")});
    return edit_type(object);
}

void SlotEditor::edit_object(const ObjectSlot& object, const RowLabel& row) {
    const bool is_short_section = row.path == row.label && object.fields().size() <= 8;
    const bool is_open = begin_collapsible_row(row, is_short_section);
    const bool is_typed = type_choice(object.fields()) != nullptr;
    is_typed ? void(edit_type(object)) : hint_text(is_open ? "" : summary_of(object));
    if (!is_open) return;
    const ScopedIndent indent;
    Fields fields = object.fields();
    if (is_typed) fields.erase(fields.begin());
    edit_fields(fields, row.path);
}

void SlotEditor::edit_members(const ObjectSlot& object, const std::string& path) {
    Fields fields = object.fields();
    if (type_choice(fields) != nullptr) {
        edit_type_row(object, path);
        fields = object.fields();
        fields.erase(fields.begin());
    }
    edit_fields(fields, path);
}

void SlotEditor::edit_fields(const Fields& fields, const std::string& path) {
    for (const Field& field : fields) {
        if (!is_absent(field.slot)) edit(field, path);
    }
    bool is_first = true;
    for (const Field& field : fields) {
        if (!is_absent(field.slot)) continue;
        if (is_first) ImGui::SetCursorPosX(ImGui::GetCursorPosX() + px(12));
        const bool is_pressed = chip(fmt::format("+ {}", field.name), std::exchange(is_first, false));
        tooltip(field.description);
        ImGui::PushID(field.name.data(), field.name.data() + field.name.size());
        if (is_pressed) add(field);
        ImGui::PopID();
    }
}

void SlotEditor::add(const Field& field) {
    const auto* optional = std::get_if<OptionalSlot>(&field.slot.kind);
    const Slot added = optional != nullptr ? optional->get_or_emplace() : field.slot;
    const auto* list = std::get_if<ListSlot>(&added.kind);
    if (list != nullptr && field.name == "affects") {
        set_strings(*list, emitter_list_);
    } else if (list != nullptr) {
        append_item(*list);
    } else {
        initialize_slot(added);
    }
    set_row_expanded(true);
    has_changed = true;
}

void SlotEditor::edit_list(const ListSlot& list, const RowLabel& row) {
    const bool is_open = begin_collapsible_row(row);
    hint_text(counted(static_cast<int64_t>(list.size()), "item"));
    if (list.size() < list.max_items) {
        go_to_row_end();
        if (icon_button(Icon::plus, "Add an item", palette::label, px(18))) add({row.label, {list}, row.description});
    }
    if (is_open) edit_items(list, row);
}

void SlotEditor::edit_items(const ListSlot& list, const RowLabel& row) {
    const ScopedIndent indent;
    const ImGuiID pages_id = ImGui::GetID("pages");
    const int pages = ImGui::GetStateStorage()->GetInt(pages_id, 1);
    const size_t shown = std::min(list.size(), static_cast<size_t>(pages) * items_per_page);
    for (size_t index = 0; index < std::min(shown, list.size()); ++index) {
        const Slot item = list.item(index);
        const std::string name = item_name(item);
        bool is_copied = false;
        bool is_removed = false;
        RowLabel item_row{name.empty() ? std::to_string(index) : name, row.description,
                          item_path(row.path, item, index)};
        if (list.size() < list.max_items) item_row.actions.push_back({Icon::copy, "Duplicate", &is_copied});
        if (list.size() > list.min_items) item_row.actions.push_back({Icon::cross, "Remove", &is_removed});
        ImGui::PushID(static_cast<int>(index));
        edit(item, std::move(item_row));
        ImGui::PopID();
        if (is_copied) duplicate_item(list, index, assets_);
        if (is_removed) erase_item(list, index, assets_);
        has_changed |= is_copied || is_removed;
    }
    if (shown < list.size() && chip("Show more", true)) ImGui::GetStateStorage()->SetInt(pages_id, pages + 1);
}

void SlotEditor::edit_affects(const ListSlot& list, const RowLabel& row) {
    begin_row(row);
    if (emitter_list_.empty()) return hint_text("no emitters");
    std::vector<std::string> names = get_strings(list);
    for (const std::string& emitter : emitter_list_) {
        const bool is_affected = std::ranges::count(names, emitter) > 0;
        if (!chip(emitter, &emitter == emitter_list_.data(), is_affected)) continue;
        is_affected ? void(std::erase(names, emitter)) : names.push_back(emitter);
        set_strings(list, names);
        has_changed = true;
    }
}

size_t SlotEditor::edit_matches(const Slot& slot, const std::string& path, const std::vector<std::string>& words) {
    if (const auto* optional = std::get_if<OptionalSlot>(&slot.kind)) {
        return optional->has_value() ? edit_matches(optional->get_or_emplace(), path, words) : 0;
    }
    if (const auto* either = std::get_if<EitherSlot>(&slot.kind)) {
        return either->is_object() ? edit_matches(either->object(), path, words) : 0;
    }
    const auto matches = [&](const std::string& candidate) {
        const std::string text = lower_case(candidate);
        return std::ranges::all_of(words,
                                   [&](const std::string& word) { return text.find(word) != std::string::npos; });
    };
    size_t count = 0;
    bool has_heading = false;
    const auto show_heading = [&] {
        if (std::exchange(has_heading, true)) return;
        ImGui::Dummy({0, px(2)});
        paragraph(path.empty() ? "scene" : path, palette::faint, FontStyle::small);
    };
    const auto* list = std::get_if<ListSlot>(&slot.kind);
    for (size_t index = 0; list != nullptr && index < std::min(list->size(), max_matches); ++index) {
        const Slot item = list->item(index);
        ImGui::PushID(static_cast<int>(index));
        count += edit_matches(item, item_path(path, item, index), words);
        ImGui::PopID();
    }
    for (const Field& field : fields_in(slot)) {
        if (matches(join_path(path, field.name))) {
            show_heading();
            ++count;
            if (field.name != "type") edit(field, path);
            // After a change of type, the remaining fields are stale.
            if (field.name == "type" && edit_type_row(std::get<ObjectSlot>(slot.kind), path)) break;
            continue;
        }
        ImGui::PushID(field.name.data(), field.name.data() + field.name.size());
        const size_t nested_count = edit_matches(field.slot, join_path(path, field.name), words);
        ImGui::PopID();
        count += nested_count;
        has_heading = has_heading && nested_count == 0;
    }
    return count;
}

}  // namespace plume::preview
