#pragma once

#include "core/fields/fields.h"
#include "core/math/spline.h"
#include "geometry/rotation.h"

namespace plume {

/// A rigid transform from a shape's local frame (its coordinates in the scene file) to the world.
struct Pose {
    Rotation rotation{1.0};
    Vec3 translation{0.0};

    Vec3 to_world(const Vec3& point) const { return rotation * point + translation; }
    Vec3 to_local(const Vec3& point) const { return (point - translation) * rotation; }
};

/// The settings for a collider's or a prop's translation and rotation, constant or keyframed.
struct RigidMotion {
    VectorValue offset;
    VectorValue rotation;
    Vec3 pivot{0.0};

    Fields fields() {
        return {{"offset", slot(offset, coordinate_limits, Variability::over_time),
                 "A translation, applied after the rotation."},
                {"rotation", slot(rotation, angle_limits, Variability::over_time), "About world X, then Y, then Z."},
                {"pivot", slot(pivot, coordinate_limits), "The point that it rotates about."}};
    }
    bool is_static() const { return offset.is_constant() && rotation.is_constant(); }
    bool operator==(const RigidMotion&) const = default;
};

/// A `RigidMotion`, prepared for evaluation at any time.
class AnimatedTransform {
public:
    explicit AnimatedTransform(const RigidMotion& motion)
        : offset_(motion.offset), rotation_(motion.rotation), pivot_(motion.pivot) {}

    Pose at(double time) const {
        const Rotation rotation = euler_rotation(rotation_.at(time));
        return {rotation, pivot_ - rotation * pivot_ + offset_.at(time)};
    }

private:
    Spline offset_;
    Spline rotation_;
    Vec3 pivot_;
};

}  // namespace plume
