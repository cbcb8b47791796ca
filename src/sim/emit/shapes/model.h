#pragma once

#include <memory>

#include "core/recent_cache.h"
#include "geometry/model/animated_surface.h"
#include "sim/clock.h"
#include "sim/emit/shapes/area_sampler.h"
#include "sim/particles/block.h"

namespace plume {

/// The instant of a newborn particle's birth.
struct BirthInstant {
    int64_t step;
    double tick;  ///< Within that step, ends included.

    static BirthInstant of(const Block& block, size_t row, const Clock& clock) {
        return {int64_t{block.first_step[row]} - 1,
                static_cast<double>(block.first_step[row]) - block.first_age[row] * clock.steps_per_second};
    }
};

/// Spreads newborn particles over a model's surface, as it is posed at each birth. A rigid one is posed exactly; one
/// that deforms is posed a few times in each step, and its vertices move in straight lines between.
class SurfaceSampler {
public:
    SurfaceSampler(std::shared_ptr<const AnimatedSurface> surface, Clock clock, int poses_per_step);

    /// `block` must have its birth times. `velocities` are the surface's own, and may be null.
    void sample(const Rng& rng, const Block& block, Column3& positions, Column3& normals, Column3* velocities) const;

private:
    struct PosedMesh {
        TriangleMesh mesh;
        AreaSampler areas;
    };
    struct SurfacePoint {
        Vec3 position, normal, velocity;
    };

    std::shared_ptr<const PosedMesh> pose(int64_t step, int index) const;
    SurfacePoint rigid_point(const Vec3& random, double time, bool needs_velocity) const;

    std::shared_ptr<const AnimatedSurface> surface_;
    Clock clock_;
    int poses_per_step_;
    std::optional<AreaSampler> rigid_areas_;
    RecentCache<PosedMesh> poses_{12};
};

}  // namespace plume
