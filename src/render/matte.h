#pragma once

#include <array>
#include <string_view>

namespace plume {

/// A holdout is transparent itself, and hides what is behind it.
enum class Showing { drawn, hidden, holdout };
inline constexpr std::array<std::string_view, 3> showing_names{"drawn", "hidden", "holdout"};

/// Which parts of the world a transparent frame shows. The sky and the ground light the scene regardless.
struct Matte {
    Showing solids = Showing::drawn;   ///< Colliders and props.
    Showing ground = Showing::hidden;  ///< Includes the snow cover.
};

}  // namespace plume
