#pragma once

#include <array>
#include <string_view>

namespace plume {

/// A holdout is transparent itself, and hides what is behind it.
enum class Visibility { drawn, hidden, holdout };
inline constexpr std::array<std::string_view, 3> visibility_names{"drawn", "hidden", "holdout"};

/// Which parts of the world a transparent frame shows. The sky and the ground light the scene regardless.
struct Matte {
    Visibility solids = Visibility::drawn;   ///< Colliders and props.
    Visibility ground = Visibility::hidden;  ///< Includes the snow cover.
};

}  // namespace plume
