#include "preview/ui/viewport/overlays.h"
#include "preview/ui/widgets/input_fields.h"

namespace plume::preview {

namespace {

/// In m/s. Arrow length saturates with speed, and is half its maximum at this one.
constexpr double half_arrow_speed = 0.8;

void draw_wind(const EditorState& editor, const Painter& painter) {
    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    const std::optional<size_t> emitter = editor.wind_probe_emitter();
    double max_speed = 0;
    for (const auto& [position, velocity] : editor.status().probes->wind) {
        const double speed = glm::length(velocity);
        max_speed = std::max(max_speed, speed);
        const double fraction = speed / (speed + half_arrow_speed);
        const Vec3 half_arrow = normalize_or(velocity, Vec3(0.0)) * fraction *
                                painter.projection.view.height_at(painter.projection.view.target_depth) / 26.0;
        const ImVec2 tail = painter.to_screen(position - half_arrow);
        const ImVec2 head = painter.to_screen(position + half_arrow);
        const ImU32 color = palette::with_alpha(palette::green, static_cast<uint32_t>(110 + 145 * fraction));
        const float length = std::sqrt(ImLengthSqr(head - tail));
        if (!(length > px(3))) {
            draw_list.AddCircleFilled(painter.to_screen(position), px(3) / 2, color);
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
    painter.tag(painter.image_rect.GetBL() + ImVec2(px(10), -px(18)), text, palette::green);
}

/// As a mesh with a colour at each vertex, which also keeps it right in perspective.
template <class Sample>
void draw_rectangle(const SampledRectangle<Sample>& rectangle, const Painter& painter, const auto& color_of_sample) {
    const Size points = rectangle.points;
    const std::array corners{rectangle.corner, rectangle.corner + rectangle.across, rectangle.corner + rectangle.down,
                             rectangle.corner + rectangle.across + rectangle.down};
    if (!std::ranges::all_of(corners, [&](const Vec3& corner) { return painter.projection.is_in_front(corner); }))
        return;

    ImDrawList& draw_list = *painter.draw_list;
    draw_list.PrimReserve(6 * (points.width - 1) * (points.height - 1), points.width * points.height);
    const auto first = static_cast<int>(draw_list._VtxCurrentIdx);
    for (int row = 0, index = 0; row < points.height; ++row) {
        for (int column = 0; column < points.width; ++column, ++index) {
            draw_list.PrimWriteVtx(painter.to_screen(rectangle.position(column, row)), ImGui::GetFontTexUvWhitePixel(),
                                   color_of_sample(rectangle.samples[index]));
            if (row == 0 || column == 0) continue;
            for (const int back : {0, 1, points.width, 1, points.width, points.width + 1})
                draw_list.PrimWriteIdx(static_cast<ImDrawIdx>(first + index - back));
        }
    }
}

/// From dark blue through red to pale yellow, ever lighter.
ImU32 heat_map(float fraction) {
    constexpr std::array<std::array<float, 4>, 4> stops{
        {{0.03F, 0.04F, 0.2F, 0.6F}, {0.45F, 0.1F, 0.5F, 0.85F}, {0.95F, 0.4F, 0.15F, 0.92F}, {1, 1, 0.7F, 0.95F}}};
    const float position = std::clamp(fraction, 0.F, 0.9999F) * (stops.size() - 1);
    const auto stop = static_cast<size_t>(position);
    const auto channel = [&](size_t index) {
        return glm::mix(stops[stop][index], stops[stop + 1][index], glm::fract(position));
    };
    return ImGui::ColorConvertFloat4ToU32({channel(0), channel(1), channel(2), channel(3)});
}

void draw_slices(const EditorState& editor, const Painter& painter) {
    const Probes& probes = *editor.status().probes;
    float max_value = 0;
    for (const SampledRectangle<float>& slice : probes.slices)
        max_value = std::max(max_value, std::ranges::max(slice.samples));
    for (const SampledRectangle<float>& slice : probes.slices)
        draw_rectangle(slice, painter, [&](float value) { return heat_map(value / (max_value + 1e-20F)); });

    const std::string text =
        probes.slices.empty()
            ? "This scene has no box of air"
            : fmt::format("The air's {}: up to {} {}", slice_field_names[static_cast<size_t>(editor.slice_field)],
                          format_number(max_value), probes.slice_unit);
    painter.tag(painter.image_rect.GetBL() + ImVec2(px(10), -px(40)), text, palette::cyan);
}

/// Thirds, and the title-safe area of SMPTE ST 2046-1, which is 90% of each side.
void draw_frame_guides(const Painter& painter) {
    const ImRect& rect = painter.image_rect;
    const ImU32 color = palette::with_alpha(palette::text, 90);
    for (const float third : {1.F / 3, 2.F / 3}) {
        const ImVec2 at = ImFloor(rect.Min + rect.GetSize() * third);
        painter.draw_list->AddLine({at.x, rect.Min.y}, {at.x, rect.Max.y}, color, px(1));
        painter.draw_list->AddLine({rect.Min.x, at.y}, {rect.Max.x, at.y}, color, px(1));
    }
    painter.draw_list->AddRect(ImFloor(rect.Min + rect.GetSize() * 0.05F), ImFloor(rect.Max - rect.GetSize() * 0.05F),
                               color, 0, 0, px(1));
}

void draw_frustum(const EditorState& editor, const Painter& painter) {
    if (const auto& plate = editor.status().probes->plate)
        draw_rectangle(*plate, painter,
                       [](const glm::vec3& linear) { return palette::with_alpha(swatch_color(linear), 215); });

    const Scene& scene = *editor.document.scene();
    const View view(scene.camera, scene.output.size, editor.status().view_time);
    const Vec3 center = view.target();
    const Vec3 down = view.down * (0.5 * view.height_at(view.target_depth));
    const Vec3 across = view.right * (glm::length(down) * view.size.width / view.size.height);
    const std::array frame{center - across - down, center + across - down, center + across + down,
                           center - across + down, center - across - down};
    painter.polyline(frame, palette::text, 2);
    for (const Vec3& corner : std::span(frame).first(4))
        painter.line(view.perspective ? view.eye : corner + view.eye - center, corner,
                     palette::with_alpha(palette::text, 120));
}

}  // namespace

void draw_probes(const EditorState& editor, const Painter& painter) {
    if (editor.shows(Overlay::camera)) editor.orbit_camera ? draw_frustum(editor, painter) : draw_frame_guides(painter);
    if (editor.shows(Overlay::slice)) draw_slices(editor, painter);
    if (editor.shows(Overlay::wind)) draw_wind(editor, painter);
}

}  // namespace plume::preview
