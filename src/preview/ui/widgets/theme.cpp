#include "preview/ui/widgets/theme.h"

#include <fontconfig/fontconfig.h>
#include <imgui_freetype.h>

#include <array>
#include <cmath>
#include <filesystem>
#include <string>

namespace plume::preview {
namespace {

float pixels_per_point = 1;

/// Finds the file of Inter, or else of the desktop's sans serif. Empty if there is none.
std::string font_file(const std::string& weight) {
    const std::string name = "Inter,sans-serif:scalable=true:" + weight;
    FcPattern* pattern = FcNameParse(reinterpret_cast<const FcChar8*>(name.c_str()));
    FcConfigSubstitute(nullptr, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
    FcResult result{};
    FcPattern* found = FcFontMatch(nullptr, pattern, &result);
    FcPatternDestroy(pattern);
    if (found == nullptr) return {};
    FcChar8* path = nullptr;
    FcPatternGetString(found, FC_FILE, 0, &path);
    std::string file = path != nullptr ? reinterpret_cast<const char*>(path) : "";
    FcPatternDestroy(found);
    std::error_code ignored;
    return std::filesystem::is_regular_file(file, ignored) ? file : "";
}

/// Adds the fonts in the order of `FontStyle`. Dear ImGui's built-in font replaces one that has no file.
bool build_fonts(const std::string& regular, const std::string& bold) {
    // Latin, Greek, Cyrillic, punctuation, arrows and mathematics.
    static constexpr std::array<ImWchar, 15> ranges{0x20,   0x17f,  0x391,  0x3c9,  0x400,  0x45f,  0x2010, 0x2026,
                                                    0x2070, 0x2079, 0x2190, 0x2193, 0x2212, 0x221e, 0};
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    atlas.Clear();
    atlas.FontBuilderIO = ImGuiFreeType::GetBuilderForFreeType();
    atlas.FontBuilderFlags = ImGuiFreeTypeBuilderFlags_LightHinting;
    for (const auto& [file, points] : {std::pair(regular, 16.F), {bold, 16.F}, {regular, 13.F}}) {
        ImFontConfig config;
        config.SizePixels = px(file.empty() ? 13 : points);
        if (file.empty()) atlas.AddFontDefault(&config);
        if (!file.empty()) atlas.AddFontFromFileTTF(file.c_str(), config.SizePixels, &config, ranges.data());
    }
    return atlas.Build();
}

void set_metrics(ImGuiStyle& style) {
    style.WindowPadding = {px(10), px(8)};
    style.FramePadding = {px(7), (px(22) - font(FontStyle::regular)->FontSize) / 2};
    style.ItemSpacing = {px(6), px(4)};
    style.ItemInnerSpacing = {px(4), px(4)};
    style.IndentSpacing = px(10);
    style.ScrollbarSize = px(10);
    style.GrabMinSize = px(20);
    style.WindowMinSize = {1, 1};
    style.WindowBorderSize = style.ChildBorderSize = 0;
    style.PopupBorderSize = px(1);
    style.FrameRounding = style.GrabRounding = style.ScrollbarRounding = px(4);
    style.PopupRounding = px(6);
    style.MouseCursorScale = pixels_per_point;
    style.DisabledAlpha = 0.4F;
    ImGui::GetIO().MouseDragThreshold = px(4);
}

void set_colors(ImGuiStyle& style) {
    constexpr std::pair<ImGuiCol, ImU32> colors[]{
        {ImGuiCol_Text, palette::text},
        {ImGuiCol_TextDisabled, palette::faint},
        {ImGuiCol_TextSelectedBg, palette::with_alpha(palette::accent, 100)},
        {ImGuiCol_WindowBg, palette::panel},
        {ImGuiCol_PopupBg, palette::card},
        {ImGuiCol_Border, palette::hover},
        {ImGuiCol_Separator, palette::separator},
        {ImGuiCol_FrameBg, palette::field},
        {ImGuiCol_FrameBgHovered, palette::hover},
        {ImGuiCol_FrameBgActive, palette::hover},
        {ImGuiCol_Button, palette::field},
        {ImGuiCol_ButtonHovered, palette::hover},
        {ImGuiCol_ButtonActive, palette::separator},
        {ImGuiCol_Header, palette::with_alpha(palette::accent, 50)},
        {ImGuiCol_HeaderHovered, palette::hover},
        {ImGuiCol_HeaderActive, palette::hover},
        {ImGuiCol_CheckMark, palette::accent},
        {ImGuiCol_PlotHistogram, palette::accent},
        {ImGuiCol_ScrollbarBg, 0},
        {ImGuiCol_ScrollbarGrab, palette::hover},
        {ImGuiCol_ScrollbarGrabHovered, palette::faint},
        {ImGuiCol_ScrollbarGrabActive, palette::faint},
        {ImGuiCol_NavHighlight, 0},
        {ImGuiCol_ModalWindowDimBg, palette::with_alpha(palette::background, 150)}};
    for (const auto& [role, color] : colors) style.Colors[role] = ImGui::ColorConvertU32ToFloat4(color);
}

}  // namespace

void set_theme(float scale) {
    pixels_per_point = scale;
    if (!build_fonts(font_file("regular"), font_file("semibold"))) build_fonts("", "");
    set_metrics(ImGui::GetStyle());
    set_colors(ImGui::GetStyle());
}

ImFont* font(FontStyle font_style) {
    return ImGui::GetIO().Fonts->Fonts[static_cast<int>(font_style)];
}

float px(float points) {
    return std::round(points * pixels_per_point);
}

}  // namespace plume::preview
