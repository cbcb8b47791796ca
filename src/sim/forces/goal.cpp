#include "sim/forces/goal.h"

#include "core/recent_cache.h"
#include "geometry/model/animated_surface.h"
#include "geometry/rigid_motion.h"
#include "sim/emit/shapes/area_sampler.h"
#include "sim/forces/damped_spring.h"

namespace plume {
namespace {

class GoalField final : public ForceField {
public:
    explicit GoalField(const Goal& goal)
        : sampler_(make_shape_sampler(goal.shape)),
          transform_({goal.position, goal.rotation}),
          stiffness_(goal.stiffness) {
        const auto* model = std::get_if<ModelSurface>(&goal.shape);
        if (model == nullptr) return;
        surface_ = model->surface;
        areas_.emplace(*surface_->start_mesh());
    }

    void apply(const ForceInput& input, const Column& strength, ForceAccumulator& accumulator) const override {
        static thread_local Column3 points, later_points;
        const size_t count = input.batch.count();
        if (value_range(strength, count).high <= 0) return;
        // The spawner's stream, so a particle whose goal is the shape that it was born on returns to its birthplace.
        const Rng rng = input.batch.rng() / "shape";
        const double later = input.time + input.step_seconds;
        if (surface_) {
            sample_surface(rng, input.time, points);
            sample_surface(rng, later, later_points);
        } else {
            sampler_(rng, points, nullptr);
        }
        const std::vector<Column>& hold = input.batch.block.hold;
        const Pose pose = transform_.at(input.time);
        const Pose rate = transform_.derivative_at(input.time);
        for (Column& axis : accumulator.acceleration) expand_uniform(axis, count);
        for (size_t row = 0; row < count; ++row) {
            if (!hold.empty() && input.batch.age[row] >= hold[Hold::age][row]) continue;  // a wipe has released it
            const Vec3 point = points.at(row);
            Vec3 velocity = rate.to_world(point);
            if (surface_) velocity += pose.rotation * (later_points.at(row) - point) / input.step_seconds;
            const Vec3 pull =
                damped_spring(stiffness_ * strength[row], input.step_seconds,
                              input.midpoints.at(row) - pose.to_world(point), input.velocities().at(row) - velocity);
            accumulator.acceleration.set(row, accumulator.acceleration.at(row) + pull);
        }
    }

    bool reads_velocities() const override { return true; }

private:
    /// Points are spread over the pose at time 0, and stay with their triangles.
    void sample_surface(const Rng& rng, double time, Column3& points) const {
        const auto vertices = poses_.get(std::bit_cast<int64_t>(time), [&] { return surface_->vertices_at(time); });
        for (int dimension = 0; dimension < 3; ++dimension) (rng / dimension).uniform(points[dimension]);
        for (size_t row = 0; row < rng.count; ++row) {
            const auto [index, weights] = areas_->at(points.at(row));
            const auto& [a, b, c] = surface_->triangles()[index];
            points.set(row, point_at({(*vertices)[a], (*vertices)[b], (*vertices)[c]}, weights));
        }
    }

    ShapeSampler sampler_;
    AnimatedTransform transform_;
    double stiffness_;
    // In place of the sampler, for a model.
    std::shared_ptr<const AnimatedSurface> surface_;
    std::optional<AreaSampler> areas_;
    RecentCache<std::vector<Vec3>> poses_{64};
};

}  // namespace

std::unique_ptr<ForceField> Goal::create_field(const ForceContext& /*context*/) const {
    return std::make_unique<GoalField>(*this);
}

}  // namespace plume
