#pragma once

#include "sim/collide/deforming/swept_mesh.h"

namespace plume {

/// Collide and slide against a `SweptMesh`. After a hit, a point follows the triangle until `end_fraction`, and then
/// slides over the mesh in that pose. Every segment is swept, and ends on floats, so nothing tunnels.
class SurfacePath {
public:
    /// The point is held `skin` metres off the surface.
    SurfacePath(const SweptMesh& mesh, double skin, double end_fraction)
        : mesh_(mesh), skin_(skin), end_fraction_(end_fraction) {}

    /// A point of the sweep shortly before its hit.
    SweptMesh::Waypoint before_hit(const SweptMesh::Waypoint& from, const SweptMesh::Waypoint& to,
                                   const SweptMesh::Hit& hit) const;
    /// Carries a point near `anchor` along with it, pushed aside by any other triangles. Nothing if they crush it.
    std::optional<Vec3> follow(SweptMesh::Waypoint from, const SweptMesh::Anchor& anchor);
    /// Goes from the result of `follow` towards `target`. `blocker` gets the last surface in the way, if any.
    Vec3 slide(const Vec3& from, Vec3 target, std::optional<SweptMesh::Anchor>& blocker);

private:
    /// A triangle that the point must end in front of.
    struct Constraint {
        uint32_t triangle;
        Vec3 normal;
        double offset;
    };
    static constexpr size_t max_constraints = 12;

    /// Adds a constraint for the triangle. Returns false if it has one already, or if there are too many.
    bool constrain(const SweptMesh::Anchor& anchor);
    Vec3 satisfy_constraints(Vec3 point) const;
    /// One skin off the anchor, at `end_fraction_`.
    Vec3 offset_point(const SweptMesh::Anchor& anchor) const;

    const SweptMesh& mesh_;
    double skin_;
    double end_fraction_;
    std::array<Constraint, max_constraints> constraints_;
    size_t constraint_count_ = 0;
};

}  // namespace plume
