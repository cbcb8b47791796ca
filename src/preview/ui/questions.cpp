#include <GLFW/glfw3.h>
#include <fmt/core.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include "preview/ui/panels.h"
#include "preview/ui/widgets.h"

namespace plume::preview {
namespace {

struct Answer {
    std::string label;
    int key;  ///< Its shortcut. Enter is never given to a button that loses work.
    std::function<void()> act;
};

struct Dialog {
    std::string title;
    std::string text;
    std::string* path = nullptr;  ///< If set, the dialog has a text field that edits it.
    std::vector<Answer> answers;  ///< Besides Cancel.
};

Dialog render_dialog(Studio& studio) {
    const Scene& scene = *studio.document.scene();
    std::string text = fmt::format("{} frames of {}×{}, with your edits. The extension picks the format.",
                                   scene.frame_count(), scene.output.size.width, scene.output.size.height);
    if (studio.viewpoint) text += "\nIt is seen from the scene's camera, not from this view.";
    if (studio.tweaks.any() || studio.mutes.count() > 0) text += "\nMutes and the weather keys are left out.";
    std::error_code ignored;
    const bool replaces = std::filesystem::exists(studio.render_path, ignored);
    if (replaces) text += "\nA file of that name will be replaced.";
    return {"Render", text, &studio.render_path, {{"Render", GLFW_KEY_ENTER, [&] { studio.start_render(); }}}};
}

Dialog quit_dialog(Studio& studio) {
    const std::string rendering = studio.is_rendering() ? "The render will be stopped." : "";
    const auto quit = [&] { studio.is_done = true; };
    if (!studio.document.is_modified()) return {"Quit?", rendering, nullptr, {{"Quit (D)", 'D', quit}}};
    return {fmt::format("Save the edits to {}?", studio.document.name()),
            "They are lost if you quit without saving. " + rendering,
            nullptr,
            {{"Discard (D)", 'D', quit}, {"Save and quit", GLFW_KEY_ENTER, [&] { studio.save_and_quit(); }}}};
}

Dialog dialog_for(Studio& studio) {
    if (studio.question == Question::render) return render_dialog(studio);
    if (studio.question == Question::quit) return quit_dialog(studio);
    if (studio.question == Question::file_name) {
        return {"Save as",
                "The scene goes into this file, which is then watched for changes.",
                &studio.save_path,
                {{"Save", GLFW_KEY_ENTER, [&] { studio.save_as_named(); }}}};
    }
    return {fmt::format("Overwrite {}?", studio.save_path),
            "It holds something that was not loaded here, and that would be lost.",
            nullptr,
            {{"Overwrite (O)", 'O', [&] { studio.overwrite(); }}}};
}

}  // namespace

void show_question(Studio& studio, Chord chord) {
    const std::string name = fmt::format("prompt {}", static_cast<int>(studio.question));
    if (!ImGui::IsPopupOpen(name.c_str())) ImGui::OpenPopup(name.c_str());
    Dialog dialog = dialog_for(studio);
    dialog.answers.insert(dialog.answers.begin(), {"Cancel", GLFW_KEY_ESCAPE, [&] { studio.dismiss_question(); }});
    if (!begin_dialog(name.c_str())) return;

    const float width = ImMin(px(400), ImGui::GetIO().DisplaySize.x - px(50));
    paragraph(dialog.title, ink::text, Face::strong, width);
    if (dialog.path != nullptr) {
        if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
        ImGui::SetNextItemWidth(width);
        ImGui::InputText("##path", dialog.path, ImGuiInputTextFlags_AutoSelectAll);
    }
    paragraph(dialog.text, ink::label, Face::regular, width);
    ImGui::Dummy({width, px(2)});

    float buttons = -px(8);
    for (const Answer& answer : dialog.answers) buttons += button_width(answer.label) + px(16);
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImMax(width - buttons, 0.F));
    const Answer* given = nullptr;
    for (const Answer& answer : dialog.answers) {
        const Tone tone = answer.key == GLFW_KEY_ENTER ? Tone::primary : Tone::plain;
        const bool is_keyed = chord.key == answer.key && !chord.is_repeat;
        if (button(answer.label, tone, button_width(answer.label) + px(8)) || is_keyed) given = &answer;
        ImGui::SameLine(0, px(8));
    }
    if (given != nullptr) ImGui::CloseCurrentPopup();
    end_dialog();
    if (given != nullptr) given->act();
}

}  // namespace plume::preview
