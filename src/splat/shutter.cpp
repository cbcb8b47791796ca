#include "splat/shutter.h"

#include "stage/camera_cuts.h"

#define HWY_TARGET_INCLUDE "splat/shutter.cpp"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

void set_straight_motion_simd(const Column3& velocity, const Column& before, const Column& after, size_t count,
                              ShutterMotion& motion) {
    motion.to_open.set_uniform(false);
    motion.to_close.set_uniform(false);
    for (size_t row = 0; row < count; row += lanes) {
        store(load(velocity, row) * hn::Neg(load(before, row)), motion.to_open, row);
        store(load(velocity, row) * load(after, row), motion.to_close, row);
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {
namespace {

HWY_EXPORT(set_straight_motion_simd);

bool is_same_pose(const View& one, const View& other) {
    constexpr double tolerance = 1e-6;
    return glm::distance(one.eye, other.eye) < tolerance * one.target_depth &&
           glm::distance(one.forward, other.forward) < tolerance && glm::distance(one.right, other.right) < tolerance &&
           glm::abs(one.focal_length / other.focal_length - 1) < tolerance;
}

}  // namespace

ShutterViews shutter_views_at(const Camera& camera, Size frame, double time, double half_shutter, double loop_seconds) {
    double open = follow_until_cut(camera, time, -half_shutter);
    // In a loop that the camera closes, the shutter of the first frame opened at the end of the last.
    if (open < 0 && loop_seconds > 0 && is_same_pose(View(camera, frame, 0), View(camera, frame, loop_seconds))) {
        open = follow_until_cut(camera, loop_seconds, open);
    }
    return {View(camera, frame, open), View(camera, frame, follow_until_cut(camera, time, half_shutter))};
}

void set_straight_motion(const Column3& velocity, const Column& before, const Column& after, size_t count,
                         ShutterMotion& motion) {
    HWY_DYNAMIC_DISPATCH(set_straight_motion_simd)(velocity, before, after, count, motion);
}

void add_drift(const Column3& now, const Column3& at_close, size_t count, ShutterMotion& motion) {
    Column plus;
    Column minus;
    plus.fill(1);
    minus.fill(-1);
    Column3 drift = at_close;
    add_scaled(drift, minus, now, count);
    add_scaled(motion.to_open, minus, drift, count);
    add_scaled(motion.to_close, plus, drift, count);
}

}  // namespace plume
#endif
