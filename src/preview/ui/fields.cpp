#include "preview/ui/fields.h"

#include <fmt/core.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "preview/rounding.h"
#include "preview/ui/widgets.h"

namespace plume::preview {
namespace {

/// The fraction of its value by which a number changes for each point of mouse movement.
constexpr double drag_share = 0.01;

/// A field's own copy of its value, kept while it is being dragged or typed into.
template <class Value>
struct Held {
    int pass = -2;  ///< The last in which the field was active.
    Value value{};
    bool is_typed = false;
    double least_size = 1;  ///< Drag steps stop shrinking at this magnitude, so that 0 can be reached.

    bool is_fresh() const { return pass == ImGui::GetFrameCount() - 1; }
    /// Call after the widget. Returns whether typing has just ended, other than by Escape.
    bool settle() {
        const bool has_ended = is_fresh() && !ImGui::IsItemActive();
        if (ImGui::IsItemActive()) pass = ImGui::GetFrameCount();
        return has_ended && is_typed && !ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape));
    }
};

/// Whether the limits are the useful range, as for a fraction, and not just a sanity bound.
bool is_slider(Limits limits, bool is_whole) {
    const double span = limits.max - limits.min;
    return span > 0 && span <= (limits.unit == "degrees" ? 360 : (is_whole ? 100 : 2));
}

double least_size_for(double value, Limits limits) {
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
        const auto share = static_cast<float>((value - limits.min) / (limits.max - limits.min));
        ImGui::RenderRectFilledRangeH(ImGui::GetWindowDrawList(), item, ink::faded(ink::accent, 60), 0, share, px(4));
    }
    const std::string number = short_number(value);
    const std::string_view unit = short_unit(limits.unit);
    const float middle = item.GetCenter().y;
    draw_text({item.Min.x + px(7), middle}, number, ink::text, Face::regular, item.GetWidth() - px(8));
    const float unit_start = item.Max.x - px(5) - width_of(unit, Face::small);
    if (unit_start > item.Min.x + px(8) + width_of(number))
        draw_text({unit_start, middle}, unit, ink::faint, Face::small);
}

uint32_t code_of(const Vec3& encoded) {
    const glm::uvec3 bytes = glm::round(255.0 * encoded);
    return bytes.r << 16U | bytes.g << 8U | bytes.b;
}

Vec3 encoded_of(const Vec3& light) {
    const Vec3 shown = light / std::max(largest(light), 1.0);
    return {linear_to_srgb(shown.r), linear_to_srgb(shown.g), linear_to_srgb(shown.b)};
}

/// At an intensity of 1 the result is exactly the sRGB colour, and so is saved as a hex code.
Vec3 light_of(uint32_t code, double gain) {
    Vec3 light = Color::from_srgb(code).rgb;
    if (gain == 1) return light;
    light *= gain / std::max(largest(light), 1e-9);
    for (int channel = 0; channel < 3; ++channel) light[channel] = rounded(light[channel], 1e-3 * gain);
    return light;
}

}  // namespace

std::string short_number(double value) {
    if (std::abs(value) >= 1e4 && std::abs(value) < 1e16) return fmt::format("{:.0f}", value);
    return fmt::format("{:.4g}", value);
}

