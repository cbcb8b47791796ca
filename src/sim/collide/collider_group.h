#pragma once

#include <map>
#include <optional>
#include <vector>

#include "geometry/bvh.h"
#include "sim/collide/broad_phase/grid.h"

namespace plume {

struct Collider;

/// The faces of one collider, in packets under a BVH.
struct FacetedCollider {
    /// Nothing for an infinite plane, a sphere, or a collider whose facets are all degenerate.
    static std::optional<FacetedCollider> build(const Collider& collider, uint32_t index);

    uint32_t collider() const { return packets[0].collider(); }
    double extent() const { return max_component(bvh.bounds().size()); }

    std::vector<FacePacket> packets;
    Bvh bvh;
};

/// Colliders of similar size, which share a grid. One grid could not serve both a wide floor and a thin pipe.
class ColliderGroup {
public:
    /// The first grid has about `max_cells` cells at most, and is sized for queries of `query_radius`.
    ColliderGroup(std::vector<FacetedCollider> members, double query_radius, double max_cells);
    ColliderGroup(const ColliderGroup&) = delete;
    ColliderGroup& operator=(const ColliderGroup&) = delete;

    const std::vector<FacetedCollider>& members() const { return members_; }
    /// Over the members. With theirs, it makes a two-level BVH.
    const Bvh& bvh() const { return bvh_; }
    /// Those of all the members.
    const std::vector<const FacePacket*>& packets() const { return packets_; }
    /// The finest grid.
    const BroadPhaseGrid& grid() const { return grid_; }

    /// A grid for queries that reach `margin` further, which lives as long as the group. Radii are rounded up to a
    /// geometric series, so any number of margins share a few grids. Not thread-safe.
    const BroadPhaseGrid& grid_for_margin(double margin);

private:
    std::vector<FacetedCollider> members_;
    Bvh bvh_;
    std::vector<const FacePacket*> packets_;
    double query_radius_;
    double max_cells_;
    BroadPhaseGrid grid_;
    std::map<double, BroadPhaseGrid> wider_grids_;  ///< By their query radius.
};

}  // namespace plume
