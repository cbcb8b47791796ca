/// The inspector panel: a search box, tabs, and a card for each emitter, force and collider. `SlotEditor` draws the
/// rows inside them.

#include <fmt/core.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <sstream>

#include "core/strings.h"
#include "preview/document/scene_edits.h"
#include "preview/editor/object_commands.h"
#include "preview/ui/inspector/controls.h"
#include "preview/ui/inspector/slot_editor.h"
#include "preview/ui/inspector/turbulence_editor.h"
#include "preview/ui/panels/panels.h"
#include "preview/ui/viewport/overlays.h"
#include "preview/ui/widgets/widgets.h"
#include "scene/describe.h"

namespace plume::preview {
namespace {

struct Tab {
    std::string_view title;
    std::string_view field;  ///< The scene field that it shows. The tab with none shows all the others.
    std::string_view noun;   ///< What one item is called, if the field is a list.
};
constexpr std::array<Tab, 5> tabs{{{"Emitters", "emitters", "an emitter"},
                                   {"Forces", "forces", "a force"},
                                   {"Colliders", "colliders", "a collider"},
                                   {"World", "world"},
                                   {"Scene"}}};

enum class CardAction { none, open, mute, duplicate, remove };

void show_tabs(size_t& selected) {
    float text_width = 0;
    for (const Tab& tab : tabs) text_width += measure_text(tab.title);
    const float padding = (ImGui::GetContentRegionAvail().x - text_width) / tabs.size();
    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    for (size_t index = 0; index < tabs.size(); ++index) {
        const std::string_view title = tabs[index].title;
        if (index > 0) ImGui::SameLine(0, 0);
        if (ImGui::InvisibleButton(title.data(), {ImMax(ImFloor(measure_text(title) + padding), 1.F), px(28)}))
            selected = index;
        const ImRect item(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
        const bool is_selected = index == selected;
        draw_text({item.Min.x + ImMax(padding, 0.F) / 2, item.GetCenter().y - px(1)}, title,
                  is_selected || ImGui::IsItemHovered() ? palette::text : palette::faint, FontStyle::regular,
                  item.GetWidth() + 1);
        draw_list.AddRectFilled({item.Min.x, item.Max.y - px(is_selected ? 2 : 1)}, item.Max,
                                is_selected ? palette::accent : palette::separator);
    }
}

/// Draws the search box, and returns its words in lower case.
std::vector<std::string> show_search(EditorState& editor) {
    if (std::exchange(editor.wants_search_focus, false)) {
        ImGui::SetWindowFocus();  // Dear ImGui 1.90.1 moves the focus only within the focused window
        ImGui::SetKeyboardFocusHere();
    }
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::PushStyleColor(ImGuiCol_FrameBg, palette::inset);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(26), ImGui::GetStyle().FramePadding.y});
    ImGui::SetNextItemWidth(editor.search.empty() ? -FLT_MIN : -px(26));
    ImGui::InputTextWithHint("##search", "Find a field", &editor.search, ImGuiInputTextFlags_AutoSelectAll);
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
    draw_icon(Icon::search, corner + ImVec2(px(13), ImGui::GetFrameHeight() / 2), palette::faint);
    if (!editor.search.empty()) {
        ImGui::SameLine(0, px(4));
        if (icon_button(Icon::cross, "Back to the tabs")) editor.search.clear();
    }
    std::vector<std::string> words;
    std::istringstream text(lower_case(editor.search));
    for (std::string word; text >> word;) words.push_back(word);
    return words;
}

/// Draws an item's header with its buttons, and returns what was clicked.
CardAction show_card(const Slot& item, size_t index, bool is_open, bool is_muted) {
    const float button_size = px(24);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size(ImMax(ImGui::GetContentRegionAvail().x, 4 * button_size), px(28));
    CardAction action = ImGui::InvisibleButton("card", {size.x - 3 * button_size - px(3), size.y}) ? CardAction::open
                                                                                                   : CardAction::none;
    ImGui::GetWindowDrawList()->AddRectFilled(
        corner, corner + size, is_open || ImGui::IsItemHovered() ? palette::field : palette::card, px(5));
    const float center_y = corner.y + size.y / 2;
    const float right = ImGui::GetItemRectMax().x;
    draw_icon(is_open ? Icon::expanded : Icon::collapsed, {corner.x + px(12), center_y},
              is_open ? palette::accent : palette::faint);
    const std::string name = item_name(item);
    const std::string_view title = name.empty() ? item_type(item) : name;
    const float left = corner.x + px(24);
    draw_text({left, center_y}, title, is_muted ? palette::faint : palette::text, FontStyle::bold, right - left);
    const float subtitle_x = left + measure_text(title, FontStyle::bold) + px(8);
    const std::string subtitle =
        name.empty() ? std::to_string(index) : std::string(name != item_type(item) ? item_type(item) : "");
    if (subtitle_x < right - px(20))
        draw_text({subtitle_x, center_y}, subtitle, palette::faint, FontStyle::regular, right - subtitle_x);

    const float top = center_y - ImGui::GetFrameHeight() / 2;
    const auto action_button = [&](int column, Icon icon, std::string_view help, ImU32 color, CardAction result) {
        ImGui::SetCursorScreenPos({right + static_cast<float>(column) * button_size, top});
        if (icon_button(icon, help, color, button_size)) action = result;
    };
    action_button(0, is_muted ? Icon::muted : Icon::visible, "Mute it. That is never saved.",
                  is_muted ? palette::accent : palette::faint, CardAction::mute);
    action_button(1, Icon::copy, "Duplicate", palette::faint, CardAction::duplicate);
    action_button(2, Icon::cross, "Remove", palette::faint, CardAction::remove);
    ImGui::SetCursorScreenPos(corner);
    ImGui::Dummy(size);
    return action;
}

/// Draws the "Add" button, with a menu of types if the items have any. Returns whether an item was added.
bool add_item(const ListSlot& list, std::string_view noun) {
    const size_t index = list.size();
    const bool is_pressed = button(fmt::format("Add {}", noun), ButtonStyle::flat, ImGui::GetContentRegionAvail().x);
    if (is_pressed) ImGui::OpenPopup("types");
    if (!ImGui::BeginPopup("types")) return false;
    list.resize(index + 1);
    const Slot item = list.item(index);
    const auto& object = std::get<ObjectSlot>(item.kind);
    std::optional<size_t> selected;
    size_t type = 0;
    for_each_type(object, [&](std::string_view name, const Fields& fields) {
        if (name.empty() || ImGui::Selectable(std::string(name).c_str())) selected = type;
        if (!name.empty()) tooltip(fields.front().description);
        ++type;
    });
    if (selected) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    if (selected && type > 1) set_type(object, *selected);
    if (!selected) list.resize(index);
    return selected.has_value();
}

/// One item is open at a time.
void show_cards(EditorState& editor, const Tab& tab, const ListSlot& list, SlotEditor& slot_editor) {
    const std::string path(tab.field);
    std::optional<size_t>& expanded = editor.expanded_items[path];
    std::vector<bool>& mutes = editor.mutes.lists[path];
    for (size_t index = 0; index < list.size(); ++index) {
        ImGui::PushID(static_cast<int>(index));
        const Slot item = list.item(index);
        const CardAction action = show_card(item, index, expanded == index, mutes[index]);
        if (expanded == index) {
            auto* turbulence =
                path == "forces" ? std::get_if<Turbulence>(&editor.document.draft().forces[index].kind) : nullptr;
            if (turbulence != nullptr) slot_editor.has_changed |= edit_turbulence(*turbulence);
            slot_editor.edit_members(std::get<ObjectSlot>(item.kind), item_path(path, item, index));
            ImGui::Dummy({0, px(6)});
        }
        ImGui::PopID();

        const auto mute = mutes.begin() + static_cast<ptrdiff_t>(index);
        if (action == CardAction::open) expanded = expanded == index ? std::nullopt : std::optional(index);
        if (action == CardAction::mute) mutes[index].flip();
        if (action == CardAction::duplicate && list.size() < list.max_items) {
            duplicate_item(list, index, editor.document.assets());
            mutes.insert(mute + 1, false);
            expanded = index + 1;
        } else if (action == CardAction::remove) {
            erase_item(list, index, editor.document.assets());
            mutes.erase(mute);
            expanded.reset();
        }
        slot_editor.has_changed |= action == CardAction::duplicate || action == CardAction::remove;
    }
    if (list.size() == list.max_items || !add_item(list, tab.noun)) return;
    mutes.push_back(false);
    expanded = list.size() - 1;
    slot_editor.has_changed = true;
}

/// In place of the tabs. The buttons act after the rows have been drawn, since they change the lists.
CardAction show_selection_header(const SceneObject& object) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    const float button_size = px(26);
    CardAction action = CardAction::none;
    if (icon_button(Icon::leave, "Deselect, and go back to the whole scene", palette::label, button_size))
        action = CardAction::open;

