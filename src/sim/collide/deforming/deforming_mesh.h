#pragma once

#include <span>

#include "core/recent_cache.h"
#include "geometry/rigid_motion.h"
#include "sim/clock.h"
#include "sim/collide/deforming/swept_mesh.h"

namespace plume {

class AnimatedSurface;
struct Collider;

/// Colliders that deform, as one mesh. Its BVH is built once, and refitted to each interval.
class DeformingMesh {
public:
    /// Takes the `colliders` at `indices`.
    DeformingMesh(std::span<const Collider> colliders, std::span<const uint32_t> indices, Clock clock = {0, 1});

    std::vector<Vec3> vertices_at(double time) const;
    SweptMesh sweep(TimeRange interval) const;
    /// Over the whole step that starts at this time. Any thread may call it.
    std::shared_ptr<const SweptMesh> step_from(double start_time) const;

private:
    struct Member {
        std::shared_ptr<const AnimatedSurface> surface;
        AnimatedTransform transform;
    };

    Clock clock_;
    std::vector<Member> members_;
    std::shared_ptr<const SweptMesh::Topology> topology_;
    std::optional<Bvh> tree_;
    RecentCache<std::vector<Vec3>> poses_{3};
    RecentCache<SweptMesh> steps_{2};
};

}  // namespace plume
