#include <fmt/format.h>

#include "job/progress.h"
#include "preview/ui/panels.h"
#include "preview/ui/widgets.h"

namespace plume::preview {
namespace {

std::string grouped(size_t count) {
    std::string digits = std::to_string(count);
    for (auto at = std::ssize(digits) - 3; at > 0; at -= 3) digits.insert(static_cast<size_t>(at), ",");
    return digits;
}

/// Each statistic has a fixed width, so that nothing shifts as the numbers change.
void show_figure(std::string_view name, const std::string& figure, float points, std::string_view help, ImU32 color) {
    if (ImGui::GetContentRegionAvail().x < px(points)) return;
    ImGui::InvisibleButton(std::string(name).c_str(), {px(points), px(18)});
    const ImVec2 left = ImGui::GetItemRectMin() + ImVec2(0, px(9));
    draw_text(left, name, color, Face::small);
    draw_text(left + ImVec2(width_of(name, Face::small) + px(5), 0), figure, ink::label, Face::small);
    tip(help);
    ImGui::SameLine(0, 0);
}

}  // namespace

void show_figures(const Studio& studio, const ImRect& area) {
    begin_panel("stats", area, {px(14), px(2)});
    const Status& status = studio.status();
    if (const std::vector<std::string>& warnings = studio.document.warnings(); !warnings.empty()) {
        show_figure(counted(std::ssize(warnings), "warning"), "", 80, fmt::format("{}", fmt::join(warnings, "\n\n")),
                    ink::yellow);
    }
    show_figure("Particles", grouped(status.particles), 128, "Alive in this frame.", ink::faint);
    const auto show_stage = [](std::string_view name, double seconds, std::string_view help) {
        const double milliseconds = 1000 * seconds;
        show_figure(name, fmt::format("{:.{}f} ms", milliseconds, milliseconds < 9.95 ? 1 : 0), 104, help, ink::faint);
    };
    show_stage("Simulate", status.simulate_seconds, "Stepping the particles, for each frame of the clip.");
    show_stage("Splats", status.draw_seconds.splats, "Looks, lighting, projection and the sort.");
    show_stage("Raster", status.draw_seconds.splatter, "Rasterizing the splats over the world.");
    show_stage("World", status.draw_seconds.world, "The sky, the ground and the props, when they change.");
    show_stage("Post", status.draw_seconds.passes, "Post-processing: bloom, tone mapping and the readback.");
    if (studio.is_playing) {
        show_figure("Shown", fmt::format("{:.0f} fps", status.frames_per_second), 90,
                    "Frames are skipped to keep real time.", ink::faint);
    }
    ImGui::End();
}

}  // namespace plume::preview
