#include "sim/collide/collision_world.h"

#include <bit>

#include "sim/collide/collider.h"

namespace plume {
namespace {

/// Each group costs every particle a grid look-up, so the last one takes all remaining colliders.
constexpr size_t max_groups = 4;
/// A collider this many times smaller than a group's largest starts a new group.
constexpr double group_size_ratio = 6;
/// Up to this many, testing them all is quicker than a search.
constexpr size_t max_brute_force_packets = 2;
constexpr size_t max_brute_force_faces = ClosestPoints::capacity;

struct ColliderFaces {
    std::vector<Face> faces;
    double extent = 0;
};

ColliderFaces collider_faces(const Collider& collider, uint32_t index) {
    ColliderFaces surface;
    Bounds bounds;
    // A mesh's winding decides which side is its front.
    const bool uses_winding = std::holds_alternative<Mesh>(collider.geometry);
    for (const Facet& facet : collider.facets()) {
        if (std::optional<Face> face = Face::from_facet(facet, index)) {
            HalfSpace& plane = face->plane;
            if (uses_winding && glm::dot(plane.normal, facet.area_vector()) < 0) plane = {-plane.normal, -plane.offset};
            surface.faces.push_back(*face);
        }
        bounds.grow(facet.bounds());
    }
    surface.extent = max_component(bounds.size());
    return surface;
}

std::vector<ColliderGroup> build_groups(std::vector<ColliderFaces> surfaces, double query_radius) {
    std::ranges::stable_sort(surfaces, std::greater{}, &ColliderFaces::extent);
    std::vector<ColliderGroup> groups;
    for (auto next = surfaces.begin(); next != surfaces.end();) {
        const double smallest = groups.size() + 1 < max_groups ? next->extent / group_size_ratio : 0;
        std::vector<FacePacket> packets;
        for (; next != surfaces.end() && next->extent >= smallest; ++next) {
            std::ranges::move(build_packets(next->faces), std::back_inserter(packets));
        }
        groups.emplace_back(std::move(packets), query_radius);
    }
    return groups;
}

std::vector<Bounds> packet_bounds(const std::vector<FacePacket>& packets) {
    std::vector<Bounds> boxes(packets.size());
    std::ranges::transform(packets, boxes.begin(), &FacePacket::bounds);
    return boxes;
}

/// Calls `visit` for each packet of the group that may lie within `radius`, which `visit` may shrink.
template <class Visit>
void visit_near(const ColliderGroup& group, const Vec3& point, const double& radius, const Visit& visit) {
    const auto visit_index = [&](uint32_t packet) { visit(group.packets[packet]); };
    if (!group.grid.visit_near(point, radius, visit_index)) group.bvh.visit_near(point, radius, visit_index);
}

}  // namespace

ColliderGroup::ColliderGroup(std::vector<FacePacket> group_packets, double query_radius)
    : packets(std::move(group_packets)), bvh(packet_bounds(packets)), grid(packets, bvh.bounds(), query_radius) {}

template <class Primitive>
double ClosestPoints::insert(const Primitive& primitive, uint32_t collider, const Vec3& point, double max_distance) {
    size_t slot = 0;
    while (slot < count_ && entries_[slot].collider != collider) ++slot;
    if (slot == entries_.size()) {
        slot = std::ranges::max_element(entries_, {}, [](const Entry& entry) { return entry.separation.distance; }) -
               entries_.begin();
    }
    const double best_distance = slot < count_ ? entries_[slot].separation.distance : max_distance;
    const Face::Separation separation = primitive.separation(point, best_distance);
    if (!(separation.distance < best_distance)) return best_distance;
    entries_[slot] = {collider, separation};
    count_ = std::max(count_, slot + 1);
    return separation.distance;
}

CollisionWorld::CollisionWorld(const std::vector<Collider>& colliders, const std::vector<uint32_t>& indices,
                               double query_radius) {
    std::vector<ColliderFaces> surfaces;
    for (const uint32_t index : indices) {
        const Collider& collider = colliders[index];
        if (const std::optional<Plane> plane = collider.infinite_plane()) {
            infinite_planes_.push_back(
                {HalfSpace::through(plane->center, glm::normalize(plane->normal)), {}, {}, index});
        } else if (const std::optional<Sphere> sphere = collider.sphere()) {
            min_skin_ = std::min(min_skin_, 2e-4 * sphere->radius);
            spheres_.push_back({sphere->center, sphere->radius, index});
        } else if (ColliderFaces surface = collider_faces(collider, index); !surface.faces.empty()) {
            min_skin_ = std::min(min_skin_, 1e-4 * surface.extent);
            surfaces.push_back(std::move(surface));
        }
    }
    size_t faces = infinite_planes_.size();
    for (const ColliderFaces& surface : surfaces) faces += surface.faces.size();
    if (faces <= max_brute_force_faces && spheres_.empty()) {
        for (const Face& plane : infinite_planes_) brute_force_faces_.push_back({plane});
        for (const ColliderFaces& surface : surfaces) brute_force_faces_.push_back(surface.faces);
    }
    groups_ = build_groups(std::move(surfaces), query_radius);
}

SweepHit CollisionWorld::first_hit(const Sweep& sweep) const {
    SweepHit hit;
    const auto test = [&](const Face& face) {
        const double fraction = face.time_of_impact(sweep);
        if (fraction < hit.fraction) hit = {&face, fraction};
    };
    for (const Face& plane : infinite_planes_) test(plane);
    for (const CollisionSphere& sphere : spheres_) {
        const double fraction = sphere.time_of_impact(sweep);
        if (fraction < hit.fraction) hit = {nullptr, fraction, &sphere};
    }

    const double padding = sweep.skin + sweep.hit_distance;
    for (const ColliderGroup& group : groups_) {
        const auto test_packet = [&](uint32_t index) {
            const FacePacket& packet = group.packets[index];
            for (uint32_t remaining = packet.candidate_faces(sweep); remaining != 0; remaining &= remaining - 1)
                test(packet.faces()[std::countr_zero(remaining)]);
        };
        if (group.packets.size() <= max_brute_force_packets) {
            for (uint32_t index = 0; index < group.packets.size(); ++index) test_packet(index);
        } else if (!group.grid.visit_near(sweep.at(0.5), 0.5 * glm::distance(sweep.from, sweep.to) + padding,
                                          test_packet)) {
            group.bvh.visit_along(sweep.from, sweep.to, padding, hit.fraction, test_packet);
        }
    }
    return hit;
}

void CollisionWorld::find_closest(const Vec3& point, double max_distance, ClosestPoints& found) const {
    found.clear();
    for (const Face& plane : infinite_planes_) found.insert(plane, plane.collider, point, max_distance);
    for (const CollisionSphere& sphere : spheres_) found.insert(sphere, sphere.collider, point, max_distance);
    for (const ColliderGroup& group : groups_) {
        const bool one_collider = group.packets.front().collider() == group.packets.back().collider();
        double radius = max_distance;
        visit_near(group, point, radius, [&](const FacePacket& packet) {
            const double best_distance = found.insert(packet, packet.collider(), point, max_distance);
            if (one_collider) radius = best_distance;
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
    for (const CollisionSphere& sphere : spheres_) {
        // An emitter computes a point on a sphere in floats, relative to the centre, so the error grows with the
        // radius.
        const double tolerance = 0x1p-22 * (sphere.radius + max_component(glm::abs(point)));
        const Face::Separation separation = sphere.separation(result, tolerance);
        if (separation.distance < tolerance && sphere.contains(result)) {
            result = round_to_float(result - (separation.distance + tolerance) * separation.direction);
        }
    }
    for (const ColliderGroup& group : groups_) {
        visit_near(group, point, radius,
                   [&](const FacePacket& packet) { std::ranges::for_each(packet.faces(), lift); });
    }
    return result;
}

}  // namespace plume
