#pragma once

#include <span>
#include <vector>

#include "sim/air/sources/particle_source.h"
#include "sim/air/sources/sample_grid.h"
#include "sim/air/sources/source_walls.h"

namespace plume::air {

/// The capsules that particles sweep in a substep, sorted into the bricks of a sample grid.
class SweptSpheres {
public:
    struct Capsule {
        Vec3 from;
        Vec3 to;
        double radius;  ///< No less than the sample grid can resolve.
        /// The particle's cross-section over the capsule's. Scaling its values by this conserves the amount in a thin
        /// trail that has been widened.
        float dilution;
    };

    /// For each point of a brick: the greatest value that a capsule holds there, and that capsule's index. Of equals,
    /// the youngest wins.
    struct Maxima {
        Column value;
        UintColumn capsule;
    };

    /// The fraction of a sphere's amount that is left after it is widened for a sample grid of this spacing.
    static float dilution(double radius, double spacing);

    /// The bricks also serve a sample grid that is shifted by up to `max_shift` metres. `source` and `walls` must
    /// outlive the calls that follow.
    void update(const SampleGrid& sample_grid, double max_shift, const ParticleSource& source, double time,
                double seconds, std::span<const SourceWall> walls);

    /// One for each of the source's spheres.
    const std::vector<Capsule>& capsules() const { return capsules_; }
    /// The coordinates of the bricks that they may reach. `find_maxima` takes an index into this.
    const std::vector<glm::ivec3>& bricks() const { return coords_; }

    /// `values` has one for each capsule, and none below 0. They fade out over the sample grid's spacing at a capsule's
    /// edge, and are 0 behind a wall. Many threads may call it at once.
    void find_maxima(const SampleGrid& sample_grid, size_t brick, std::span<const float> values, Maxima& maxima) const;

private:
    struct Overlap {
        uint32_t slot;  ///< Of a brick, among all of the sample grid's.
        uint32_t capsule;
    };

    void sort_by_brick(const glm::ivec3& counts);
    void hide_behind(const PosedWall& wall, const SampleGrid& sample_grid, size_t brick, Maxima& maxima) const;

    const ParticleSource* source_ = nullptr;
    std::vector<PosedWall> walls_;
    std::vector<Capsule> capsules_;
    std::vector<Overlap> overlaps_;
    std::vector<size_t> slot_ends_;
    std::vector<uint32_t> sorted_;  ///< The capsules of the overlaps, by brick.
    std::vector<glm::ivec3> coords_;
    std::vector<size_t> starts_;  ///< In `sorted_`, for each brick and one more.
};

}  // namespace plume::air
