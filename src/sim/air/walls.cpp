#include "sim/air/walls.h"

#include <cmath>

#include "sim/colliders/collider.h"

namespace plume::air {
namespace {

Facet square_across(const Plane& plane, const Bounds& region) {
    const Vec3 normal = unit_or(plane.normal, {0, 1, 0});
    const Vec3 middle = region.center() - normal * glm::dot(region.center() - plane.center, normal);
    const Vec3 along = tangent_to(normal) * glm::length(region.size());
    const Vec3 across = glm::cross(normal, along);
    return Facet::quad(middle - along - across, middle + along - across, middle + along + across,
                       middle - along + across);
}

Facets facets_of(const Collider& collider, const Bounds& region) {
    if (const std::optional<Plane> plane = collider.endless_plane()) return {square_across(*plane, region)};
    if (const std::optional<Sphere> sphere = collider.sphere()) {
        // A tolerance far finer than a cell, for small and huge spheres alike.
        return sphere->facets_in(region, std::min(sphere->radius / 64, largest(region.size()) / 4096));
    }
    return collider.facets();
}

/// A wall triangle in grid space.
struct Patch {
    Triangle corners;
    Vec3 normal;  ///< Zero if it has no area.
    Bounds bounds;

    Patch(const Lattice& lattice, const Triangle& triangle) : corners(triangle) {
        for (Vec3& corner : corners) {
            corner = lattice.coordinates(corner);
            bounds.grow(corner);
        }
        normal = unit_or(glm::cross(corners[1] - corners[0], corners[2] - corners[0]), Vec3(0.0));
    }

    /// Whether the line through `point` along `direction` hits it. Edges count as hits, so seams are airtight.
    bool meets(const Vec3& point, const Vec3& direction) const {
        const double side = glm::dot(normal, direction) > 0 ? 1 : -1;
        for (size_t k = 0; k < 3; ++k) {
            const Vec3 edge = corners[(k + 1) % 3] - corners[k];
            const double slack = 1e-8 * largest(glm::abs(edge));
            if (side * glm::dot(glm::cross(edge, point - corners[k]), direction) < -slack) return false;
        }
        return true;
    }

    /// From the closest point of the triangle to `point`.
    Vec3 offset_to(const Vec3& point) const {
        if (meets(point, normal)) return normal * glm::dot(point - corners[0], normal);
        Vec3 shortest(infinity);
        for (size_t k = 0; k < 3; ++k) {
            const Vec3 edge = corners[(k + 1) % 3] - corners[k];
            const Vec3 from = point - corners[k];
            const Vec3 offset = from - edge * glm::clamp(glm::dot(from, edge) / glm::dot(edge, edge), 0.0, 1.0);
            if (glm::dot(offset, offset) < glm::dot(shortest, shortest)) shortest = offset;
        }
        return shortest;
    }

    /// Cheap, for skipping triangles that cannot be the nearest.
    double least_square_distance(const Vec3& point) const {
        const Vec3 outside = point - glm::clamp(point, bounds.low, bounds.high);
        const double height = glm::dot(point - corners[0], normal);
        return std::max(glm::dot(outside, outside), height * height);
    }
};

std::vector<Patch> patches_of(const Lattice& lattice, std::span<const Triangle> walls) {
    std::vector<Patch> patches;
    for (const Triangle& triangle : walls) {
        const Patch patch(lattice, triangle);
        if (patch.normal != Vec3(0.0)) patches.push_back(patch);
    }
    return patches;
}

void mark_crossings(const Lattice& lattice, const Patch& patch, int axis, std::vector<uint8_t>& crossed) {
    if (std::abs(patch.normal[axis]) < 1e-9) return;
    Vec3 direction(0.0);
    direction[axis] = 1;
    Bounds shadow = patch.bounds.padded(1e-6);
    shadow.low[axis] = shadow.high[axis] = 0;
    lattice.for_cells_in(shadow, [&](const Cell& start, size_t index) {
        if (!patch.meets(start, direction)) return;
        const double face = std::ceil(glm::dot(patch.corners[0] - Vec3(start), patch.normal) / patch.normal[axis]);
        if (face < 0 || face > lattice.counts()[axis]) return;
        crossed[index + static_cast<size_t>(face) * lattice.stride(axis)] |= 1 << axis;
    });
}

}  // namespace

std::vector<Triangle> wall_triangles(std::span<const Collider* const> colliders, const Bounds& region) {
    std::vector<Triangle> triangles;
    for (const Collider* collider : colliders) {
        for (const Facet& facet : facets_of(*collider, region)) {
            for (size_t k = 2; k < facet.count; ++k) {
                triangles.push_back({facet.corners[0], facet.corners[k - 1], facet.corners[k]});
            }
        }
    }
    return triangles;
}

std::vector<uint8_t> crossed_faces(const Lattice& lattice, std::span<const Triangle> walls) {
    std::vector<uint8_t> crossed(lattice.size());
    for (const Patch& patch : patches_of(lattice, walls)) {
        for (int axis = 0; axis < 3; ++axis) mark_crossings(lattice, patch, axis, crossed);
    }
    return crossed;
}

std::vector<Clearance> clearances(const Lattice& lattice, std::span<const Triangle> walls, double reach) {
    std::vector<Clearance> nearest(lattice.size(), {glm::vec3(0.0F), static_cast<float>(reach)});
    const std::vector<Patch> patches = patches_of(lattice, walls);
    parallel_for(lattice.counts().z, [&](size_t slab) {
        const auto z = static_cast<double>(slab);
        for (const Patch& patch : patches) {
            Bounds range = patch.bounds.padded(reach);
            range.low.z = std::max(range.low.z, z);
            range.high.z = std::min(range.high.z, z);
            lattice.for_cells_in(range, [&](const Cell& cell, size_t index) {
                const double best = nearest[index].distance;
                if (patch.least_square_distance(cell) >= best * best) return;
                const Vec3 offset = patch.offset_to(cell);
                const double distance = glm::length(offset);
                if (distance < best) nearest[index] = {offset, static_cast<float>(distance)};
            });
        }
    });
    return nearest;
}

}  // namespace plume::air
