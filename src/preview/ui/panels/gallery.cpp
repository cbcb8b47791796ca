#include "preview/ui/panels/gallery.h"

#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include <cmath>

#include "core/embedded.h"
#include "media/import/image_loader.h"
#include "media/import/png_jpeg.h"
#include "preview/editor/additions.h"
#include "preview/ui/widgets/widgets.h"
#include "preview/ui/window.h"

namespace plume {
std::span<const EmbeddedFile> embedded_thumbnails();
}

namespace plume::preview {

void Gallery::load_tiles() {
    constexpr int kept_side = 320;
    const std::span<const EmbeddedFile> thumbnails = embedded_thumbnails();
    for (const SceneSource& scene : bundled_scenes()) {
        if (!scene.name.starts_with(library_prefix)) continue;
        Tile& tile =
            tiles_.emplace_back(Tile{scene.name.substr(library_prefix.size()), summarize_scene(scene).description});
        const auto file = std::ranges::find(thumbnails, tile.name + ".jpg", &EmbeddedFile::name);
        if (file != thumbnails.end())
            tile.thumbnail = Window::make_texture(decode_texture(file->contents, max_image_side, kept_side));
    }
}

bool Gallery::show_tile(const Tile& tile, float width) {
    const ImVec2 thumbnail_size(width, ImFloor(width * 9 / 16));
    const bool is_clicked = ImGui::InvisibleButton(tile.name.c_str(), thumbnail_size + ImVec2(0, px(22)));
    const ImVec2 corner = ImGui::GetItemRectMin();
    const bool is_hovered = ImGui::IsItemHovered();

    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    draw_list.AddRectFilled(corner, corner + thumbnail_size, palette::inset, px(5));
    if (tile.thumbnail)
        draw_list.AddImageRounded(*tile.thumbnail, corner, corner + thumbnail_size, {0, 0}, {1, 1}, IM_COL32_WHITE,
                                  px(5));
    if (is_hovered) draw_list.AddRect(corner, corner + thumbnail_size, palette::accent, px(5), 0, px(2));
    draw_text(corner + ImVec2(px(2), thumbnail_size.y + px(12)), tile.name, is_hovered ? palette::text : palette::label,
              FontStyle::regular, width);
    tooltip(tile.description);
    return is_clicked;
}

void Gallery::show(EditorState& editor, KeyPress key_press) {
    constexpr size_t columns = 6;
    if (tiles_.empty()) load_tiles();
    if (!ImGui::IsPopupOpen("gallery")) ImGui::OpenPopup("gallery");
    if (!begin_dialog("gallery")) return;

    const ImVec2 available = ImGui::GetIO().DisplaySize - ImVec2(px(110), px(190));
    const auto rows = std::ceil(static_cast<float>(tiles_.size()) / static_cast<float>(columns));
    const float width =
        ImFloor(ImClamp(ImMin(available.x / columns, (available.y / rows - px(32)) * 16 / 9), px(40), px(176)));
    paragraph("Add an effect", palette::text, FontStyle::bold);
    ImGui::SameLine(0, px(14));
    paragraph("Or drop a model, a mesh, a picture or a VDB file on the window.", palette::faint);

    const bool is_outside =
        ImGui::IsMouseClicked(0) && !ImGui::GetCurrentWindow()->Rect().Contains(ImGui::GetMousePos());
    bool closes = key_press.key == GLFW_KEY_ESCAPE || is_outside;
    for (size_t index = 0; index < tiles_.size(); ++index) {
        if (index % columns != 0) ImGui::SameLine();
        if (!show_tile(tiles_[index], width)) continue;
        add_effect(editor, std::string(library_prefix) + tiles_[index].name);
        closes = true;
    }
    for (size_t index = 0; index < basic_object_names.size(); ++index) {
        if (!chip(fmt::format("+ {}", basic_object_names[index]), index == 0)) continue;
        add_basic_object(editor, static_cast<BasicObject>(index));
        closes = true;
    }

    if (closes) {
        editor.shows_gallery = false;
        ImGui::CloseCurrentPopup();
    }
    end_dialog();
}

}  // namespace plume::preview
