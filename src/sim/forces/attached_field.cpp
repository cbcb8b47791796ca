#include "sim/forces/attached_field.h"

namespace plume {
namespace {

class AttachedField final : public ForceField {
public:
    AttachedField(std::unique_ptr<ForceField> field, const Force& force)
        : field_(std::move(field)), frame_(force.attach.frame), region_(force.region) {}

    void apply(const ForceInput& input, const Column& strength, ForceAccumulator& accumulator) const override {
        static thread_local Column3 midpoints, velocities;
        static thread_local Column local_strength;
        static thread_local ForceAccumulator local;
        const size_t count = input.batch.count();
        const Pose pose = frame_->at(input.time);
        midpoints.fill(pose.to_local(Vec3(0.0)));
        add_transformed(midpoints, glm::transpose(pose.rotation), input.midpoints, count);
        if (field_->reads_velocities()) {
            // Relative to the frame's origin.
            velocities.fill(-frame_->velocity_of(Vec3(0.0), input.time) * pose.rotation);
            add_transformed(velocities, glm::transpose(pose.rotation), input.velocities(), count);
        }
        local_strength = strength;
        if (region_) region_->attenuate(midpoints, count, input.time, local_strength);

        constexpr std::array terms{&ForceAccumulator::acceleration, &ForceAccumulator::air_velocity,
                                   &ForceAccumulator::diffusion_velocity};
        for (const auto term : terms) (local.*term).fill(Vec3(0.0));
        field_->apply({input.batch, midpoints, input.step, input.time, input.step_seconds, input.emitter, &velocities},
                      local_strength, local);
        for (const auto term : terms) add_transformed(accumulator.*term, pose.rotation, local.*term, count);
    }

private:
    std::unique_ptr<ForceField> field_;
    std::shared_ptr<const MovingFrame> frame_;
    std::optional<Region> region_;
};

}  // namespace

std::unique_ptr<ForceField> attach_field(std::unique_ptr<ForceField> field, const Force& force) {
    return std::make_unique<AttachedField>(std::move(field), force);
}

}  // namespace plume
