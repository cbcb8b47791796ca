#pragma once

#include <span>
#include <vector>

#include "sim/air/sources/sample_grid.h"
#include "sim/air/sources/shape_distance.h"
#include "sim/air/sources/source_walls.h"

namespace plume::air {

/// A source's shape at one instant of a sweep.
struct Placement {
    Pose pose;
    double radius = 0;  ///< Grows the shape. A plain sphere is a point with a radius.
    double time = 0;    ///< Matters only to a model, which is never taken to be unchanged.

    bool operator==(const Placement& other) const {
        return pose.rotation == other.pose.rotation && pose.translation == other.pose.translation &&
               radius == other.radius;
    }
};

/// The narrow-band level set of a shape that is swept through a substep, on a sample grid. The cells that a wall hides
/// from the shape are left out. It is rebuilt only when the shape or a wall near it has moved.
class SweptShape {
public:
    struct SampledBrick {
        glm::ivec3 coord;
        /// Signed, in metres, from the shape after it has been thickened. `infinity` behind a wall.
        Brick distance;
    };

    /// `shape` must outlive it.
    explicit SweptShape(const ShapeDistance& shape);

    /// The radius of the largest ball inside the thickened shape.
    double half_thickness(double radius) const {
        return std::max(shape_->inradius() + radius, shape_->min_half_thickness());
    }

    /// Keeps the bricks that have a point within `band` metres of any placement. The walls are posed at `time`.
    void update(const SampleGrid& sample_grid, std::span<const Placement> placements, double band,
                std::span<const SourceWall> walls, double time);
    const std::vector<SampledBrick>& bricks() const { return bricks_; }

private:
    struct NearbyWall;

    double padding(const Placement& placement) const {
        return half_thickness(placement.radius) - shape_->inradius() - placement.radius;
    }
    Vec3 closest_point(const Placement& placement, const Vec3& local_point) const;
    Vec3 pulled_inward(const Placement& placement, const Vec3& local_point) const;
    NearbyWall classify(const PosedWall& wall) const;
    double reach_past_walls(const Vec3& cell_center, std::span<const Placement* const> placements,
                            std::span<const NearbyWall* const> walls) const;
    bool sample_brick(std::span<const NearbyWall> walls, SampledBrick& brick) const;
    void apply_walls(std::span<const Placement* const> placements, std::span<const NearbyWall> walls,
                     SampledBrick& brick) const;

    const ShapeDistance* shape_;
    std::vector<Vec3> surface_points_;  ///< A few, all round the shape.
    SampleGrid sample_grid_;
    std::vector<Placement> placements_;
    double band_ = 0;
    bool has_moving_wall_ = false;
    std::vector<SampledBrick> bricks_;
};

}  // namespace plume::air
