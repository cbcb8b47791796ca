#pragma once

#include <array>
#include <string_view>

namespace plume {

/// An image besides the colour: a layer of an EXR frame, or a sheet beside a flipbook. docs/reference/outputs.md
/// defines each.
enum class Pass { emission, depth, motion, six_way, smoke, shadow, light, heat, matte };
inline constexpr std::array<std::string_view, 9> pass_names{"emission", "depth", "motion", "six-way", "smoke",
                                                            "shadow",   "light", "heat",   "matte"};

constexpr bool is_flipbook_pass(Pass pass) {
    return pass <= Pass::six_way;
}
constexpr bool is_frame_pass(Pass pass) {
    return pass != Pass::six_way;
}

}  // namespace plume
