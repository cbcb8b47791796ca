/// The inspector panel: a search box, tabs, and a card for each emitter, force and collider. `SlotEditor` draws the
/// rows inside them.

#include <fmt/core.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <sstream>

#include "preview/scene_edits.h"
#include "preview/ui/panels.h"
#include "preview/ui/slot_editor.h"
#include "preview/ui/turbulence_editor.h"
#include "preview/ui/widgets.h"
#include "scene/describe.h"
#include "scene/text.h"

namespace plume::preview {
namespace {

struct Tab {
    std::string_view title;
    std::string_view field;  ///< The scene field that it shows. The tab with none shows all the others.
    std::string_view noun;  ///< What one item is called, if the field is a list.
};
constexpr std::array<Tab, 5> tabs{{{"Emitters", "emitters", "an emitter"},
                                   {"Forces", "forces", "a force"},
                                   {"Colliders", "colliders", "a collider"},
                                   {"World", "world"},
                                   {"Scene"}}};

enum class Wish { none, open, mute, duplicate, remove };

void show_tabs(size_t& chosen) {
    float text = 0;
    for (const Tab& tab : tabs) text += width_of(tab.title);
    const float spare = (ImGui::GetContentRegionAvail().x - text) / tabs.size();
    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (size_t index = 0; index < tabs.size(); ++index) {
        const std::string_view title = tabs[index].title;
        if (index > 0) ImGui::SameLine(0, 0);
        if (ImGui::InvisibleButton(title.data(), {ImMax(ImFloor(width_of(title) + spare), 1.F), px(28)}))
            chosen = index;
        const ImRect item(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
        const bool is_chosen = index == chosen;
        draw_text({item.Min.x + ImMax(spare, 0.F) / 2, item.GetCenter().y - px(1)}, title,
                  is_chosen || ImGui::IsItemHovered() ? ink::text : ink::faint, Face::regular, item.GetWidth() + 1);
        list.AddRectFilled({item.Min.x, item.Max.y - px(is_chosen ? 2 : 1)}, item.Max,
                           is_chosen ? ink::accent : ink::rule);
    }
}

/// Draws the search box, and returns its words in lower case.
std::vector<std::string> show_search(Studio& studio) {
    if (std::exchange(studio.wants_search, false)) ImGui::SetKeyboardFocusHere();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::PushStyleColor(ImGuiCol_FrameBg, ink::well);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(26), ImGui::GetStyle().FramePadding.y});
    ImGui::SetNextItemWidth(studio.search.empty() ? -FLT_MIN : -px(26));
    ImGui::InputTextWithHint("##search", "Find a field", &studio.search, ImGuiInputTextFlags_AutoSelectAll);
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
    draw_icon(Icon::search, corner + ImVec2(px(13), ImGui::GetFrameHeight() / 2), ink::faint);
    if (!studio.search.empty()) {
        ImGui::SameLine(0, px(4));
        if (icon_button(Icon::cross, "Back to the tabs")) studio.search.clear();
    }
    std::vector<std::string> words;
    std::istringstream text(lower_case(studio.search));
    for (std::string word; text >> word;) words.push_back(word);
    return words;
}

/// Draws an item's header with its buttons, and returns what was clicked.
Wish show_card(const Slot& item, size_t index, bool is_open, bool is_muted) {
    const float button = px(24);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size(ImMax(ImGui::GetContentRegionAvail().x, 4 * button), px(28));
    Wish wish = ImGui::InvisibleButton("card", {size.x - 3 * button - px(3), size.y}) ? Wish::open : Wish::none;
    ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + size,
                                              is_open || ImGui::IsItemHovered() ? ink::field : ink::card, px(5));
    const float middle = corner.y + size.y / 2;
    const float right = ImGui::GetItemRectMax().x;
    draw_icon(is_open ? Icon::open : Icon::closed, {corner.x + px(12), middle}, is_open ? ink::accent : ink::faint);
    const std::string name = name_of(item);
    const std::string_view title = name.empty() ? type_of(item) : name;
    const float left = corner.x + px(24);
    draw_text({left, middle}, title, is_muted ? ink::faint : ink::text, Face::strong, right - left);
    const float after = left + width_of(title, Face::strong) + px(8);
    const std::string aside =
        name.empty() ? std::to_string(index) : std::string(name != type_of(item) ? type_of(item) : "");
    if (after < right - px(20)) draw_text({after, middle}, aside, ink::faint, Face::regular, right - after);

    const float top = middle - ImGui::GetFrameHeight() / 2;
    const auto offer = [&](int place, Icon icon, std::string_view help, ImU32 color, Wish meaning) {
        ImGui::SetCursorScreenPos({right + static_cast<float>(place) * button, top});
        if (icon_button(icon, help, color, button)) wish = meaning;
    };
    offer(0, is_muted ? Icon::muted : Icon::shown, "Mute it. That is never saved.", is_muted ? ink::accent : ink::faint,
          Wish::mute);
    offer(1, Icon::copy, "Duplicate", ink::faint, Wish::duplicate);
    offer(2, Icon::cross, "Remove", ink::faint, Wish::remove);
    ImGui::SetCursorScreenPos(corner);
    ImGui::Dummy(size);
    return wish;
}

