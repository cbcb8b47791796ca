#pragma once

/// Input widgets for numbers, text and colours. Each returns whether it changed the value, and keeps it within limits.

#include <imgui.h>

#include "core/fields/fields.h"

namespace plume::preview {

/// Dragged like a slider, in steps that grow with the value, or clicked and typed.
bool number_field(double& value, Limits limits, float width, bool is_integer = false);
/// One number field for each value, side by side.
bool numbers_field(std::span<double> values, Limits limits, float width, bool is_integer = false);
/// Changes the text only when typing has ended.
bool text_field(std::string& text, float width, const char* hint = "");
/// Edits a linear HDR colour as an sRGB colour and an intensity multiplier.
bool color_field(Vec3& linear, float width);

/// Converts a linear colour to sRGB for display, scaled down if it is brighter than white.
ImU32 swatch_color(const Vec3& linear);
/// Four significant digits, or a whole number from 10,000 up.
std::string format_number(double value);

}  // namespace plume::preview
