#include <GLFW/glfw3.h>
#include <fmt/core.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include "core/strings.h"
#include "preview/editor/additions.h"
#include "preview/ui/panels/panels.h"
#include "preview/ui/widgets/widgets.h"

namespace plume::preview {
namespace {

struct DialogButton {
    std::string label;
    int key;  ///< Its shortcut. Enter is never given to a button that loses work.
    std::function<void()> action;
};

struct Dialog {
    std::string title;
    std::string text;
    std::string* path = nullptr;        ///< If set, the dialog has a text field that edits it.
    std::vector<DialogButton> options;  ///< Besides Cancel.
};

Dialog render_dialog(EditorState& editor) {
    const Scene& scene = *editor.document.scene();
    std::string text = fmt::format("{} frames of {}×{}, with your edits. The extension picks the format.",
                                   scene.frame_count(), scene.output.size.width, scene.output.size.height);
    if (editor.orbit_camera) text += "\nIt is seen from the scene's camera, not from this view.";
    if (editor.tweaks.any() || editor.mutes.count() > 0) text += "\nMutes and the weather keys are left out.";
    std::error_code ignored;
    const bool replaces = std::filesystem::exists(editor.render_path, ignored);
    if (replaces) text += "\nA file of that name will be replaced.";
    return {"Render", text, &editor.render_path, {{"Render", GLFW_KEY_ENTER, [&] { editor.start_render(); }}}};
}

Dialog quit_dialog(EditorState& editor) {
    const std::string rendering = editor.is_rendering() ? "The render will be stopped." : "";
    const auto quit = [&] { editor.should_exit = true; };
    if (!editor.document.is_modified()) return {"Quit?", rendering, nullptr, {{"Quit (D)", 'D', quit}}};
    return {fmt::format("Save the edits to {}?", editor.document.name()),
            "They are lost if you quit without saving. " + rendering,
            nullptr,
            {{"Discard (D)", 'D', quit}, {"Save and quit", GLFW_KEY_ENTER, [&] { editor.save_and_quit(); }}}};
}

Dialog camera_dialog(EditorState& editor) {
    return {"Replace the camera's animation?",
            fmt::format("This view is still, so the camera would lose the motion of its {}. Undo brings that back.",
                        prose_list(editor.animated_camera_fields(), "and")),
            nullptr,
            {{"Replace (R)", 'R', [&] { editor.replace_camera(); }}}};
}

Dialog image_dialog(EditorState& editor) {
    const auto use_as = [&editor](ImageUse use) {
        return [&editor, use] {
            editor.dismiss_prompt();
            add_image(editor, editor.dropped_image, use);
        };
    };
    return {fmt::format("What is {} for?", editor.dropped_image.filename().string()),
            "An emitter takes its shape and its colours. A plate stands behind everything. A sky is a panorama that "
            "lights the scene.",
            nullptr,
            {{"Sky (S)", 'S', use_as(ImageUse::sky)},
             {"Plate (P)", 'P', use_as(ImageUse::plate)},
             {"Emitter", GLFW_KEY_ENTER, use_as(ImageUse::emitter)}}};
}

Dialog dialog_for(EditorState& editor) {
    if (editor.prompt == Prompt::image) return image_dialog(editor);
    if (editor.prompt == Prompt::replace_camera) return camera_dialog(editor);
    if (editor.prompt == Prompt::render) return render_dialog(editor);
    if (editor.prompt == Prompt::quit) return quit_dialog(editor);
    if (editor.prompt == Prompt::save_as) {
        return {"Save as",
                "The scene goes into this file, which is then watched for changes.",
                &editor.save_path,
                {{"Save", GLFW_KEY_ENTER, [&] { editor.confirm_save_as(); }}}};
    }
    return {fmt::format("Overwrite {}?", editor.save_path),
            "It holds something that was not loaded here, and that would be lost.",
            nullptr,
            {{"Overwrite (O)", 'O', [&] { editor.confirm_overwrite(); }}}};
}

}  // namespace

void show_prompt(EditorState& editor, KeyPress key_press) {
    const std::string name = fmt::format("prompt {}", static_cast<int>(editor.prompt));
    if (!ImGui::IsPopupOpen(name.c_str())) ImGui::OpenPopup(name.c_str());
    Dialog dialog = dialog_for(editor);
    dialog.options.insert(dialog.options.begin(), {"Cancel", GLFW_KEY_ESCAPE, [&] { editor.dismiss_prompt(); }});
    if (!begin_dialog(name.c_str())) return;

    const float width = ImMin(px(400), ImGui::GetIO().DisplaySize.x - px(50));
    paragraph(dialog.title, palette::text, FontStyle::bold, width);
    if (dialog.path != nullptr) {
        if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
        ImGui::SetNextItemWidth(width);
        ImGui::InputText("##path", dialog.path, ImGuiInputTextFlags_AutoSelectAll);
    }
    paragraph(dialog.text, palette::label, FontStyle::regular, width);
    ImGui::Dummy({width, px(2)});

    float buttons_width = -px(8);
    for (const DialogButton& option : dialog.options) buttons_width += button_width(option.label) + px(16);
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImMax(width - buttons_width, 0.F));
    const DialogButton* chosen = nullptr;
    for (const DialogButton& option : dialog.options) {
        const ButtonStyle button_style = option.key == GLFW_KEY_ENTER ? ButtonStyle::primary : ButtonStyle::normal;
        const bool is_key_pressed = key_press.key == option.key && !key_press.is_repeat;
        if (button(option.label, button_style, button_width(option.label) + px(8)) || is_key_pressed) chosen = &option;
        ImGui::SameLine(0, px(8));
    }
    if (chosen != nullptr) ImGui::CloseCurrentPopup();
    end_dialog();
    if (chosen != nullptr) chosen->action();
}

}  // namespace plume::preview
