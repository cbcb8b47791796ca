#pragma once

#include "core/fields.h"

namespace plume {

/// The most generations of children below an emitter that has no parent.
inline constexpr size_t deepest_nesting = 8;

/// The event in a parent particle's life that spawns children.
enum class Occasion { death, collision, path };
inline constexpr std::array<std::string_view, 3> occasion_names{"death", "collision", "path"};

/// Where the Y axis of a child's frame points: world up, along the parent's velocity, or along the contact normal.
enum class Orient { world, heading, normal };
inline constexpr std::array<std::string_view, 3> orient_names{"world", "heading", "normal"};

/// The `parent` key, which makes an emitter a sub-emitter: its particles are born from those of another.
struct Parent {
    std::string name;
    Occasion on = Occasion::death;
    NumberValue count = 1;
    std::optional<double> rate;
    Vec2 during{0, 1};
    Orient orient = Orient::world;
    NumberValue scale = 1;
    bool color = false;

    Fields fields();
    void check(Findings& findings) const;
};

}  // namespace plume
