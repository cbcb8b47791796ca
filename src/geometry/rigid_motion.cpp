#include "geometry/rigid_motion.h"

namespace plume {

AnimatedTransform::AnimatedTransform(const RigidMotion& motion)
    : motion_(motion), offset_(motion.offset), rotation_(motion.rotation) {}

TimeRange AnimatedTransform::active_range() const {
    TimeRange range = motion_.attach.active_range();
    range.grow(motion_.offset);
    range.grow(motion_.rotation);
    return range;
}

void AnimatedTransform::append_key_times(double from, double to, std::vector<double>& times) const {
    append_curve_keys(motion_.offset, from, to, times);
    append_curve_keys(motion_.rotation, from, to, times);
    if (motion_.attach.frame) motion_.attach.frame->append_key_times(from, to, times);
}

Bounds AnimatedTransform::sampled_bounds(const Bounds& local) const {
    Bounds bounds;
    if (local.empty()) return bounds;
    for (const double time : active_range().samples(256)) bounds.grow(transformed_bounds(local, at(time)));
    return bounds;
}

Bounds transformed_bounds(const Bounds& local, const Pose& pose) {
    Vec3 half_size(0.0);
    for (int axis = 0; axis < 3; ++axis) half_size += glm::abs(pose.rotation[axis]) * (0.5 * local.size()[axis]);
    const Vec3 center = pose.to_world(local.center());
    return {center - half_size, center + half_size};
}

}  // namespace plume
