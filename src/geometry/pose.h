#pragma once

#include "core/math/vectors.h"
#include "geometry/rotation.h"

namespace plume {

/// A rigid transform from a shape's local frame (its coordinates in the scene file) to the world.
struct Pose {
    Rotation rotation{1.0};
    Vec3 translation{0.0};

    Vec3 to_world(const Vec3& point) const { return rotation * point + translation; }
    Vec3 to_local(const Vec3& point) const { return (point - translation) * rotation; }
    glm::dmat4 matrix() const { return {{rotation[0], 0}, {rotation[1], 0}, {rotation[2], 0}, {translation, 1}}; }
    /// `child`, which is given in this frame, in the world.
    Pose operator*(const Pose& child) const { return {rotation * child.rotation, to_world(child.translation)}; }
};

}  // namespace plume
