#include "stage/framing.h"

#include <algorithm>

namespace plume {

Framing::Framing(const Camera& camera, Size size, const std::vector<VectorValue>& subjects)
    : camera_(camera), size_(size) {
    const auto add_times = [this](const Value& value) {
        if (!value.curve) return;
        const std::vector<CurveKey>& keys = value.curve->keys;
        constexpr size_t max_key_times = 64;  // each costs one evaluation of the view
        for (size_t index = 0; index < keys.size(); index += 1 + keys.size() / max_key_times)
            key_times_.push_back(keys[index].x);
        key_times_.push_back(keys.back().x);
    };
    for (Value subject : subjects) {
        subject.min = subject.max = 0.5 * (subject.min + subject.max);
        subjects_.emplace_back(subject);
        add_times(subject);
    }
    add_times(camera.position);
    add_times(camera.target);
    add_times(camera.ortho_height.value_or(camera.fov));
    if (camera.node) std::ranges::copy(camera.node->frame.active_range().samples(64), std::back_inserter(key_times_));
    constexpr int orbit_samples = 16;
    for (int sample = 1; camera.orbit && sample < orbit_samples; ++sample) {
        key_times_.push_back(glm::abs(camera.orbit->period) * sample / orbit_samples);
    }
}

Framing::Snapshot Framing::at(double time) const {
    const View view(camera_, size_, time);
    Bounds subject_bounds;
    for (const Spline& subject : subjects_) subject_bounds.grow(subject.at(time));
    // A subject such as rain may surround the camera, which would give a distance of 0.
    const double min_distance = std::min(0.25 * view.target_depth, 2.5);
    const double height = view.height_at(std::max(glm::distance(subject_bounds.center(), view.eye), min_distance));
    // An orthographic view may back off, and then sees what lies behind the camera's position.
    const double depth = view.depth_of(subject_bounds.center());
    const Vec3 on_axis = view.eye + view.forward * (view.perspective ? std::max(depth, 0.0) : depth);
    return {subject_bounds.center(), height, Bounds{on_axis, on_axis}.padded(height)};
}

Bounds Framing::region() const {
    Bounds region;
    for (const double time : key_times_) region.grow(at(time).window);
    return region;
}

}  // namespace plume
