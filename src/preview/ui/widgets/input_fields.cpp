#include "preview/ui/widgets/input_fields.h"

#include <fmt/core.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "preview/rounding.h"
#include "preview/ui/widgets/widgets.h"

namespace plume::preview {
namespace {

bool is_escape_pressed() {
#if IMGUI_VERSION_NUM >= 18700
    return ImGui::IsKeyPressed(ImGuiKey_Escape);
#else
    return ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape));
#endif
}

/// The fraction of its value by which a number changes for each point of mouse movement.
constexpr double drag_fraction = 0.01;

/// A field's own copy of its value, kept while it is being dragged or typed into.
template <class Value>
struct ActiveEdit {
    int last_ui_frame = -2;  ///< The last in which the field was active.
    Value value{};
    bool is_typed = false;
    double min_magnitude = 1;  ///< Drag steps stop shrinking at this magnitude, so that 0 can be reached.

    bool was_active() const { return last_ui_frame == ImGui::GetFrameCount() - 1; }
    /// Call after the widget. Returns whether typing has just ended, other than by Escape.
    bool finish_typing() {
        const bool has_ended = was_active() && !ImGui::IsItemActive();
        if (ImGui::IsItemActive()) last_ui_frame = ImGui::GetFrameCount();
        return has_ended && is_typed && !is_escape_pressed();
    }
};

/// Whether the limits are the useful range, as for a fraction, and not just a sanity bound.
bool is_slider(Limits limits, bool is_integer) {
    const double span = limits.max - limits.min;
    return span > 0 && span <= (limits.unit == "degrees" ? 360 : (is_integer ? 100 : 2));
}

double min_magnitude_for(double value, Limits limits) {
    if (limits.unit == "degrees") return 50;
    if (value == 0) return 1;
    return std::max(std::abs(value) / 2, limits.min < 0 ? 0.5 : 0);
}

std::string_view short_unit(std::string_view unit) {
    if (unit == "degrees") return "°";
    if (unit == "pixels") return "px";
    return unit.starts_with("1/") ? unit.substr(1) : unit;
}

void draw_number(double value, Limits limits, bool has_bar) {
    const ImRect item(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
    if (has_bar && value > limits.min) {
        const auto fraction = static_cast<float>((value - limits.min) / (limits.max - limits.min));
        ImGui::RenderRectFilledRangeH(ImGui::GetWindowDrawList(), item, palette::with_alpha(palette::accent, 60), 0,
                                      fraction, px(4));
    }
    const std::string number = format_number(value);
    const std::string_view unit = short_unit(limits.unit);
    const float center_y = item.GetCenter().y;
    draw_text({item.Min.x + px(7), center_y}, number, palette::text, FontStyle::regular, item.GetWidth() - px(8));
    const float unit_start = item.Max.x - px(5) - measure_text(unit, FontStyle::small);
    if (unit_start > item.Min.x + px(8) + measure_text(number))
        draw_text({unit_start, center_y}, unit, palette::faint, FontStyle::small);
}

uint32_t pack_srgb(const Vec3& srgb) {
    const glm::uvec3 bytes = glm::round(255.0 * srgb);
    return bytes.r << 16U | bytes.g << 8U | bytes.b;
}

Vec3 to_display_srgb(const Vec3& linear) {
    const Vec3 normalized = linear / std::max(max_component(linear), 1.0);
    return {linear_to_srgb(normalized.r), linear_to_srgb(normalized.g), linear_to_srgb(normalized.b)};
}

/// At an intensity of 1 the result is exactly the sRGB colour, and so is saved as a hex code.
Vec3 unpack_linear(uint32_t packed, double intensity) {
    Vec3 linear = Color::from_srgb(packed).rgb;
    if (intensity == 1) return linear;
    linear *= intensity / std::max(max_component(linear), 1e-9);
    return round_to_precision(linear, 1e-3 * intensity);
}

}  // namespace

std::string format_number(double value) {
    if (std::abs(value) >= 1e4 && std::abs(value) < 1e16) return fmt::format("{:.0f}", value);
    return fmt::format("{:.4g}", value);
}

