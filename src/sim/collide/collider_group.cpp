#include "sim/collide/collider_group.h"

#include <numbers>

#include "sim/collide/collider.h"

namespace plume {
namespace {

std::vector<Bounds> bounds_of_members(const std::vector<FacetedCollider>& members) {
    std::vector<Bounds> boxes(members.size());
    std::ranges::transform(members, boxes.begin(), [](const FacetedCollider& member) { return member.bvh.bounds(); });
    return boxes;
}

std::vector<const FacePacket*> packets_of_members(const std::vector<FacetedCollider>& members) {
    std::vector<const FacePacket*> packets;
    for (const FacetedCollider& member : members) {
        for (const FacePacket& packet : member.packets) packets.push_back(&packet);
    }
    return packets;
}

}  // namespace

std::optional<FacetedCollider> FacetedCollider::build(const Collider& collider, uint32_t index) {
    if (std::holds_alternative<Sphere>(collider.geometry)) return std::nullopt;
    // A mesh's winding decides which side is its front.
    const bool uses_winding = std::holds_alternative<Mesh>(collider.geometry);
    std::vector<FacePacket> built = build_packets(collider.facets(), index, uses_winding);
    if (built.empty()) return std::nullopt;
    std::vector<Bounds> boxes(built.size());
    std::ranges::transform(built, boxes.begin(), &FacePacket::bounds);
    return FacetedCollider{std::move(built), Bvh(boxes)};
}

ColliderGroup::ColliderGroup(std::vector<FacetedCollider> members, double query_radius, double max_cells)
    : members_(std::move(members)),
      bvh_(bounds_of_members(members_)),
      packets_(packets_of_members(members_)),
      query_radius_(query_radius),
      max_cells_(max_cells),
      grid_(packets_, bvh_.bounds(), query_radius, max_cells) {}

const BroadPhaseGrid& ColliderGroup::grid_for_margin(double margin) {
    const double wanted = std::min(query_radius_ + margin, BroadPhaseGrid::max_query_radius(bvh_.bounds()));
    if (wanted <= grid_.query_radius()) return grid_;
    double radius = query_radius_;
    while (radius < wanted) radius *= std::numbers::sqrt2;
    return wider_grids_.try_emplace(radius, packets_, bvh_.bounds(), radius, max_cells_).first->second;
}

}  // namespace plume
