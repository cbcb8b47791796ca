#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "core/math/vectors.h"
#include "sim/clock.h"

namespace plume {

struct BodyAnimation;
class BroadPhaseGrid;
struct Collider;
class ColliderGroup;
class CollisionWorld;
class DeformingMesh;
struct KinematicBody;

/// Makes the `CollisionWorld`s of one simulation. Each collider's faces, BVH and grid are built once, on first use,
/// and are shared by every world that includes it. How colliders are grouped does not depend on the emitters, so adding
/// one leaves the others' particles as they were.
class CollisionWorldCache {
public:
    /// `colliders` must outlive the cache, but not the worlds.
    CollisionWorldCache(const std::vector<Collider>& colliders, double steps_per_second, double warmup = 0);

    static constexpr size_t static_frame = 0;
    /// Equal for colliders that move alike. Not for one that deforms.
    size_t frame_of(uint32_t collider) const { return frames_[collider]; }

    /// The colliders at `indices`, which are ascending and of one frame. Queries that reach `margin` beyond a typical
    /// step are the quickest. Its skin is no thicker than `max_skin`, except where floats demand it.
    std::shared_ptr<const CollisionWorld> world_of(std::span<const uint32_t> indices, double margin,
                                                   double max_skin = infinity);
    /// Likewise for colliders that move, with their animation.
    KinematicBody body_of(std::span<const uint32_t> indices);
    /// Likewise for colliders that deform.
    std::shared_ptr<const DeformingMesh> mesh_of(const std::vector<uint32_t>& indices);

private:
    /// A world's colliders, the grids of its groups, and its `max_skin`.
    using WorldKey = std::tuple<std::vector<uint32_t>, std::vector<const BroadPhaseGrid*>, double>;
    /// Colliders of one frame that are built together, and then divided into groups by size.
    struct BuildSet {
        std::vector<uint32_t> colliders;
        std::optional<std::vector<std::shared_ptr<ColliderGroup>>> groups;
    };

    void add_build_sets(const std::vector<uint32_t>& frame_colliders);
    const std::vector<std::shared_ptr<ColliderGroup>>& groups_of(BuildSet& set) const;

    const std::vector<Collider>& colliders_;
    Clock clock_;
    double query_radius_;
    std::vector<size_t> frames_;       ///< For each collider.
    std::vector<size_t> set_indices_;  ///< For each collider.
    std::vector<BuildSet> sets_;
    std::map<WorldKey, std::shared_ptr<const CollisionWorld>> worlds_;
    std::map<size_t, std::shared_ptr<const BodyAnimation>> animations_;  ///< By frame.
    std::map<std::vector<uint32_t>, std::shared_ptr<const DeformingMesh>> meshes_;
};

}  // namespace plume
