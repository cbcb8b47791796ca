#include "geometry/frames.h"

#include <glm/gtc/quaternion.hpp>

namespace plume {
namespace {

class DerivedFrame final : public MovingFrame {
public:
    DerivedFrame(std::vector<FramePointer> sources, std::function<Pose(double)> pose_at)
        : sources_(std::move(sources)), pose_at_(std::move(pose_at)) {}

    Pose at(double time) const override { return pose_at_(time); }

    TimeRange active_range() const override {
        TimeRange range;
        for (const FramePointer& source : sources_) {
            if (const TimeRange own = source->active_range(); !own.empty()) range.grow(own);
        }
        return range;
    }

    void append_key_times(double from, double to, std::vector<double>& times) const override {
        for (const FramePointer& source : sources_) source->append_key_times(from, to, times);
    }

private:
    std::vector<FramePointer> sources_;
    std::function<Pose(double)> pose_at_;
};

/// One that never moves is evaluated only once.
FramePointer derive_frame(std::vector<FramePointer> sources, std::function<Pose(double)> pose_at) {
    const auto frame = std::make_shared<const DerivedFrame>(std::move(sources), std::move(pose_at));
    return frame->active_range().empty() ? fixed_frame(frame->at(0)) : frame;
}

}  // namespace

FramePointer fixed_frame(const Pose& pose) {
    return std::make_shared<const DerivedFrame>(std::vector<FramePointer>(), [pose](double /*time*/) { return pose; });
}

FramePointer compose_frames(const FramePointer& outer, const FramePointer& inner) {
    if (!outer || !inner) return outer ? outer : inner;
    return derive_frame({outer, inner}, [outer, inner](double time) { return outer->at(time) * inner->at(time); });
}

FramePointer position_frame(const FramePointer& frame, const Rotation& rotation) {
    return derive_frame({frame}, [frame, rotation](double time) {
        return Pose{rotation, frame->at(time).translation};
    });
}

FramePointer rotation_frame(const FramePointer& frame) {
    return derive_frame({frame}, [frame](double time) { return Pose{frame->at(time).rotation}; });
}

Rotation heading_of(const Rotation& rotation) {
    if (rotation[1] == Vec3(0, 1, 0)) return rotation;
    const glm::dquat whole = glm::quat_cast(rotation);
    const glm::dquat twist(whole.w, 0, whole.y, 0);
    return glm::length(twist) > 1e-9 ? glm::mat3_cast(glm::normalize(twist)) : Rotation(1.0);
}

}  // namespace plume
