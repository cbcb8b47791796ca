#include <fmt/format.h>

#include "core/strings.h"
#include "preview/ui/panels/panels.h"
#include "preview/ui/widgets/widgets.h"

namespace plume::preview {
namespace {

std::string with_thousands_separators(size_t count) {
    std::string digits = std::to_string(count);
    for (auto at = std::ssize(digits) - 3; at > 0; at -= 3) digits.insert(static_cast<size_t>(at), ",");
    return digits;
}

/// Each statistic has a fixed width, so that nothing shifts as the numbers change.
void show_stat(std::string_view name, const std::string& value, float points, std::string_view help, ImU32 color) {
    if (ImGui::GetContentRegionAvail().x < px(points)) return;
    ImGui::InvisibleButton(std::string(name).c_str(), {px(points), px(18)});
    const ImVec2 left = ImGui::GetItemRectMin() + ImVec2(0, px(9));
    draw_text(left, name, color, FontStyle::small);
    draw_text(left + ImVec2(measure_text(name, FontStyle::small) + px(5), 0), value, palette::label, FontStyle::small);
    tooltip(help);
    ImGui::SameLine(0, 0);
}

}  // namespace

void show_stats_bar(const EditorState& editor, const ImRect& area) {
    begin_panel("stats", area, {px(14), px(2)});
    const PlayerStatus& status = editor.status();
    if (const std::vector<std::string>& warnings = editor.document.warnings(); !warnings.empty()) {
        show_stat(counted(std::ssize(warnings), "warning"), "", 80, fmt::format("{}", fmt::join(warnings, "\n\n")),
                  palette::yellow);
    }
    show_stat("Particles", with_thousands_separators(status.particles), 128, "Alive in this frame.", palette::faint);
    const auto show_stage = [](std::string_view name, double seconds, std::string_view help) {
        const double milliseconds = 1000 * seconds;
        show_stat(name, fmt::format("{:.{}f} ms", milliseconds, milliseconds < 9.95 ? 1 : 0), 104, help,
                  palette::faint);
    };
    show_stage("Simulate", status.simulate_seconds, "Stepping the particles, for each frame of the clip.");
    show_stage("Splats", status.draw_seconds.splats, "Looks, lighting, projection and the sort.");
    show_stage("Raster", status.draw_seconds.rasterizer, "Rasterizing the splats over the world.");
    show_stage("World", status.draw_seconds.world, "The sky, the ground and the props, when they change.");
    show_stage("Post", status.draw_seconds.post, "Post-processing: bloom, tone mapping and the readback.");
    if (editor.is_playing) {
        show_stat("Shown", fmt::format("{:.0f} fps", status.frames_per_second), 90,
                  "Frames are skipped to keep real time.", palette::faint);
    }
    ImGui::End();
}

}  // namespace plume::preview
