#include "preview/ui/panels/overlays.h"

#include <fmt/core.h>

#include "preview/editor/editor_state.h"
#include "preview/ui/widgets/widgets.h"

namespace plume::preview {
namespace {

/// In m/s. Arrow length saturates with speed, and is half its maximum at this one.
constexpr double half_arrow_speed = 0.8;

/// Projects world positions to window pixels, and clips lines to the near plane.
struct ScreenProjection {
    const View& view;
    ImRect image_rect;

    bool is_in_front(const Vec3& point) const { return view.depth_of(point) >= view.near_depth(); }
    ImVec2 to_screen(const Vec3& point) const {
        const Vec3 offset = point - view.eye;
        const double pixels_per_metre = image_rect.GetHeight() / view.height_at(view.depth_of(point));
        return image_rect.GetCenter() + ImVec2(static_cast<float>(glm::dot(offset, view.right) * pixels_per_metre),
                                               static_cast<float>(glm::dot(offset, view.down) * pixels_per_metre));
    }
    void draw_line(Vec3 from, Vec3 to, ImU32 color) const {
        if (!is_in_front(from)) std::swap(from, to);
        if (!is_in_front(from)) return;
        if (!is_in_front(to)) {
            const double depth_past_near = view.depth_of(from) - view.near_depth();
            to = glm::mix(from, to, depth_past_near / (view.depth_of(from) - view.depth_of(to)));
        }
        ImGui::GetWindowDrawList()->AddLine(to_screen(from), to_screen(to), color, px(1));
    }
};

void draw_text_tag(ImVec2 left, std::string_view text, ImU32 color) {
    left = ImFloor(left);
    ImGui::GetWindowDrawList()->AddRectFilled(left - ImVec2(0, px(9)),
                                              left + ImVec2(measure_text(text, FontStyle::small) + px(10), px(9)),
                                              palette::overlay, px(4));
    draw_text(left + ImVec2(px(5), 0), text, color, FontStyle::small);
}

void draw_wireframes(const std::vector<Wireframe>& wireframes, std::optional<size_t> expanded, ImU32 color, double time,
                     const ScreenProjection& projection) {
    for (size_t index = 0; index < wireframes.size(); ++index) {
        const Wireframe& wireframe = wireframes[index];
        const Pose transform = wireframe.transform_at(time);
        // A dense mesh is drawn fainter, or it would hide what is inside it.
        const uint32_t opacity = wireframe.lines.size() > 400 ? 110 : 255;
        const ImU32 line_color = palette::with_alpha(color, expanded == index ? opacity : opacity / 2);
        for (const auto& [from, to] : wireframe.lines)
            projection.draw_line(transform.to_world(from), transform.to_world(to), line_color);
    }
    std::vector<ImVec2> tags;
    for (const Wireframe& wireframe : wireframes) {
        const Vec3 position = wireframe.transform_at(time).to_world(wireframe.label_anchor);
        if (!projection.is_in_front(position)) continue;
        const ImVec2 anchor = projection.to_screen(position);
        if (wireframe.name.empty() || !projection.image_rect.Contains(anchor)) continue;
        ImVec2 tag = anchor + ImVec2(px(8), 0);
        for (const ImVec2 other : tags) {
            if (std::abs(other.y - tag.y) < px(19) && std::abs(other.x - tag.x) < px(60)) tag.y = other.y + px(19);
        }
        tags.push_back(tag);
        ImGui::GetWindowDrawList()->AddCircleFilled(anchor, px(3), color);
        draw_text_tag(tag, wireframe.name, color);
    }
}

void draw_wind(const EditorState& editor, const ScreenProjection& projection) {
    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    const std::optional<size_t> emitter = editor.wind_probe_emitter();
    double max_speed = 0;
    for (const auto& [position, velocity] : editor.status().wind_samples) {
        const double speed = glm::length(velocity);
        max_speed = std::max(max_speed, speed);
        const double fraction = speed / (speed + half_arrow_speed);
        const Vec3 half_arrow = normalize_or(velocity, Vec3(0.0)) * fraction *
                                projection.view.height_at(projection.view.target_depth) / 26.0;
        const ImVec2 tail = projection.to_screen(position - half_arrow);
        const ImVec2 head = projection.to_screen(position + half_arrow);
        const ImU32 color = palette::with_alpha(palette::green, static_cast<uint32_t>(110 + 145 * fraction));
        const float length = std::sqrt(ImLengthSqr(head - tail));
        if (!(length > px(3))) {
            draw_list.AddCircleFilled(projection.to_screen(position), px(3) / 2, color);
            continue;
        }
        const ImVec2 back = (tail - head) * (ImMin(px(7), length / 2) / length);
        const ImVec2 side(-0.4F * back.y, 0.4F * back.x);
        draw_list.AddLine(tail - ImVec2(0.5F, 0.5F), head + back - ImVec2(0.5F, 0.5F), color, px(1));
        draw_list.AddTriangleFilled(head, head + back - side, head + back + side, color);
    }
    const std::string text = emitter ? fmt::format("The air that {} feels: up to {:.2g} m/s",
                                                   editor.document.scene()->emitters[*emitter].emitter.name, max_speed)
                                     : "No emitter, so nothing feels the air";
    draw_text_tag(projection.image_rect.GetBL() + ImVec2(px(10), -px(18)), text, palette::green);
}

}  // namespace

void Overlays::draw(const EditorState& editor, const ImRect& image_rect) {
    const PlayerStatus& status = editor.status();
    if (!status.view) return;
    if ((editor.overlays.emitters || editor.overlays.colliders) && scene_ != editor.document.scene()) {
        scene_ = editor.document.scene();
        emitters_ = emitter_wireframes(*scene_);
        colliders_ = collider_wireframes(*scene_);
    }
    const ScreenProjection projection{*status.view, image_rect};
    ImGui::PushClipRect(image_rect.Min, image_rect.Max, true);
    if (editor.overlays.wind) draw_wind(editor, projection);
    if (editor.overlays.colliders)
        draw_wireframes(colliders_, editor.expanded_items.at("colliders"), palette::blue, status.view_time, projection);
    if (editor.overlays.emitters)
        draw_wireframes(emitters_, editor.expanded_items.at("emitters"), palette::violet, status.view_time, projection);
    ImGui::PopClipRect();
}

}  // namespace plume::preview
