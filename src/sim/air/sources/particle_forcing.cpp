#include "sim/air/sources/particle_forcing.h"

#include <algorithm>
#include <cmath>

namespace plume::air {

ParticleForcing::ParticleForcing(const AirSource& settings, const ParticleSource& particles,
                                 std::span<const SourceWall> walls)
    : particles_(particles),
      walls_(walls),
      sets_velocity_(settings.velocity || settings.inherit != 0),
      has_heat_(settings.heat != NumberValue(0)),
      has_expansion_(settings.expansion != NumberValue(0)),
      velocity_(settings.velocity.value_or(VectorValue())),
      inherit_(settings.inherit) {}

double ParticleForcing::estimated_speed(double time, double cell_size) const {
    const Vec3 velocity = velocity_.at(time);
    double speed = 0;
    for (const SourceSphere& sphere : particles_.spheres()) {
        const double jet_speed = sphere.strength * max_component(glm::abs(velocity + inherit_ * Vec3(sphere.velocity)));
        const double expansion_speed = std::abs(sphere.expansion) * sphere.radius / 3;
        const double buoyant_speed = std::sqrt(std::abs(2 * sphere.heat) * cell_size);
        speed = std::max(speed, SweptSpheres::dilution(sphere.radius, cell_size) *
                                    std::max(jet_speed + expansion_speed, buoyant_speed));
    }
    return speed;
}

template <class ValueOf, class Visit>
void ParticleForcing::for_each_covered(const MacGrid& grid, const SampleGrid& sample_grid, const ValueOf& value_of,
                                       const Visit& visit) {
    const std::vector<SourceSphere>& spheres = particles_.spheres();
    values_.resize(spheres.size());
    for (size_t index = 0; index < spheres.size(); ++index)
        values_[index] = value_of(spheres[index], swept_.capsules()[index]);
    parallel_for(swept_.bricks().size(), [&](size_t brick) {
        static thread_local SweptSpheres::Maxima maxima;
        swept_.find_maxima(sample_grid, brick, values_, maxima);
        const CellCoord corner = swept_.bricks()[brick] * brick_side;
        for (int offset = 0; offset < brick_voxels; ++offset) {
            const float value = maxima.value.rows[offset];
            if (value > 0) visit(grid.index(corner + Brick::voxel_at(offset)), value, spheres[maxima.capsule[offset]]);
        }
    });
}

void ParticleForcing::inject(const MacGrid& grid, double time, double seconds, const Vec3& wind, AdvectedFields& fields,
                             ScalarField& target_divergence) {
    using Capsule = SweptSpheres::Capsule;
    if (!sets_velocity_ && !has_heat_ && !has_expansion_) return;
    const SampleGrid centers = SampleGrid::of_voxels(grid, 1);
    swept_.update(centers, sets_velocity_ ? grid.cell_size() / 2 : 0, particles_, time, seconds, walls_);

    const Vec3 common_velocity = velocity_.at(time + seconds / 2);
    for (int axis = 0; sets_velocity_ && axis < 3; ++axis) {
        ScalarField& velocity = fields.velocity[axis];
        const auto weight_of = [](const SourceSphere& /*sphere*/, const Capsule& capsule) { return capsule.dilution; };
        const auto blend = [&](size_t index, float weight, const SourceSphere& sphere) {
            const auto target = static_cast<float>(
                sphere.strength * (common_velocity[axis] + inherit_ * sphere.velocity[axis]) - wind[axis]);
            if (grid.has(index, flag::open_face(axis))) velocity[index] += (target - velocity[index]) * weight;
        };
        for_each_covered(grid, SampleGrid::of_faces(grid, axis), weight_of, blend);
    }
    if (has_heat_) {
        const auto heat_of = [](const SourceSphere& sphere, const Capsule& capsule) {
            return std::abs(sphere.heat) * capsule.dilution;
        };
        for_each_covered(grid, centers, heat_of, [&](size_t index, float heat, const SourceSphere& sphere) {
            float& held = fields.heat[index];
            held = sphere.heat > 0 ? std::max(held, heat) : std::min(held, -heat);
        });
    }
    if (!has_expansion_) return;
    // The whole capsule gives off as much as the particle's sphere would.
    const auto divergence_of = [&](const SourceSphere& sphere, const Capsule& capsule) {
        const double fraction = sphere.radius / (capsule.radius + 0.75 * glm::distance(capsule.from, capsule.to));
        return static_cast<float>(std::abs(sphere.expansion) * capsule.dilution * fraction * grid.cell_size());
    };
    for_each_covered(grid, centers, divergence_of, [&](size_t index, float divergence, const SourceSphere& sphere) {
        target_divergence[index] += std::copysign(divergence, sphere.expansion);
    });
}

}  // namespace plume::air
