#pragma once

#include <array>
#include <string_view>

namespace plume {

/// A holdout is transparent itself, and hides what is behind it. A catcher is a holdout that keeps the effect's
/// shadow, as alpha, and its firelight, as added light.
enum class Visibility { drawn, hidden, holdout, catcher };
inline constexpr std::array<std::string_view, 4> visibility_names{"drawn", "hidden", "holdout", "catcher"};

/// Which parts of the world a transparent frame shows. The sky and the ground light the scene regardless.
struct Matte {
    Visibility solids = Visibility::drawn;   ///< Colliders and props.
    Visibility ground = Visibility::hidden;  ///< Includes the snow cover.
};

}  // namespace plume
