#include "preview/editor/object_commands.h"
#include "preview/ui/panels/panels.h"
#include "preview/ui/viewport/overlays.h"

namespace plume::preview {

namespace {

void show_outline_row(EditorState& editor, const SceneObject& object) {
    const bool is_selected = editor.selection == object.id;
    const ImVec2 size(ImMax(ImGui::GetContentRegionAvail().x, 1.F), px(23));
    if (ImGui::InvisibleButton("row", size)) editor.select(object.id);
    const ImRect row(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
    if (ImGui::IsItemHovered()) editor.hovered_in_outline = object.id;
    if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(0) && is_selected) frame_selection(editor);

    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    if (is_selected || ImGui::IsItemHovered())
        draw_list.AddRectFilled(row.Min, row.Max,
                                is_selected ? palette::with_alpha(palette::accent, 46) : palette::field, px(4));
    const bool is_child = object.kind == ObjectKind::source || object.kind == ObjectKind::region ||
                          object.kind == ObjectKind::camera_target;
    const ImVec2 left(row.Min.x + px(is_child ? 24 : 10), row.GetCenter().y);
    draw_list.AddCircleFilled(left, px(3), color_of(object));

    const std::string label = label_of(object);
    const std::string_view kind = !object.name.empty()                  ? object.type
                                  : object.kind == ObjectKind::collider ? "collider"
                                  : object.kind == ObjectKind::prop     ? "prop"
                                                                        : "";
    const float kind_width = label == kind ? 0 : measure_text(kind, FontStyle::small);
    draw_text(left + ImVec2(px(10), 0), label, is_selected ? palette::text : palette::label, FontStyle::regular,
              row.Max.x - left.x - kind_width - px(22));
    if (kind_width > 0) draw_text({row.Max.x - kind_width - px(6), left.y}, kind, palette::faint, FontStyle::small);
}

}  // namespace

void show_outline(EditorState& editor, const ImRect& area) {
    begin_panel("outline", area, {px(6), px(8)});
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    ImGui::BeginChild("rows");

    std::vector<const SceneObject*> rows;
    for (const SceneObject& object : editor.objects().all()) {
        if (!object.is_part) rows.push_back(&object);
    }
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(rows.size()));
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            ImGui::PushID(index);
            show_outline_row(editor, *rows[index]);
            ImGui::PopID();
        }
    }

    ImGui::EndChild();
    ImGui::PopStyleVar();
    ImGui::End();
}

}  // namespace plume::preview
