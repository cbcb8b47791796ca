#include "sim/collide/deforming/surface_path.h"

#include <span>

#include "sim/collide/narrow_phase/face.h"

namespace plume {

SweptMesh::Waypoint SurfacePath::before_hit(const SweptMesh::Waypoint& from, const SweptMesh::Waypoint& to,
                                            const SweptMesh::Hit& hit) const {
    const Vec3 surface_move = mesh_.position_of(hit.anchor, to.fraction) - mesh_.position_of(hit.anchor, from.fraction);
    const double length = glm::length(to.position - from.position - surface_move);
    return hit.progress * length > 0.25 * skin_ ? from.towards(to, hit.progress - 0.25 * skin_ / length) : from;
}

Vec3 SurfacePath::offset_point(const SweptMesh::Anchor& anchor) const {
    return mesh_.position_of(anchor, end_fraction_) + skin_ * mesh_.normal_of(anchor, end_fraction_);
}

bool SurfacePath::constrain(const SweptMesh::Anchor& anchor) {
    const auto known = std::span(constraints_).first(constraint_count_);
    if (constraint_count_ == max_constraints || std::ranges::count(known, anchor.triangle, &Constraint::triangle) > 0)
        return false;
    const Vec3 normal = mesh_.normal_of(anchor, end_fraction_);
    constraints_[constraint_count_++] = {anchor.triangle, normal, glm::dot(normal, offset_point(anchor))};
    return true;
}

/// Alternating projections onto the half-spaces. Later rounds are over-relaxed, which converges much sooner in a narrow
/// wedge. If it does not converge, the point is only rounded.
Vec3 SurfacePath::satisfy_constraints(Vec3 point) const {
    constexpr int plain_rounds = 3;
    constexpr int max_rounds = 32;
    const Vec3 start = point;
    for (int round = 0; round < max_rounds; ++round) {
        bool is_satisfied = true;
        for (const Constraint& constraint : std::span(constraints_).first(constraint_count_)) {
            const double depth = constraint.offset - glm::dot(constraint.normal, point);
            if (depth < 0.25 * skin_) continue;
            point += (round < plain_rounds ? 1 : 1.9) * depth * constraint.normal;
            is_satisfied = false;
        }
        if (is_satisfied) return round_to_float(point);
    }
    return round_to_float(start);
}

std::optional<Vec3> SurfacePath::follow(SweptMesh::Waypoint from, const SweptMesh::Anchor& anchor) {
    constexpr int max_attempts = 16;
    constrain(anchor);
    Vec3 target = offset_point(anchor);
    for (int attempt = 0; attempt < max_attempts; ++attempt) {
        const SweptMesh::Waypoint to{satisfy_constraints(target), end_fraction_};
        const std::optional<SweptMesh::Hit> hit = mesh_.first_hit(from, to);
        if (!hit) return to.position;
        if (constrain(hit->anchor)) continue;
        // The end is in front of that triangle but the path crosses it, so the point follows that triangle instead.
        from = before_hit(from, to, *hit);
        target = offset_point(hit->anchor);
    }
    return std::nullopt;
}

Vec3 SurfacePath::slide(const Vec3& from, Vec3 target, std::optional<SweptMesh::Anchor>& blocker) {
    constexpr int max_attempts = 4;
    SweptMesh::Waypoint reached{from, end_fraction_};
    for (int attempt = 0; attempt < max_attempts; ++attempt) {
        const SweptMesh::Waypoint to{satisfy_constraints(target), end_fraction_};
        const std::optional<SweptMesh::Hit> hit = mesh_.first_hit(reached, to);
        if (!hit) return to.position;
        blocker = hit->anchor;
        constrain(hit->anchor);
        reached = before_hit(reached, to, *hit);
        target = to.position;
    }
    return from;
}

}  // namespace plume