    const std::string title = label_of(object);
    const ImVec2 left = corner + ImVec2(button_size + px(4), ImGui::GetFrameHeight() / 2);
    draw_text(left, title, palette::text, FontStyle::bold, width - 5 * button_size);
    if (title != object.type)
        draw_text(left + ImVec2(ImMin(measure_text(title, FontStyle::bold), width - 5 * button_size) + px(8), 0),
                  object.type, palette::faint);
    ImGui::SetCursorScreenPos(corner + ImVec2(width - 2 * button_size, 0));
    if (icon_button(Icon::copy, "Duplicate (Ctrl+D)", palette::label, button_size)) action = CardAction::duplicate;
    ImGui::SameLine(0, 0);
    if (icon_button(Icon::cross, "Remove (Delete)", palette::label, button_size)) action = CardAction::remove;

    ImGui::SetCursorScreenPos(corner);
    ImGui::Dummy({width, px(28)});
    ImGui::GetWindowDrawList()->AddRectFilled(corner + ImVec2(0, px(27)), corner + ImVec2(width, px(28)),
                                              palette::separator);
    return action;
}

/// An effect's own few controls come first.
void show_selection(EditorState& editor, ObjectId id, SlotEditor& slot_editor) {
    Scene& draft = editor.document.draft();
    const std::optional<ObjectSettings> settings = settings_of(draft, id);
    if (!settings) return;
    ImGui::PushID(static_cast<int>(id.kind));
    if (id.kind == ObjectKind::effect) {
        slot_editor.has_changed |= edit_effect_controls(editor.document, id.index);
        ImGui::Dummy({0, px(4)});
        paragraph("Placement", palette::faint, FontStyle::small);
    }
    if (auto* turbulence =
            id.kind == ObjectKind::force ? std::get_if<Turbulence>(&draft.forces[id.index].kind) : nullptr)
        slot_editor.has_changed |= edit_turbulence(*turbulence);
    slot_editor.edit_members(std::get<ObjectSlot>(settings->slot.kind), settings->path);
    ImGui::PopID();
}

