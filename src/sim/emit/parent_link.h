#pragma once

#include "core/fields/fields.h"

namespace plume {

/// The most generations of children below an emitter that has no parent.
inline constexpr size_t max_child_depth = 8;

/// The event in a parent particle's life that spawns children.
enum class SpawnTrigger { death, collision, path };
inline constexpr std::array<std::string_view, 3> spawn_trigger_names{"death", "collision", "path"};

/// Where the Y axis of a child's frame points: world up, along the parent's velocity, or along the contact normal.
enum class ChildOrientation { world, heading, normal };
inline constexpr std::array<std::string_view, 3> child_orientation_names{"world", "heading", "normal"};

/// The `parent` key, which makes an emitter a sub-emitter: its particles are born from those of another.
struct ParentLink {
    std::string name;
    SpawnTrigger on = SpawnTrigger::death;
    NumberValue count = 1;
    std::optional<double> rate;
    Vec2 during{0, 1};
    ChildOrientation orient = ChildOrientation::world;
    NumberValue scale = 1;
    bool color = false;

    Fields fields();
    void check(Diagnostics& diagnostics) const;
};

}  // namespace plume
