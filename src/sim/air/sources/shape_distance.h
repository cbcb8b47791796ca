#pragma once

#include <memory>
#include <optional>

#include "sim/air/sources/triangle_set.h"
#include "sim/emit/shapes/shape.h"

namespace plume::air {

class MeshDistance;

/// The bounds of an emitter shape, round its own origin.
Bounds shape_bounds(const Shape& shape);

/// The signed distance function of an emitter shape, in its own frame and in metres. It is negative only inside a
/// solid.
class ShapeDistance {
public:
    /// `cell` is the side of the air's cells. `is_on_wall` says that a model is also a wall, and so burns on its
    /// outside.
    ShapeDistance(const Shape& shape, double cell, bool is_on_wall = false);

    /// If this is not null, only the sizes below may be asked for: surface_splats.h gives the distances.
    const AnimatedSurface* model() const;
    bool is_on_wall() const { return is_on_wall_; }

    const Bounds& bounds() const { return bounds_; }
    /// The radius of the largest ball that fits inside: 0 for a surface, a curve or a point.
    double inradius() const { return inradius_; }
    /// A thinner shape is grown to this half thickness, or it would slip between the centres of the cells.
    double min_half_thickness() const { return min_half_thickness_; }
    /// Whether it is a solid or a surface that a collider could share.
    bool can_be_collider() const;

    /// May leave out the parts of the shape that are further than `limit` from `center`. A mesh gives `infinity` beyond
    /// two cells.
    void evaluate(const Column3& points, size_t count, const Vec3& center, double limit, Column& distances) const;
    /// Conservative: false only if the shape is further than `distance` from `point`.
    bool may_be_within(const Vec3& point, double distance) const;
    /// `point` itself, if it is inside a solid.
    Vec3 closest_point(const Vec3& point) const;

    struct Segment {
        Vec3 from;
        Vec3 to;
    };

private:
    void evaluate_primitive(const Column3& points, size_t count, Column& distances) const;

    Shape shape_;
    double cell_;
    bool is_on_wall_;
    Bounds bounds_;
    double inradius_ = 0;
    double min_half_thickness_;
    std::shared_ptr<const MeshDistance> mesh_;
    std::vector<Segment> segments_;  ///< Of a line. A point and a ring's spokes are segments of no length.
    std::optional<Bvh> segment_bvh_;
};

}  // namespace plume::air
