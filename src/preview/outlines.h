#pragma once

#include <string>

#include "sim/colliders/movement.h"

namespace plume {
struct Scene;
}

namespace plume::preview {

/// The line segments that an overlay draws for one emitter or collider, in its local space.
struct Outline {
    std::string name;  ///< The label. Empty for none.
    Vec3 anchor{0.0};
    std::vector<std::pair<Vec3, Vec3>> lines;
    Movement movement;

    Pose pose_at(double time) const { return Course(movement).at(time); }
};

/// One per emitter, in order. A child emitter spawns at its parent's particles, so its wireframe is empty.
std::vector<Outline> emitter_outlines(const Scene& scene);
/// One per collider, in order. An infinite plane is drawn as a grid as wide as the camera's view.
std::vector<Outline> collider_outlines(const Scene& scene);

}  // namespace plume::preview