void show_tab(EditorState& editor, const Tab& tab, SlotEditor& slot_editor) {
    Fields fields = editor.document.draft().fields();
    ImGui::PushID(tab.title.data());
    if (tab.field.empty()) {
        std::erase_if(fields, [](const Field& field) { return std::ranges::count(tabs, field.name, &Tab::field) > 0; });
        // Moves the file's metadata, which precedes `seed`, to the end.
        std::rotate(fields.begin(), std::ranges::find(fields, "seed", &Field::name), fields.end());
        slot_editor.edit_fields(fields, "");
    } else if (const Slot& tab_slot = std::ranges::find(fields, tab.field, &Field::name)->slot; tab.noun.empty()) {
        slot_editor.edit_members(std::get<ObjectSlot>(tab_slot.kind), std::string(tab.field));
    } else {
        show_cards(editor, tab, std::get<ListSlot>(tab_slot.kind), slot_editor);
    }
    ImGui::PopID();
}

}  // namespace

void show_inspector(EditorState& editor, const ImRect& area) {
    Document& document = editor.document;
    editor.mutes.resize_to(document.draft());
    const std::vector<std::string> emitters = emitter_names(document.draft());

    begin_panel("inspector", area, {px(10), px(8)});
    // A keyed field that is dragged during playback gets one key, and not one at each frame that passes.
    double& key_time = widget_state<double>(ImGui::GetID("key time"));
    if (!editor.is_playing || !document.is_editing()) key_time = editor.scene_time();
    SlotEditor slot_editor(document.assets(), emitters, {key_time, document.scene()->end_time()});
    const std::vector<std::string> words = show_search(editor);
    size_t& tab = widget_state<size_t>(ImGui::GetID("tab"));
    const SceneObject* selected = words.empty() ? editor.selected_object() : nullptr;
    const CardAction action = selected != nullptr ? show_selection_header(*selected) : CardAction::none;
    if (words.empty() && selected == nullptr) show_tabs(tab);
    // The scroll bar replaces the right margin, so that nothing shifts when it appears.
    ImGui::SetCursorPos({0, ImGui::GetCursorPosY() + px(2)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    bool& overflows = widget_state<bool>(ImGui::GetID("overflows"));
    ImGui::PushStyleColor(ImGuiCol_ScrollbarGrab, overflows ? palette::rgb(0x4a515d) : 0);
    ImGui::BeginChild(selected != nullptr ? "selection"
                      : words.empty()     ? tabs[tab].title.data()
                                          : "matches",
                      {area.GetWidth(), ImMax(area.GetHeight() - ImGui::GetCursorPosY(), 1.F)}, false,
                      ImGuiWindowFlags_AlwaysVerticalScrollbar);
    ImGui::PopStyleColor();
    ImGui::PopStyleVar();
    overflows = ImGui::GetScrollMaxY() > 0;
    ImGui::Indent(px(10));
    if (selected != nullptr) {
        show_selection(editor, selected->id, slot_editor);
    } else if (words.empty()) {
        slot_editor.has_changed |= edit_scene_controls(document);
        if (tabs[tab].field.empty()) slot_editor.has_changed |= edit_all_effect_controls(document);
        show_tab(editor, tabs[tab], slot_editor);
    } else if (slot_editor.edit_matches(slot(document.draft()), "", words) == 0) {
        paragraph("No field has that in its path.", palette::faint);
    }
    ImGui::Dummy({0, px(6)});
    ImGui::Unindent(px(10));
    ImGui::EndChild();
    ImGui::End();

    if (action == CardAction::open) editor.select(std::nullopt);
    if (action == CardAction::duplicate) duplicate_selection(editor);
    if (action == CardAction::remove) remove_object(editor);
    if (!slot_editor.has_changed) return;
    editor.resimulates_after_edit = selected != nullptr;
    fix_up_emitters(emitters, document.draft());
    document.apply_draft();
}

}  // namespace plume::preview