bool number_field(double& value, Limits limits, float width, bool is_whole) {
    const ImGuiID id = ImGui::GetID("##number");
    auto& held = remembered<Held<double>>(id);
    if (!held.is_fresh()) held = {.value = value, .least_size = least_size_for(value, limits)};
    double step = drag_share * std::max(std::abs(held.value), held.least_size);
    if (is_slider(limits, is_whole)) step = std::min(step, (limits.max - limits.min) / 150);
    if (is_whole) step = std::max(step, 0.05);

    // Dear ImGui would centre the number and cannot show a unit, so its text is hidden and `draw_number` draws it.
    ImGui::PushStyleColor(ImGuiCol_Text, ImGui::TempInputIsActive(id) ? ink::text : 0);
    ImGui::SetNextItemWidth(width);
    const bool has_moved =
        ImGui::DragScalar("##number", ImGuiDataType_Double, &held.value, static_cast<float>(step) * 100 / px(100),
                          &limits.min, &limits.max, "%.15g", ImGuiSliderFlags_NoRoundToFormat);
    ImGui::PopStyleColor();
    const bool is_typing = ImGui::TempInputIsActive(id);
    held.is_typed = held.is_typed || is_typing;

    const double before = value;
    if (held.settle()) {
        if (!std::isnan(held.value)) value = held.value;
    } else if (has_moved && !held.is_typed) {
        value = rounded(held.value, step * (ImGui::GetIO().KeyAlt ? 0.01 : 1));
    }
    if (value != before) value = std::clamp(is_whole ? std::round(value) : value, limits.min, limits.max);
    if (!is_typing) draw_number(value, limits, is_slider(limits, is_whole));
    if (!is_typing && ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    return value != before;
}

bool numbers_field(std::span<double> values, Limits limits, float width, bool is_whole) {
    const float gap = px(3);
    const float pitch = (width + gap) / static_cast<float>(values.size());
    bool has_changed = false;
    for (size_t index = 0; index < values.size(); ++index) {
        if (index > 0) ImGui::SameLine(0, gap);
        ImGui::PushID(static_cast<int>(index));
        const float own = ImFloor(pitch * static_cast<float>(index + 1)) - ImFloor(pitch * static_cast<float>(index));
        has_changed |= number_field(values[index], limits, own - gap, is_whole);
        ImGui::PopID();
    }
    return has_changed;
}

bool text_field(std::string& text, float width, const char* hint) {
    auto& held = remembered<Held<std::string>>(ImGui::GetID("##text"));
    if (!held.is_fresh()) held = {.value = text, .is_typed = true};
    ImGui::SetNextItemWidth(width);
    ImGui::InputTextWithHint("##text", hint, &held.value);
    if (!held.settle() || held.value == text) return false;
    text = held.value;
    return true;
}

ImU32 swatch_of(const Vec3& light) {
    return ink::of(code_of(encoded_of(light)));
}

bool color_field(Vec3& light, float width) {
    const Vec3 before = light;
    const Vec3 encoded = encoded_of(light);
    double gain = std::max(largest(light), 1.0);
    const float gain_width = width > px(120) ? px(58) : 0;
    // The picker keeps its own floats, or its hue would jump as they were quantized to 8 bits.
    auto& picked = remembered<glm::vec3>(ImGui::GetID("picker"));
    if (ImGui::InvisibleButton("swatch", {width - gain_width, ImGui::GetFrameHeight()})) {
        picked = encoded;
        ImGui::OpenPopup("picker");
    }
    const ImRect item(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
    ImGui::GetWindowDrawList()->AddRectFilled(item.Min, item.Max, swatch_of(light), px(4));
    ImGui::GetWindowDrawList()->AddRect(item.Min, item.Max, ink::of(0xffffff, 28), px(4), 0, px(1));
    draw_text({item.Min.x + px(7), item.GetCenter().y}, fmt::format("#{:06x}", code_of(encoded)),
              luminance(light / gain) > 0.25 ? ink::well : ink::text, Face::regular, item.GetWidth() - px(8));

    const auto edit_gain = [&](float room) {
        if (number_field(gain, {1, color_limits.max, "×"}, room)) light = light_of(code_of(encoded), gain);
        tip("How many times brighter than the screen's white it is.");
    };
    if (ImGui::BeginPopup("picker")) {
        ImGui::SetNextItemWidth(px(220));
        const ImGuiColorEditFlags flags = ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview |
                                          ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoOptions;
        if (ImGui::ColorPicker3("##picker", &picked.x, flags)) light = light_of(code_of(picked), gain);
        if (gain_width == 0) edit_gain(px(220));
        ImGui::EndPopup();
    }
    if (gain_width > 0) {
        ImGui::SameLine(0, px(3));
        edit_gain(gain_width - px(3));
    }
    return light != before;
}

}  // namespace plume::preview
