#pragma once

#include "core/fields.h"
#include "core/rotation.h"
#include "core/spline.h"

namespace plume {

/// A rigid transform from a shape's local frame (its coordinates in the scene file) to the world.
struct Pose {
    Rotation rotation{1.0};
    Vec3 shift{0.0};

    Vec3 to_world(const Vec3& point) const { return rotation * point + shift; }
    Vec3 to_local(const Vec3& point) const { return (point - shift) * rotation; }
};

/// The settings for a collider's or a prop's translation and rotation, constant or keyframed.
struct Movement {
    VectorValue offset;
    VectorValue rotation;
    Vec3 pivot{0.0};

    Fields fields() {
        return {{"offset", slot(offset, coordinate_limits, Varies::in_time), "A translation, applied after the rotation."},
                {"rotation", slot(rotation, angle_limits, Varies::in_time), "About world X, then Y, then Z."},
                {"pivot", slot(pivot, coordinate_limits), "The point that it rotates about."}};
    }
    bool is_still() const { return offset.is_constant() && rotation.is_constant(); }
    bool operator==(const Movement&) const = default;
};

/// A `RigidMotion`, prepared for evaluation at any time.
class Course {
public:
    explicit Course(const Movement& movement)
        : offset_(movement.offset), rotation_(movement.rotation), pivot_(movement.pivot) {}

    Pose at(double time) const {
        const Rotation turn = rotation_of(rotation_.at(time));
        return {turn, pivot_ - turn * pivot_ + offset_.at(time)};
    }

private:
    Spline offset_;
    Spline rotation_;
    Vec3 pivot_;
};

}  // namespace plume
