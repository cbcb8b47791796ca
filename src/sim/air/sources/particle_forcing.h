#pragma once

#include <optional>
#include <vector>

#include "core/math/spline.h"
#include "sim/air/solver/advection.h"
#include "sim/air/sources/swept_spheres.h"

namespace plume::air {

/// Applies the velocity, heat and expansion of a source's particles to the air's grid. Where their spheres overlap,
/// the strongest acts.
class ParticleForcing {
public:
    /// `particles` and `walls` must outlive it.
    ParticleForcing(const AirSource& settings, const ParticleSource& particles, std::span<const SourceWall> walls);

    /// These two are as those of `SourceState`.
    double estimated_speed(double time, double cell_size) const;
    void inject(const MacGrid& grid, double time, double seconds, const Vec3& wind, AdvectedFields& fields,
                ScalarField& target_divergence);
    /// The bricks of cells that the last `inject` wrote in.
    const std::vector<glm::ivec3>& written_bricks() const { return swept_.bricks(); }

private:
    /// Sets `values_` to `value_of(sphere, capsule)`, and calls `visit(index, maximum, sphere)` from many threads for
    /// each point of the sample grid that a capsule holds.
    template <class ValueOf, class Visit>
    void for_each_covered(const MacGrid& grid, const SampleGrid& sample_grid, const ValueOf& value_of,
                          const Visit& visit);

    const ParticleSource& particles_;
    std::span<const SourceWall> walls_;
    bool sets_velocity_;
    bool has_heat_;
    bool has_expansion_;
    Spline velocity_;
    double inherit_;
    SweptSpheres swept_;
    std::vector<float> values_;
};

}  // namespace plume::air
