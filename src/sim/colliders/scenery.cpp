#include "sim/colliders/scenery.h"

#include "sim/colliders/collider.h"

namespace plume {
namespace {

/// Each zone costs every particle a look-up, so the last takes all the colliders that are left.
constexpr size_t most_zones = 4;
/// A collider this many times smaller than a zone's first starts another.
constexpr double zone_size_ratio = 6;

struct Surface {
    std::vector<Face> faces;
    double extent = 0;
};

Surface surface_of(const Collider& collider, uint32_t index) {
    Surface surface;
    Bounds bounds;
    for (const Facet& facet : std::visit([](const auto& shape) { return shape.facets(); }, collider.geometry)) {
        if (const std::optional<Face> face = Face::of(facet, index)) surface.faces.push_back(*face);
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
        std::vector<Face> faces;
        for (; next != surfaces.end() && next->extent >= smallest; ++next) {
            faces.insert(faces.end(), next->faces.begin(), next->faces.end());
        }
        zones.emplace_back(std::move(faces), wanted_reach);
    }
    return zones;
}

/// Calls `visit` for each face of the zone that may lie within `radius`, which `visit` may lower.
template <class Visit>
void visit_near(const Zone& zone, const Vec3& point, const double& radius, const Visit& visit) {
    const auto visit_index = [&](uint32_t face) { visit(zone.faces[face]); };
    if (!zone.guide.visit_near(point, radius, visit_index)) zone.tree.visit_near(point, radius, visit_index);
}

}  // namespace

Zone::Zone(std::vector<Face> zone_faces, double wanted_reach)
    : faces(std::move(zone_faces)), tree(faces), guide(faces, tree.bounds(), wanted_reach) {}

double NearestPoints::offer(const Face& face, const Vec3& point, double reach) {
    size_t slot = 0;
    while (slot < count_ && entries_[slot].collider != face.collider) ++slot;
    if (slot == entries_.size()) {
        slot = std::ranges::max_element(entries_, {}, [](const Entry& entry) { return entry.gap.distance; }) -
               entries_.begin();
    }
    const double to_beat = slot < count_ ? entries_[slot].gap.distance : reach;
    const Face::Gap gap = face.gap(point, to_beat);
    if (!(gap.distance < to_beat)) return to_beat;
    entries_[slot] = {face.collider, gap};
    count_ = std::max(count_, slot + 1);
    return gap.distance;
}

void NearestPoints::keep_only(const std::vector<bool>& colliders) {
    const auto unwanted = [&](const Entry& entry) { return !colliders[entry.collider]; };
    count_ -= std::ranges::remove_if(std::span(entries_).first(count_), unwanted).size();
}

Scenery::Scenery(const std::vector<Collider>& colliders, const std::vector<uint32_t>& members, double wanted_reach) {
    std::vector<Surface> surfaces;
    for (const uint32_t index : members) {
        const Plane* plane = std::get_if<Plane>(&colliders[index].geometry);
        if (plane != nullptr && !plane->size) {
            endless_planes_.push_back(
                {HalfSpace::through(plane->center, glm::normalize(plane->normal)), {}, {}, index});
        } else if (Surface surface = surface_of(colliders[index], index); !surface.faces.empty()) {
            least_skin_ = std::min(least_skin_, 1e-4 * surface.extent);
            surfaces.push_back(std::move(surface));
        }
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

    const double padding = sweep.skin + sweep.trigger;
    const double radius = 0.5 * glm::distance(sweep.from, sweep.to) + padding;
    for (const Zone& zone : zones_) {
        const auto test_index = [&](uint32_t face) { test(zone.faces[face]); };
        if (!zone.guide.visit_near(sweep.at(0.5), radius, test_index)) {
            zone.tree.visit_along(sweep, padding, hit.fraction, test_index);
        }
    }
    return hit;
}

void Scenery::find_nearest(const Vec3& point, double reach, NearestPoints& found) const {
    found.clear();
    for (const Face& plane : endless_planes_) found.offer(plane, point, reach);
    for (const Zone& zone : zones_) {
        const bool one_collider = zone.faces.front().collider == zone.faces.back().collider;
        double radius = reach;
        visit_near(zone, point, radius, [&](const Face& face) {
            const double to_beat = found.offer(face, point, reach);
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
            result = glm::vec3(result + (tolerance - height) * face.plane.normal);
        }
    };
    for (const Face& plane : endless_planes_) lift(plane);
    for (const Zone& zone : zones_) visit_near(zone, point, radius, lift);
    return result;
}

}  // namespace plume
