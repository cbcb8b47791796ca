#include "sim/collide/collision_world.h"

#include <bit>

#include "sim/collide/collider.h"

namespace plume {
namespace {

/// Up to this many, testing them all is quicker than a search.
constexpr size_t max_brute_force_packets = 2;
constexpr size_t max_brute_force_spheres = 8;
constexpr size_t max_brute_force_faces = ClosestPoints::capacity;
/// With more packets, the finest grid prunes so much better that it is worth trying before the one that suits the
/// margin.
constexpr size_t max_coarse_packets = 64;

/// The face of `member` that is nearest to `point`, or null if none is within about `max_distance`.
const Face* nearest_face(const CollisionWorld::GroupView& view, const FacetedCollider& member, const Vec3& point,
                         double max_distance) {
    FacePacket::NearestFace nearest{nullptr, static_cast<float>(1.001 * max_distance * max_distance)};
    if (member.packets.size() == 1) {
        member.packets[0].find_nearer(point, nearest);
        return nearest.face;
    }
    double radius = max_distance;
    const auto test = [&](const FacePacket& packet) {
        packet.find_nearer(point, nearest);
        radius = std::sqrt(nearest.distance_squared);
    };
    const auto may_be_nearer = [&](const FacePacket& packet) {
        return squared_distance_to(packet.bounds(), point) <=
               (packet.collider() == member.collider() ? radius * radius : -1);
    };
    if (member.packets.size() > max_coarse_packets) {
        // A list that falls short has usually shrunk the radius for the next search.
        const BroadPhaseGrid::Neighbourhood fine = view.group->grid().around(point);
        fine.visit_near(radius, may_be_nearer, test);
        if (fine.covers(radius)) return nearest.face;
    }
    if (const BroadPhaseGrid::Neighbourhood wide = view.grid->around(point); wide.covers(radius)) {
        wide.visit_near(radius, may_be_nearer, test);
    } else {
        member.bvh.visit_near(point, radius, [&](uint32_t index) { test(member.packets[index]); });
    }
    return nearest.face;
}

}  // namespace

void ClosestPoints::insert(uint32_t collider, const Face::Separation& separation) {
    if (count_ < capacity) {
        entries_[count_++] = {collider, separation};
        return;
    }
    Entry& furthest =
        *std::ranges::max_element(entries_, {}, [](const Entry& entry) { return entry.separation.distance; });
    if (separation.distance < furthest.separation.distance) furthest = {collider, separation};
}

CollisionWorld::CollisionWorld(const std::vector<Collider>& colliders, std::span<const uint32_t> indices,
                               std::vector<GroupView> groups, double max_skin)
    : groups_(std::move(groups)), included_(colliders.size()), min_skin_(std::min(5e-5, max_skin)) {
    std::vector<Bounds> sphere_bounds;
    for (const uint32_t index : indices) {
        included_[index] = true;
        if (const std::optional<Plane> plane = colliders[index].infinite_plane()) {
            infinite_planes_.push_back(
                {HalfSpace::through(plane->center, glm::normalize(plane->normal)), {}, {}, index});
        } else if (const std::optional<Sphere> sphere = colliders[index].sphere()) {
            min_skin_ = std::min(min_skin_, 2e-4 * sphere->radius);
            spheres_.push_back({sphere->center, sphere->radius, index});
            sphere_bounds.push_back({sphere->center - sphere->radius, sphere->center + sphere->radius});
            bounds_.grow(sphere_bounds.back());
        }
    }
    if (spheres_.size() > max_brute_force_spheres) sphere_bvh_.emplace(sphere_bounds);

    std::vector<const FacetedCollider*> faceted;
    size_t face_count = infinite_planes_.size();
    for (const GroupView& view : groups_) {
        bounds_.grow(view.bounds);
        for (const FacetedCollider& member : view.group->members()) {
            if (!included_[member.collider()]) continue;
            min_skin_ = std::min(min_skin_, 1e-4 * member.extent());
            face_count += (member.packets.size() - 1) * FacePacket::capacity + member.packets.back().faces().size();
            faceted.push_back(&member);
        }
    }
    if (face_count > max_brute_force_faces || !spheres_.empty()) return;
    std::ranges::sort(faceted, {}, &FacetedCollider::collider);
    for (const Face& plane : infinite_planes_) brute_force_faces_.emplace_back(&plane, 1);
    for (const FacetedCollider* member : faceted) brute_force_faces_.emplace_back(member->packets[0].faces());
}

template <class Visit>
void CollisionWorld::visit_spheres_near(const Vec3& point, double radius, const Visit& visit) const {
    if (sphere_bvh_) return sphere_bvh_->visit_near(point, radius, [&](uint32_t index) { visit(spheres_[index]); });
    for (const CollisionSphere& sphere : spheres_) visit(sphere);
}

template <class Visit>
void CollisionWorld::visit_members_near(const GroupView& view, const Vec3& point, double radius,
                                        const Visit& visit) const {
    if (view.group->members().size() == 1) {
        if (squared_distance_to(view.bounds, point) <= radius * radius) visit(view.group->members()[0]);
        return;
    }
    view.group->bvh().visit_near(point, radius, [&](uint32_t index) {
        const FacetedCollider& member = view.group->members()[index];
        if (included_[member.collider()]) visit(member);
    });
}

[[gnu::flatten]] void CollisionWorld::sweep_group(const ColliderGroup& group, const Sweep& sweep, SweepHit& hit) const {
    const auto test = [&](const FacePacket& packet) {
        for (uint32_t remaining = packet.candidate_faces(sweep); remaining != 0; remaining &= remaining - 1) {
            const Face& face = packet.faces()[std::countr_zero(remaining)];
            const double fraction = face.time_of_impact(sweep);
            if (fraction < hit.fraction) hit = {&face, fraction};
        }
    };
    if (group.packets().size() <= max_brute_force_packets) {
        for (const FacePacket* packet : group.packets()) {
            if (hit.fraction > 0 && included_[packet->collider()]) test(*packet);
        }
        return;
    }
    const double padding = sweep.skin + sweep.hit_distance;
    double radius = 0.5 * glm::distance(sweep.from, sweep.to) + padding;
    if (const BroadPhaseGrid::Neighbourhood near = group.grid().around(sweep.at(0.5)); near.covers(radius)) {
        const Bounds box = Bounds{glm::min(sweep.from, sweep.to), glm::max(sweep.from, sweep.to)}.padded(padding);
        const auto may_hit = [&](const FacePacket& packet) {
            return included_[packet.collider()] && boxes_overlap(packet.bounds(), box);
        };
        near.visit_near(radius, may_hit, [&](const FacePacket& packet) {
            test(packet);
            if (hit.fraction == 0) radius = -infinity;  // Nothing can be earlier.
        });
        return;
    }
    group.bvh().visit_along(sweep.from, sweep.to, padding, hit.fraction, [&](uint32_t index) {
        const FacetedCollider& member = group.members()[index];
        if (!included_[member.collider()]) return;
        member.bvh.visit_along(sweep.from, sweep.to, padding, hit.fraction,
                               [&](uint32_t packet) { test(member.packets[packet]); });
    });
}

SweepHit CollisionWorld::first_hit(const Sweep& sweep) const {
    SweepHit hit;
    for (const Face& plane : infinite_planes_) {
        const double fraction = plane.time_of_impact(sweep);
        if (fraction < hit.fraction) hit = {&plane, fraction};
    }
    const auto test_sphere = [&](const CollisionSphere& sphere) {
        const double fraction = sphere.time_of_impact(sweep);
        if (fraction < hit.fraction) hit = {nullptr, fraction, &sphere};
    };
    if (sphere_bvh_) {
        sphere_bvh_->visit_along(sweep.from, sweep.to, sweep.skin + sweep.hit_distance, hit.fraction,
                                 [&](uint32_t index) { test_sphere(spheres_[index]); });
    } else {
        for (const CollisionSphere& sphere : spheres_) test_sphere(sphere);
    }
    for (const GroupView& view : groups_) sweep_group(*view.group, sweep, hit);
    return hit;
}

[[gnu::flatten]] void CollisionWorld::find_closest(const Vec3& point, double max_distance, ClosestPoints& found) const {
    found.clear();
    const auto test = [&](const auto& primitive) {
        const Face::Separation separation = primitive.separation(point, max_distance);
        if (separation.distance < max_distance) found.insert(primitive.collider, separation);
    };
    for (const Face& plane : infinite_planes_) test(plane);
    visit_spheres_near(point, max_distance, test);
    for (const GroupView& view : groups_) {
        visit_members_near(view, point, max_distance, [&](const FacetedCollider& member) {
            if (const Face* face = nearest_face(view, member, point, max_distance)) test(*face);
        });
    }
}

Vec3 CollisionWorld::lift_to_front(const Vec3& point) const {
    const Vec3 rounding = 0x1p-23 * glm::abs(point);
    const double radius = glm::length(rounding);
    Vec3 result = point;
    const auto lift = [&](const Face& face) {
        const double height = face.plane.signed_distance(result);
        const double tolerance = glm::dot(rounding, glm::abs(face.plane.normal));
        if (height < 0 && height >= -tolerance && face.edge_distance(result) >= -radius) {
            result = round_to_float(result + (tolerance - height) * face.plane.normal);
        }
    };
    for (const Face& plane : infinite_planes_) lift(plane);
    // An emitter computes a point on a sphere in floats, from the centre, so the error grows with the radius.
    const auto tolerance_for = [&](double size) { return 0x1p-22 * (size + max_component(glm::abs(point))); };
    visit_spheres_near(point, tolerance_for(max_component(bounds_.size())), [&](const CollisionSphere& sphere) {
        const double tolerance = tolerance_for(sphere.radius);
        const Face::Separation separation = sphere.separation(result, tolerance);
        if (separation.distance < tolerance && sphere.contains(result)) {
            result = round_to_float(result - (separation.distance + tolerance) * separation.direction);
        }
    });
    const auto may_touch = [&](const FacePacket& packet) {
        return included_[packet.collider()] && squared_distance_to(packet.bounds(), point) <= radius * radius;
    };
    const auto lift_from_packet = [&](const FacePacket& packet) {
        const uint32_t touching = packet.candidate_faces({point, point, 0, 4 * radius});
        for (uint32_t remaining = touching; remaining != 0; remaining &= remaining - 1)
            lift(packet.faces()[std::countr_zero(remaining)]);
    };
    for (const GroupView& view : groups_) {
        if (const BroadPhaseGrid::Neighbourhood near = view.group->grid().around(point); near.covers(radius)) {
            near.visit_near(radius, may_touch, lift_from_packet);
            continue;
        }
        visit_members_near(view, point, radius, [&](const FacetedCollider& member) {
            member.bvh.visit_near(point, radius, [&](uint32_t index) { lift_from_packet(member.packets[index]); });
        });
    }
    return result;
}

}  // namespace plume
