#pragma once

#include "sim/collide/deforming/swept_mesh.h"

namespace plume {

/// Moves a point on from a hit with a `SweptMesh`. It first rides with the triangle to the end of its time, and then
/// slides over the mesh as that is posed then. Every leg is swept, and ends on floats, so nothing crosses the mesh.
class SurfacePath {
public:
    /// The point is held `skin` metres off the surface.
    SurfacePath(const SweptMesh& mesh, double skin, double end_fraction)
        : mesh_(mesh), skin_(skin), end_fraction_(end_fraction) {}

    /// A point of the sweep shortly before its hit.
    SweptMesh::Waypoint before_hit(const SweptMesh::Waypoint& from, const SweptMesh::Waypoint& to,
                                   const SweptMesh::Hit& hit) const;
    /// Follows `anchor` from a point beside it, and gives way to other triangles. Nothing if they leave no room.
    std::optional<Vec3> ride(SweptMesh::Waypoint from, const SweptMesh::Anchor& anchor);
    /// Goes from the result of `ride` towards `target`. `blocker` gets the last surface in the way, if any.
    Vec3 slide(const Vec3& from, Vec3 target, std::optional<SweptMesh::Anchor>& blocker);

private:
    /// A triangle that the point must end in front of.
    struct Constraint {
        uint32_t triangle;
        Vec3 normal;
        double offset;
    };
    static constexpr size_t max_constraints = 12;

    /// Returns false if it was there already.
    bool constrain(const SweptMesh::Anchor& anchor);
    Vec3 satisfy_constraints(Vec3 point) const;
    Vec3 beside(const SweptMesh::Anchor& anchor) const;

    const SweptMesh& mesh_;
    double skin_;
    double end_fraction_;
    std::array<Constraint, max_constraints> constraints_;
    size_t constraint_count_ = 0;
};

}  // namespace plume
