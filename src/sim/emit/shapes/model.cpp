#include "sim/emit/shapes/model.h"

namespace plume {

SurfaceSampler::SurfaceSampler(std::shared_ptr<const AnimatedSurface> surface, Clock clock, int poses_per_step)
    : surface_(std::move(surface)), clock_(clock), poses_per_step_(poses_per_step) {
    if (surface_->rigid_form()) rigid_areas_.emplace(*surface_->rigid_form()->mesh);
}

std::shared_ptr<const SurfaceSampler::PosedMesh> SurfaceSampler::pose(int64_t step, int index) const {
    const int64_t number = clock_.step_in_cycle(step) * poses_per_step_ + index;
    return poses_.get(number, [&] {
        const double tick = static_cast<double>(number) / poses_per_step_;
        TriangleMesh mesh{surface_->vertices_at(clock_.scene_time(0, tick)), surface_->triangles()};
        AreaSampler areas(mesh);
        return PosedMesh{std::move(mesh), std::move(areas)};
    });
}

SurfaceSampler::SurfacePoint SurfaceSampler::rigid_point(const Vec3& random, double time, bool needs_velocity) const {
    const auto& [mesh, frame] = *surface_->rigid_form();
    const auto [index, weights] = rigid_areas_->at(random);
    const Vec3 local = point_at(mesh->triangle(index), weights);
    const Pose placed = frame ? frame->at(time) : Pose{};
    return {placed.to_world(local), placed.rotation * area_vector(mesh->triangle(index)),
            frame && needs_velocity ? frame->velocity_of(local, time) : Vec3(0.0)};
}

void SurfaceSampler::sample(const Rng& rng, const Block& block, Column3& positions, Column3& normals,
                            Column3* velocities) const {
    Column3 randoms;
    for (int dimension = 0; dimension < 3; ++dimension) (rng / dimension).uniform(randoms[dimension]);
    positions.set_uniform(false);

    std::optional<std::pair<int64_t, int>> interval;
    std::shared_ptr<const PosedMesh> from, to;
    const auto deforming_point = [&](const Vec3& random, const BirthInstant& birth) {
        const double progress = (birth.tick - static_cast<double>(birth.step)) * poses_per_step_;
        const int index = std::clamp(static_cast<int>(progress), 0, poses_per_step_ - 1);
        if (interval != std::pair(birth.step, index)) {
            interval = {birth.step, index};
            from = pose(birth.step, index);
            to = pose(birth.step, index + 1);
        }
        const double fraction = progress - index;
        const auto [triangle, weights] = (fraction < 0.5 ? from : to)->areas.at(random);
        const Triangle first = from->mesh.triangle(triangle);
        const Triangle second = to->mesh.triangle(triangle);
        Triangle now;
        for (size_t corner = 0; corner < 3; ++corner) now[corner] = glm::mix(first[corner], second[corner], fraction);
        return SurfacePoint{
            point_at(now, weights), area_vector(now),
            (point_at(second, weights) - point_at(first, weights)) * (poses_per_step_ * clock_.steps_per_second)};
    };

    for (size_t row = 0; row < block.count; ++row) {
        const BirthInstant birth = BirthInstant::of(block, row, clock_);
        const SurfacePoint point =
            rigid_areas_
                ? rigid_point(randoms.at(row), clock_.scene_time(birth.step, birth.tick), velocities != nullptr)
                : deforming_point(randoms.at(row), birth);
        // Lifted clear of rounding error, so that it starts in front of the same surface as a collider.
        const Vec3 normal = normalize_or(point.normal, {0, 1, 0});
        const double lift = 0x1p-19 * (max_component(glm::abs(point.position)) + 1);
        positions.set(row, point.position + lift * normal);
        normals.set(row, normal);
        if (velocities != nullptr) velocities->set(row, point.velocity);
    }
}

}  // namespace plume
