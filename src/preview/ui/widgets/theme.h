#pragma once

#include <imgui.h>

#include <array>
#include <cstdint>

namespace plume::preview {

/// Near-neutral greys, which do not bias how the image's colours are seen, and one orange accent.
namespace palette {

constexpr ImU32 rgb(uint32_t hex, uint32_t alpha = 255) {
    return IM_COL32(hex >> 16U, hex >> 8U & 255U, hex & 255U, alpha);
}
constexpr ImU32 with_alpha(ImU32 color, uint32_t alpha) {
    return (color & ~IM_COL32_A_MASK) | alpha << IM_COL32_A_SHIFT;
}

inline constexpr ImU32 background = rgb(0x0b0c0e);
inline constexpr ImU32 inset = rgb(0x101114);
inline constexpr ImU32 panel = rgb(0x181a1e);
inline constexpr ImU32 card = rgb(0x202328);
inline constexpr ImU32 field = rgb(0x282c33);
inline constexpr ImU32 hover = rgb(0x353a44);
inline constexpr ImU32 separator = rgb(0x2b2f36);
inline constexpr ImU32 overlay = rgb(0x101114, 215);

inline constexpr ImU32 text = rgb(0xe6e8ec);
inline constexpr ImU32 label = rgb(0xa9afba);
inline constexpr ImU32 faint = rgb(0x767e8b);

inline constexpr ImU32 accent = rgb(0xff9548);
inline constexpr ImU32 red = rgb(0xff7070);
inline constexpr ImU32 yellow = rgb(0xf2c661);
inline constexpr ImU32 green = rgb(0x7fd494);
inline constexpr ImU32 blue = rgb(0x6cb4ff);
inline constexpr ImU32 violet = rgb(0xb79cff);
inline constexpr ImU32 cyan = rgb(0x6fdde0);

/// X, Y and Z.
inline constexpr std::array axes{red, green, blue};

}  // namespace palette

enum class FontStyle { regular, bold, small };

/// Builds the fonts and the style for `scale` pixels per point. Must not be called during a UI frame.
void set_theme(float scale);
ImFont* font(FontStyle font_style);
/// Converts a length in points to whole pixels.
float px(float points);

}  // namespace plume::preview
