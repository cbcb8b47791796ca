#include "preview/ui/overlays.h"

#include <fmt/core.h>

#include "preview/studio.h"
#include "preview/ui/widgets.h"

namespace plume::preview {
namespace {

/// In m/s. Arrow length saturates with speed, and is half its maximum at this one.
constexpr double middling_wind = 0.8;

/// Projects world positions to window pixels, and clips lines to the near plane.
struct Sightline {
    const View& view;
    ImRect picture;

    bool is_ahead(const Vec3& point) const { return view.depth_of(point) >= view.near_depth(); }
    ImVec2 to_screen(const Vec3& point) const {
        const Vec3 offset = point - view.eye;
        const double pixels = picture.GetHeight() / view.height_at(view.depth_of(point));
        return picture.GetCenter() + ImVec2(static_cast<float>(glm::dot(offset, view.right) * pixels),
                                            static_cast<float>(glm::dot(offset, view.down) * pixels));
    }
    void draw_line(Vec3 from, Vec3 to, ImU32 color) const {
        if (!is_ahead(from)) std::swap(from, to);
        if (!is_ahead(from)) return;
        if (!is_ahead(to)) {
            const double ahead = view.depth_of(from) - view.near_depth();
            to = glm::mix(from, to, ahead / (view.depth_of(from) - view.depth_of(to)));
        }
        ImGui::GetWindowDrawList()->AddLine(to_screen(from), to_screen(to), color, px(1));
    }
};

void draw_tag(ImVec2 left, std::string_view text, ImU32 color) {
    left = ImFloor(left);
    ImGui::GetWindowDrawList()->AddRectFilled(
        left - ImVec2(0, px(9)), left + ImVec2(width_of(text, Face::small) + px(10), px(9)), ink::veil, px(4));
    draw_text(left + ImVec2(px(5), 0), text, color, Face::small);
}

void draw_outlines(const std::vector<Outline>& outlines, std::optional<size_t> opened, ImU32 color, double time,
                   const Sightline& sight) {
    for (size_t index = 0; index < outlines.size(); ++index) {
        const Outline& outline = outlines[index];
        const Pose pose = outline.pose_at(time);
        // A dense mesh is drawn fainter, or it would hide what is inside it.
        const uint32_t strength = outline.lines.size() > 400 ? 110 : 255;
        const ImU32 own = ink::faded(color, opened == index ? strength : strength / 2);
        for (const auto& [from, to] : outline.lines) sight.draw_line(pose.to_world(from), pose.to_world(to), own);
    }
    std::vector<ImVec2> tags;
    for (const Outline& outline : outlines) {
        const Vec3 place = outline.pose_at(time).to_world(outline.anchor);
        if (!sight.is_ahead(place)) continue;
        const ImVec2 anchor = sight.to_screen(place);
        if (outline.name.empty() || !sight.picture.Contains(anchor)) continue;
        ImVec2 tag = anchor + ImVec2(px(8), 0);
        for (const ImVec2 other : tags) {
            if (std::abs(other.y - tag.y) < px(19) && std::abs(other.x - tag.x) < px(60)) tag.y = other.y + px(19);
        }
        tags.push_back(tag);
        ImGui::GetWindowDrawList()->AddCircleFilled(anchor, px(3), color);
        draw_tag(tag, outline.name, color);
    }
}

void draw_wind(const Studio& studio, const Sightline& sight) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const std::optional<size_t> emitter = studio.windswept_emitter();
    double fastest = 0;
    for (const auto& [place, velocity] : studio.status().wind) {
        const double speed = glm::length(velocity);
        fastest = std::max(fastest, speed);
        const double share = speed / (speed + middling_wind);
        const Vec3 half = unit_or(velocity, Vec3(0.0)) * share * sight.view.height_at(sight.view.target_depth) / 26.0;
        const ImVec2 tail = sight.to_screen(place - half);
        const ImVec2 head = sight.to_screen(place + half);
        const ImU32 color = ink::faded(ink::green, static_cast<uint32_t>(110 + 145 * share));
        const float length = std::sqrt(ImLengthSqr(head - tail));
        if (!(length > px(3))) {
            list.AddCircleFilled(sight.to_screen(place), px(3) / 2, color);
            continue;
        }
        const ImVec2 back = (tail - head) * (ImMin(px(7), length / 2) / length);
        const ImVec2 side(-0.4F * back.y, 0.4F * back.x);
        list.AddLine(tail - ImVec2(0.5F, 0.5F), head + back - ImVec2(0.5F, 0.5F), color, px(1));
        list.AddTriangleFilled(head, head + back - side, head + back + side, color);
    }
    const std::string text = emitter ? fmt::format("The air that {} feels: up to {:.2g} m/s",
                                                   studio.document.scene()->emitters[*emitter].emitter.name, fastest)
                                     : "No emitter, so nothing feels the air";
    draw_tag(sight.picture.GetBL() + ImVec2(px(10), -px(18)), text, ink::green);
}

}  // namespace

void Overlays::draw(const Studio& studio, const ImRect& picture) {
    const Status& status = studio.status();
    if (!status.view) return;
    if ((studio.overlays.emitters || studio.overlays.colliders) && scene_ != studio.document.scene()) {
        scene_ = studio.document.scene();
        emitters_ = emitter_outlines(*scene_);
        colliders_ = collider_outlines(*scene_);
    }
    const Sightline sight{*status.view, picture};
    ImGui::PushClipRect(picture.Min, picture.Max, true);
    if (studio.overlays.wind) draw_wind(studio, sight);
    if (studio.overlays.colliders)
        draw_outlines(colliders_, studio.opened.at("colliders"), ink::blue, status.view_time, sight);
    if (studio.overlays.emitters)
        draw_outlines(emitters_, studio.opened.at("emitters"), ink::violet, status.view_time, sight);
    ImGui::PopClipRect();
}

}  // namespace plume::preview
