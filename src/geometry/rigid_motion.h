#pragma once

#include "core/fields/fields.h"
#include "core/math/spline.h"
#include "geometry/attachment.h"
#include "geometry/rotation.h"

namespace plume {

/// The settings for a collider's or a prop's translation and rotation, constant or keyframed.
struct RigidMotion {
    VectorValue offset;
    VectorValue rotation;
    Vec3 pivot{0.0};
    Attachment attach;  ///< The frame that it moves in. Its field is listed by the owner, beside `motion`.

    Fields fields() {
        return {{"offset", slot(offset, coordinate_limits, Variability::over_time),
                 "A translation, applied after the rotation."},
                {"rotation", slot(rotation, angle_limits, Variability::over_time), "About world X, then Y, then Z."},
                {"pivot", slot(pivot, coordinate_limits), "The point that it rotates about."}};
    }
    bool is_static() const { return offset.is_constant() && rotation.is_constant() && !attach.moves(); }
    bool operator==(const RigidMotion&) const = default;
};

/// A `RigidMotion`, prepared for evaluation at any time.
class AnimatedTransform final : public MovingFrame {
public:
    explicit AnimatedTransform(const RigidMotion& motion);

    Pose at(double time) const override {
        const Rotation rotation = euler_rotation(rotation_.at(time));
        const Pose own{rotation, motion_.pivot - rotation * motion_.pivot + offset_.at(time)};
        return motion_.attach.frame ? motion_.attach.frame->at(time) * own : own;
    }
    TimeRange active_range() const override;
    void append_key_times(double from, double to, std::vector<double>& times) const override;

    /// Encloses a box of the local frame in each of many poses. Between those it may reach a little further.
    Bounds sampled_bounds(const Bounds& local) const;

private:
    RigidMotion motion_;
    Spline offset_;
    Spline rotation_;
};

/// Encloses a box of a local frame, in world space.
Bounds transformed_bounds(const Bounds& local, const Pose& pose);

}  // namespace plume