bool number_field(double& value, Limits limits, float width, bool is_integer) {
    const ImGuiID id = ImGui::GetID("##number");
    auto& active = widget_state<ActiveEdit<double>>(id);
    if (!active.was_active()) active = {.value = value, .min_magnitude = min_magnitude_for(value, limits)};
    double step = drag_fraction * std::max(std::abs(active.value), active.min_magnitude);
    if (is_slider(limits, is_integer)) step = std::min(step, (limits.max - limits.min) / 150);
    if (is_integer) step = std::max(step, 0.05);

    // Dear ImGui would centre the number and cannot show a unit, so its text is hidden and `draw_number` draws it.
    ImGui::PushStyleColor(ImGuiCol_Text, ImGui::TempInputIsActive(id) ? palette::text : 0);
    ImGui::SetNextItemWidth(width);
    const bool has_moved =
        ImGui::DragScalar("##number", ImGuiDataType_Double, &active.value, static_cast<float>(step) * 100 / px(100),
                          &limits.min, &limits.max, "%.15g", ImGuiSliderFlags_NoRoundToFormat);
    ImGui::PopStyleColor();
    const bool is_typing = ImGui::TempInputIsActive(id);
    active.is_typed = active.is_typed || is_typing;

    const double before = value;
    if (active.finish_typing()) {
        if (!std::isnan(active.value)) value = active.value;
    } else if (has_moved && !active.is_typed) {
        value = round_to_precision(active.value, step * (ImGui::GetIO().KeyAlt ? 0.01 : 1));
    }
    if (value != before) value = std::clamp(is_integer ? std::round(value) : value, limits.min, limits.max);
    if (!is_typing) draw_number(value, limits, is_slider(limits, is_integer));
    if (!is_typing && ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    return value != before;
}

bool numbers_field(std::span<double> values, Limits limits, float width, bool is_integer) {
    const float gap = px(3);
    const float pitch = (width + gap) / static_cast<float>(values.size());
    bool has_changed = false;
    for (size_t index = 0; index < values.size(); ++index) {
        if (index > 0) ImGui::SameLine(0, gap);
        ImGui::PushID(static_cast<int>(index));
        const float cell_width =
            ImFloor(pitch * static_cast<float>(index + 1)) - ImFloor(pitch * static_cast<float>(index));
        has_changed |= number_field(values[index], limits, cell_width - gap, is_integer);
        ImGui::PopID();
    }
    return has_changed;
}

bool text_field(std::string& text, float width, const char* hint) {
    auto& active = widget_state<ActiveEdit<std::string>>(ImGui::GetID("##text"));
    if (!active.was_active()) active = {.value = text, .is_typed = true};
    ImGui::SetNextItemWidth(width);
    ImGui::InputTextWithHint("##text", hint, &active.value);
    if (!active.finish_typing() || active.value == text) return false;
    text = active.value;
    return true;
}

ImU32 swatch_color(const Vec3& linear) {
    return palette::rgb(pack_srgb(to_display_srgb(linear)));
}

bool color_field(Vec3& linear, float width) {
    const Vec3 before = linear;
    const Vec3 srgb = to_display_srgb(linear);
    double intensity = std::max(max_component(linear), 1.0);
    const float intensity_width = width > px(120) ? px(58) : 0;
    // The picker keeps its own floats, or its hue would jump as they were quantized to 8 bits.
    auto& picked = widget_state<glm::vec3>(ImGui::GetID("picker"));
    if (ImGui::InvisibleButton("swatch", {width - intensity_width, ImGui::GetFrameHeight()})) {
        picked = srgb;
        ImGui::OpenPopup("picker");
    }
    const ImRect item(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
    ImGui::GetWindowDrawList()->AddRectFilled(item.Min, item.Max, swatch_color(linear), px(4));
    ImGui::GetWindowDrawList()->AddRect(item.Min, item.Max, palette::rgb(0xffffff, 28), px(4), 0, px(1));
    draw_text({item.Min.x + px(7), item.GetCenter().y}, fmt::format("#{:06x}", pack_srgb(srgb)),
              luminance(linear / intensity) > 0.25 ? palette::inset : palette::text, FontStyle::regular,
              item.GetWidth() - px(8));

    const auto edit_intensity = [&](float field_size) {
        if (number_field(intensity, {1, color_limits.max, "×"}, field_size))
            linear = unpack_linear(pack_srgb(srgb), intensity);
        tooltip("How many times brighter than the screen's white it is.");
    };
    if (ImGui::BeginPopup("picker")) {
        ImGui::SetNextItemWidth(px(220));
        const ImGuiColorEditFlags flags = ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview |
                                          ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoOptions;
        if (ImGui::ColorPicker3("##picker", &picked.x, flags)) linear = unpack_linear(pack_srgb(picked), intensity);
        if (intensity_width == 0) edit_intensity(px(220));
        ImGui::EndPopup();
    }
    if (intensity_width > 0) {
        ImGui::SameLine(0, px(3));
        edit_intensity(intensity_width - px(3));
    }
    return linear != before;
}

}  // namespace plume::preview
