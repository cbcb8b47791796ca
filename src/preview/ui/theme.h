#pragma once

#include <imgui.h>

#include <cstdint>

namespace plume::preview {

/// Near-neutral greys, which do not bias how the image's colours are seen, and one orange accent.
namespace ink {

constexpr ImU32 of(uint32_t code, uint32_t alpha = 255) {
    return IM_COL32(code >> 16U, code >> 8U & 255U, code & 255U, alpha);
}
constexpr ImU32 faded(ImU32 color, uint32_t alpha) {
    return (color & ~IM_COL32_A_MASK) | alpha << IM_COL32_A_SHIFT;
}

inline constexpr ImU32 backdrop = of(0x0b0c0e);
inline constexpr ImU32 well = of(0x101114);
inline constexpr ImU32 panel = of(0x181a1e);
inline constexpr ImU32 card = of(0x202328);
inline constexpr ImU32 field = of(0x282c33);
inline constexpr ImU32 hover = of(0x353a44);
inline constexpr ImU32 rule = of(0x2b2f36);
inline constexpr ImU32 veil = of(0x101114, 215);

inline constexpr ImU32 text = of(0xe6e8ec);
inline constexpr ImU32 label = of(0xa9afba);
inline constexpr ImU32 faint = of(0x767e8b);

inline constexpr ImU32 accent = of(0xff9548);
inline constexpr ImU32 red = of(0xff7070);
inline constexpr ImU32 yellow = of(0xf2c661);
inline constexpr ImU32 green = of(0x7fd494);
inline constexpr ImU32 blue = of(0x6cb4ff);
inline constexpr ImU32 violet = of(0xb79cff);

}  // namespace ink

enum class Face { regular, strong, small };

/// Builds the fonts and the style for `scale` pixels per point. Must not be called during a UI frame.
void set_theme(float scale);
ImFont* font(Face face);
/// Converts a length in points to whole pixels.
float px(float points);

}  // namespace plume::preview