/// Draws the "Add" button, with a menu of types if the items have any. Returns whether an item was added.
bool add_item(const ListSlot& list, std::string_view noun) {
    const size_t index = list.size();
    const bool is_pressed = button(fmt::format("Add {}", noun), Tone::quiet, ImGui::GetContentRegionAvail().x);
    if (is_pressed) ImGui::OpenPopup("types");
    if (!ImGui::BeginPopup("types")) return false;
    list.resize(index + 1);
    const Slot item = list.item(index);
    const auto& object = std::get<ObjectSlot>(item.kind);
    std::optional<size_t> chosen;
    size_t type = 0;
    for_each_type(object, [&](std::string_view name, const Fields& fields) {
        if (name.empty() || ImGui::Selectable(std::string(name).c_str())) chosen = type;
        if (!name.empty()) tip(fields.front().description);
        ++type;
    });
    if (chosen) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    if (chosen && type > 1) set_type(object, *chosen);
    if (!chosen) list.resize(index);
    return chosen.has_value();
}

/// One item is open at a time.
void show_cards(Studio& studio, const Tab& tab, const ListSlot& list, SlotEditor& editor) {
    const std::string path(tab.field);
    std::optional<size_t>& opened = studio.opened[path];
    std::vector<bool>& mutes = studio.mutes.lists[path];
    for (size_t index = 0; index < list.size(); ++index) {
        ImGui::PushID(static_cast<int>(index));
        const Slot item = list.item(index);
        const Wish wish = show_card(item, index, opened == index, mutes[index]);
        if (opened == index) {
            auto* turbulence =
                path == "forces" ? std::get_if<Turbulence>(&studio.document.draft().forces[index].kind) : nullptr;
            if (turbulence != nullptr) editor.has_changed |= edit_turbulence(*turbulence);
            editor.edit_inside(std::get<ObjectSlot>(item.kind), path_of_item(path, item, index));
            ImGui::Dummy({0, px(6)});
        }
        ImGui::PopID();

        const auto mute = mutes.begin() + static_cast<ptrdiff_t>(index);
        if (wish == Wish::open) opened = opened == index ? std::nullopt : std::optional(index);
        if (wish == Wish::mute) mutes[index].flip();
        if (wish == Wish::duplicate && list.size() < list.most) {
            duplicate_item(list, index, studio.document.assets());
            mutes.insert(mute + 1, false);
            opened = index + 1;
        } else if (wish == Wish::remove) {
            erase_item(list, index, studio.document.assets());
            mutes.erase(mute);
            opened.reset();
        }
        editor.has_changed |= wish == Wish::duplicate || wish == Wish::remove;
    }
    if (list.size() == list.most || !add_item(list, tab.noun)) return;
    mutes.push_back(false);
    opened = list.size() - 1;
    editor.has_changed = true;
}

void show_tab(Studio& studio, const Tab& tab, SlotEditor& editor) {
    Fields fields = studio.document.draft().fields();
    ImGui::PushID(tab.title.data());
    if (tab.field.empty()) {
        std::erase_if(fields, [](const Field& field) { return std::ranges::count(tabs, field.name, &Tab::field) > 0; });
        // Moves the file's metadata, which precedes `seed`, to the end.
        std::rotate(fields.begin(), std::ranges::find(fields, "seed", &Field::name), fields.end());
        editor.edit_all(fields, "");
    } else if (const Slot& own = std::ranges::find(fields, tab.field, &Field::name)->slot; tab.noun.empty()) {
        editor.edit_inside(std::get<ObjectSlot>(own.kind), std::string(tab.field));
    } else {
        show_cards(studio, tab, std::get<ListSlot>(own.kind), editor);
    }
    ImGui::PopID();
}

}  // namespace

void show_inspector(Studio& studio, const ImRect& area) {
    Document& document = studio.document;
    studio.mutes.fit(document.draft());
    const std::vector<std::string> emitters = emitter_names(document.draft());
    SlotEditor editor(document.assets(), emitters, {studio.time(), document.scene()->duration});

    begin_panel("inspector", area, {px(10), px(8)});
    const std::vector<std::string> words = show_search(studio);
    size_t& tab = remembered<size_t>(ImGui::GetID("tab"));
    if (words.empty()) show_tabs(tab);
    // The scroll bar replaces the right margin, so that nothing shifts when it appears.
    ImGui::SetCursorPos({0, ImGui::GetCursorPosY() + px(2)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    bool& overflows = remembered<bool>(ImGui::GetID("overflows"));
    ImGui::PushStyleColor(ImGuiCol_ScrollbarGrab, overflows ? ink::of(0x4a515d) : 0);
    ImGui::BeginChild(words.empty() ? tabs[tab].title.data() : "matches",
                      {area.GetWidth(), ImMax(area.GetHeight() - ImGui::GetCursorPosY(), 1.F)}, false,
                      ImGuiWindowFlags_AlwaysVerticalScrollbar);
    ImGui::PopStyleColor();
    ImGui::PopStyleVar();
    overflows = ImGui::GetScrollMaxY() > 0;
    ImGui::Indent(px(10));
    if (words.empty()) {
        show_tab(studio, tabs[tab], editor);
    } else if (editor.edit_matches(slot(document.draft()), "", words) == 0) {
        paragraph("No field has that in its path.", ink::faint);
    }
    ImGui::Dummy({0, px(6)});
    ImGui::Unindent(px(10));
    ImGui::EndChild();
    ImGui::End();

    if (!editor.has_changed) return;
    tidy_emitters(emitters, document.draft());
    document.apply_draft();
}

}  // namespace plume::preview
