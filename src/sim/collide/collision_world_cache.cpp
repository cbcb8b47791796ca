#include "sim/collide/collision_world_cache.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "core/parallel.h"
#include "geometry/triangle_mesh.h"
#include "sim/collide/collider.h"
#include "sim/collide/collision_world.h"
#include "sim/collide/deforming/deforming_mesh.h"
#include "sim/collide/kinematic/kinematic_body.h"

namespace plume {
namespace {

/// In m/s. The broad phase is sized for particles up to about this fast; faster ones cost more.
constexpr double typical_speed = 6;
/// Each group costs every particle a grid look-up, so the last of a set takes all its remaining colliders.
constexpr size_t max_groups_per_set = 4;
/// A collider this many times smaller than a group's largest starts a new group.
constexpr double group_size_ratio = 6;
/// Likewise, the last set of a frame takes all remaining values of `affects`.
constexpr size_t max_sets_per_frame = 4;
/// The n-th kinematic body's grids get 1/n of this. A few bodies so have fine grids, a thousand cost little more to
/// build, and adding one leaves those before it as they were.
constexpr double body_grid_cells = 100'000;

/// Partitions `indices` into the classes of an equivalence, in order of their first members.
template <class Equivalent>
std::vector<std::vector<uint32_t>> equivalence_classes(const std::vector<uint32_t>& indices,
                                                       const Equivalent& equivalent) {
    std::vector<std::vector<uint32_t>> classes;
    for (const uint32_t index : indices) {
        const auto found =
            std::ranges::find_if(classes, [&](const auto& other) { return equivalent(other[0], index); });
        (found != classes.end() ? *found : classes.emplace_back()).push_back(index);
    }
    return classes;
}

}  // namespace

CollisionWorldCache::CollisionWorldCache(const std::vector<Collider>& colliders, double steps_per_second, double warmup)
    : colliders_(colliders),
      clock_{warmup, steps_per_second},
      query_radius_(0.5 * typical_speed / steps_per_second),
      frames_(colliders.size()),
      set_indices_(colliders.size()) {
    std::vector<uint32_t> all(colliders.size());
    std::iota(all.begin(), all.end(), 0);
    std::erase_if(all, [&](uint32_t index) { return colliders[index].deforms(); });
    const auto move_alike = [&](uint32_t a, uint32_t b) {
        return (colliders[a].motion.is_static() && colliders[b].motion.is_static()) ||
               colliders[a].motion == colliders[b].motion;
    };
    size_t frame_count = 1;
    for (const std::vector<uint32_t>& members : equivalence_classes(all, move_alike)) {
        const size_t frame = colliders[members[0]].motion.is_static() ? static_frame : frame_count++;
        for (const uint32_t index : members) frames_[index] = frame;
        add_build_sets(members);
    }
}

/// Colliders that differ in `affects` are kept apart where possible, so that particles which pass through one are not
/// made candidates by it.
void CollisionWorldCache::add_build_sets(const std::vector<uint32_t>& frame_colliders) {
    const auto affect_alike = [&](uint32_t a, uint32_t b) {
        return colliders_[a].affects.names == colliders_[b].affects.names;
    };
    std::vector<std::vector<uint32_t>> classes = equivalence_classes(frame_colliders, affect_alike);
    const auto mesh_triangles = [&](const std::vector<uint32_t>& members) {
        size_t count = 0;
        for (const uint32_t index : members) {
            const auto* mesh = std::get_if<Mesh>(&colliders_[index].geometry);
            if (mesh != nullptr && mesh->file.mesh) count += mesh->file.mesh->triangles.size();
        }
        return count;
    };
    std::ranges::stable_sort(classes, std::greater{}, mesh_triangles);
    for (size_t i = 0; i < classes.size(); ++i) {
        if (i < max_sets_per_frame) sets_.emplace_back();
        for (const uint32_t index : classes[i]) {
            sets_.back().colliders.push_back(index);
            set_indices_[index] = sets_.size() - 1;
        }
    }
}

const std::vector<std::shared_ptr<ColliderGroup>>& CollisionWorldCache::groups_of(BuildSet& set) const {
    if (set.groups) return *set.groups;
    std::vector<std::optional<FacetedCollider>> built(set.colliders.size());
    parallel_for(built.size(),
                 [&](size_t i) { built[i] = FacetedCollider::build(colliders_[set.colliders[i]], set.colliders[i]); });
    std::vector<FacetedCollider> faceted;
    for (std::optional<FacetedCollider>& collider : built) {
        if (collider) faceted.push_back(std::move(*collider));
    }
    std::ranges::stable_sort(faceted, std::greater{}, &FacetedCollider::extent);

    const size_t frame = frames_[set.colliders[0]];
    const double max_cells = frame == static_frame ? infinity : body_grid_cells / static_cast<double>(frame);
    auto& groups = set.groups.emplace();
    for (auto next = faceted.begin(); next != faceted.end();) {
        const double smallest = groups.size() + 1 < max_groups_per_set ? next->extent() / group_size_ratio : 0;
        std::vector<FacetedCollider> members;
        for (; next != faceted.end() && next->extent() >= smallest; ++next) members.push_back(std::move(*next));
        groups.push_back(std::make_shared<ColliderGroup>(std::move(members), query_radius_, max_cells));
    }
    return groups;
}

std::shared_ptr<const CollisionWorld> CollisionWorldCache::world_of(std::span<const uint32_t> indices, double margin,
                                                                    double max_skin) {
    std::set<size_t> used_sets;
    for (const uint32_t index : indices) used_sets.insert(set_indices_[index]);
    std::vector<CollisionWorld::GroupView> views;
    for (const size_t set : used_sets) {
        for (const std::shared_ptr<ColliderGroup>& group : groups_of(sets_[set])) {
            Bounds bounds;
            for (const FacetedCollider& member : group->members()) {
                if (std::ranges::binary_search(indices, member.collider())) bounds.grow(member.bvh.bounds());
            }
            if (!bounds.empty()) views.push_back({group, &group->grid_for_margin(margin), bounds});
        }
    }
    std::vector<const BroadPhaseGrid*> grids(views.size());
    std::ranges::transform(views, grids.begin(), &CollisionWorld::GroupView::grid);
    std::shared_ptr<const CollisionWorld>& world =
        worlds_[{std::vector(indices.begin(), indices.end()), grids, max_skin}];
    if (!world) world = std::make_shared<CollisionWorld>(colliders_, indices, std::move(views), max_skin);
    return world;
}

std::shared_ptr<const DeformingMesh> CollisionWorldCache::mesh_of(const std::vector<uint32_t>& indices) {
    std::shared_ptr<const DeformingMesh>& mesh = meshes_[indices];
    if (!mesh) mesh = std::make_shared<const DeformingMesh>(colliders_, indices, clock_);
    return mesh;
}

KinematicBody CollisionWorldCache::body_of(std::span<const uint32_t> indices) {
    std::shared_ptr<const BodyAnimation>& animation = animations_[frames_[indices[0]]];
    if (!animation) animation = std::make_shared<BodyAnimation>(colliders_[indices[0]].motion);
    return {animation, world_of(indices, 0)};
}

}  // namespace plume
