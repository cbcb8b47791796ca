#pragma once

#include <string>

#include "geometry/rigid_motion.h"

namespace plume {
struct Scene;
}

namespace plume::preview {

/// The line segments that an overlay draws for one emitter or collider, in its local space.
struct Wireframe {
    std::string name;  ///< The label. Empty for none.
    Vec3 label_anchor{0.0};
    std::vector<std::pair<Vec3, Vec3>> lines;
    RigidMotion motion;

    Pose transform_at(double time) const { return AnimatedTransform(motion).at(time); }
};

/// One per emitter, in order. A child emitter spawns at its parent's particles, so its wireframe is empty.
std::vector<Wireframe> emitter_wireframes(const Scene& scene);
/// One per collider, in order. An infinite plane is drawn as a grid as wide as the camera's view.
std::vector<Wireframe> collider_wireframes(const Scene& scene);

}  // namespace plume::preview
