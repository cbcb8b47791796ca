#include "sim/colliders/scenery.h"

#include <bit>

#include "sim/colliders/collider.h"

namespace plume {
namespace {

/// Each group costs every particle a grid look-up, so the last one takes all remaining colliders.
constexpr size_t most_zones = 4;
/// A collider this many times smaller than a group's largest starts a new group.
constexpr double zone_size_ratio = 6;
/// Up to this many, testing them all is quicker than a search.
constexpr size_t few_patches = 2;
constexpr size_t most_simple_faces = NearestPoints::capacity;

struct Surface {
    std::vector<Face> faces;
    double extent = 0;
};

Surface surface_of(const Collider& collider, uint32_t index) {
    Surface surface;
    Bounds bounds;
    // A mesh's winding decides which side is its front.
    const bool is_wound = std::holds_alternative<Mesh>(collider.geometry);
    for (const Facet& facet : collider.facets()) {
        if (std::optional<Face> face = Face::of(facet, index)) {
            HalfSpace& plane = face->plane;
            if (is_wound && glm::dot(plane.normal, facet.area_vector()) < 0) plane = {-plane.normal, -plane.offset};
            surface.faces.push_back(*face);
        }
        bounds.grow(facet.bounds());
    }
    surface.extent = largest(bounds.size());
    return surface;
}

std::vector<Zone> zones_of(std::vector<Surface> surfaces, double wanted_reach) {
    std::ranges::stable_sort(surfaces, std::greater{}, &Surface::extent);
    std::vector<Zone> zones;
    for (auto next = surfaces.begin(); next != surfaces.end();) {
        const double smallest = zones.size() + 1 < most_zones ? next->extent / zone_size_ratio : 0;
        std::vector<Patch> patches;
        for (; next != surfaces.end() && next->extent >= smallest; ++next) {
            std::ranges::move(patches_of(next->faces), std::back_inserter(patches));
        }
        zones.emplace_back(std::move(patches), wanted_reach);
    }
    return zones;
}

std::vector<Bounds> boxes_of(const std::vector<Patch>& patches) {
    std::vector<Bounds> boxes(patches.size());
    std::ranges::transform(patches, boxes.begin(), &Patch::bounds);
    return boxes;
}

/// Calls `visit` for each packet of the group that may lie within `radius`, which `visit` may shrink.
template <class Visit>
void visit_near(const Zone& zone, const Vec3& point, const double& radius, const Visit& visit) {
    const auto visit_index = [&](uint32_t patch) { visit(zone.patches[patch]); };
    if (!zone.guide.visit_near(point, radius, visit_index)) zone.tree.visit_near(point, radius, visit_index);
}

}  // namespace

Zone::Zone(std::vector<Patch> zone_patches, double wanted_reach)
    : patches(std::move(zone_patches)), tree(boxes_of(patches)), guide(patches, tree.bounds(), wanted_reach) {}

template <class Part>
double NearestPoints::offer(const Part& part, uint32_t collider, const Vec3& point, double reach) {
    size_t slot = 0;
    while (slot < count_ && entries_[slot].collider != collider) ++slot;
    if (slot == entries_.size()) {
        slot = std::ranges::max_element(entries_, {}, [](const Entry& entry) { return entry.gap.distance; }) -
               entries_.begin();
    }
    const double to_beat = slot < count_ ? entries_[slot].gap.distance : reach;
    const Face::Gap gap = part.gap(point, to_beat);
    if (!(gap.distance < to_beat)) return to_beat;
    entries_[slot] = {collider, gap};
    count_ = std::max(count_, slot + 1);
    return gap.distance;
}

Scenery::Scenery(const std::vector<Collider>& colliders, const std::vector<uint32_t>& members, double wanted_reach) {
    std::vector<Surface> surfaces;
    for (const uint32_t index : members) {
        const Collider& collider = colliders[index];
        if (const std::optional<Plane> plane = collider.endless_plane()) {
            endless_planes_.push_back(
                {HalfSpace::through(plane->center, glm::normalize(plane->normal)), {}, {}, index});
        } else if (const std::optional<Sphere> sphere = collider.sphere()) {
            least_skin_ = std::min(least_skin_, 2e-4 * sphere->radius);
            globes_.push_back({sphere->center, sphere->radius, index});
        } else if (Surface surface = surface_of(collider, index); !surface.faces.empty()) {
            least_skin_ = std::min(least_skin_, 1e-4 * surface.extent);
            surfaces.push_back(std::move(surface));
        }
    }
    size_t faces = endless_planes_.size();
    for (const Surface& surface : surfaces) faces += surface.faces.size();
    if (faces <= most_simple_faces && globes_.empty()) {
        for (const Face& plane : endless_planes_) simple_surfaces_.push_back({plane});
        for (const Surface& surface : surfaces) simple_surfaces_.push_back(surface.faces);
    }
    zones_ = zones_of(std::move(surfaces), wanted_reach);
}

Hit Scenery::first_hit(const Sweep& sweep) const {
    Hit hit;
    const auto test = [&](const Face& face) {
        const double fraction = face.stop(sweep);
        if (fraction < hit.fraction) hit = {&face, fraction};
    };
    for (const Face& plane : endless_planes_) test(plane);
    for (const Globe& globe : globes_) {
        const double fraction = globe.stop(sweep);
        if (fraction < hit.fraction) hit = {nullptr, fraction, &globe};
    }

    const double padding = sweep.skin + sweep.trigger;
    for (const Zone& zone : zones_) {
        const auto test_patch = [&](uint32_t index) {
            const Patch& patch = zone.patches[index];
            for (uint32_t left = patch.suspects(sweep); left != 0; left &= left - 1)
                test(patch.faces()[std::countr_zero(left)]);
        };
        if (zone.patches.size() <= few_patches) {
            for (uint32_t index = 0; index < zone.patches.size(); ++index) test_patch(index);
        } else if (!zone.guide.visit_near(sweep.at(0.5), 0.5 * glm::distance(sweep.from, sweep.to) + padding,
                                          test_patch)) {
            zone.tree.visit_along(sweep, padding, hit.fraction, test_patch);
        }
    }
    return hit;
}

void Scenery::find_nearest(const Vec3& point, double reach, NearestPoints& found) const {
    found.clear();
    for (const Face& plane : endless_planes_) found.offer(plane, plane.collider, point, reach);
    for (const Globe& globe : globes_) found.offer(globe, globe.collider, point, reach);
    for (const Zone& zone : zones_) {
        const bool one_collider = zone.patches.front().collider() == zone.patches.back().collider();
        double radius = reach;
        visit_near(zone, point, radius, [&](const Patch& patch) {
            const double to_beat = found.offer(patch, patch.collider(), point, reach);
            if (one_collider) radius = to_beat;
        });
    }
}

Vec3 Scenery::lifted(const Vec3& point) const {
    const Vec3 rounding = 0x1p-23 * glm::abs(point);
    const double radius = glm::length(rounding);
    Vec3 result = point;
    const auto lift = [&](const Face& face) {
        const double height = face.plane.height(result);
        const double tolerance = glm::dot(rounding, glm::abs(face.plane.normal));
        if (height < 0 && height >= -tolerance && face.inset(result) >= -radius) {
            result = rounded(result + (tolerance - height) * face.plane.normal);
        }
    };
    for (const Face& plane : endless_planes_) lift(plane);
    for (const Globe& globe : globes_) {
        // An emitter computes a point on a sphere in floats, relative to the centre, so the error grows with the radius.
        const double tolerance = 0x1p-22 * (globe.radius + largest(glm::abs(point)));
        const Face::Gap gap = globe.gap(result, tolerance);
        if (gap.distance < tolerance && globe.holds(result)) {
            result = rounded(result - (gap.distance + tolerance) * gap.direction);
        }
    }
    for (const Zone& zone : zones_) {
        visit_near(zone, point, radius, [&](const Patch& patch) { std::ranges::for_each(patch.faces(), lift); });
    }
    return result;
}

}  // namespace plume
