#include "sim/air/grid/walls.h"

#include <cmath>

#include "sim/collide/collider.h"

namespace plume::air {
namespace {

Facet square_covering(const Plane& plane, const Bounds& region) {
    const Vec3 normal = normalize_or(plane.normal, {0, 1, 0});
    const Vec3 centre = region.center() - normal * glm::dot(region.center() - plane.center, normal);
    const Vec3 tangent = tangent_to(normal) * glm::length(region.size());
    const Vec3 bitangent = glm::cross(normal, tangent);
    return Facet::quad(centre - tangent - bitangent, centre + tangent - bitangent, centre + tangent + bitangent,
                       centre - tangent + bitangent);
}

Facets collider_surface(const Collider& collider, const Bounds& region) {
    if (const std::optional<Plane> plane = collider.infinite_plane()) return {square_covering(*plane, region)};
    if (const std::optional<Sphere> sphere = collider.sphere()) {
        // A tolerance far finer than a cell, for small and huge spheres alike.
        return sphere->facets_in(region, std::min(sphere->radius / 64, max_component(region.size()) / 4096));
    }
    return collider.facets();
}

/// A wall triangle in grid space.
struct GridTriangle {
    WallTriangle corners;
    Vec3 normal;  ///< Zero if it has no area.
    Bounds bounds;

    GridTriangle(const GridLayout& layout, const WallTriangle& world_triangle) : corners(world_triangle) {
        for (Vec3& corner : corners) {
            corner = layout.to_grid(corner);
            bounds.grow(corner);
        }
        normal = normalize_or(glm::cross(corners[1] - corners[0], corners[2] - corners[0]), Vec3(0.0));
    }

    /// Whether the line through `point` along `direction` hits it. Edges count as hits, so seams are airtight.
    bool intersects_line(const Vec3& point, const Vec3& direction) const {
        const double side = glm::dot(normal, direction) > 0 ? 1 : -1;
        for (size_t k = 0; k < 3; ++k) {
            const Vec3 edge = corners[(k + 1) % 3] - corners[k];
            const double tolerance = 1e-8 * max_component(glm::abs(edge));
            if (side * glm::dot(glm::cross(edge, point - corners[k]), direction) < -tolerance) return false;
        }
        return true;
    }

    /// From the closest point of the triangle to `point`.
    Vec3 offset_to(const Vec3& point) const {
        if (intersects_line(point, normal)) return normal * glm::dot(point - corners[0], normal);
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
    double squared_distance_lower_bound(const Vec3& point) const {
        const Vec3 outside = point - glm::clamp(point, bounds.min, bounds.max);
        const double height = glm::dot(point - corners[0], normal);
        return std::max(glm::dot(outside, outside), height * height);
    }
};

std::vector<GridTriangle> to_grid_triangles(const GridLayout& layout, std::span<const WallTriangle> walls) {
    std::vector<GridTriangle> triangles;
    triangles.reserve(walls.size());
    for (const WallTriangle& wall : walls) {
        const GridTriangle triangle(layout, wall);
        if (triangle.normal != Vec3(0.0)) triangles.push_back(triangle);
    }
    return triangles;
}

void append_crossings(const GridLayout& layout, const GridTriangle& triangle, int axis,
                      std::vector<GridFace>& crossed) {
    if (std::abs(triangle.normal[axis]) < 1e-9) return;
    Vec3 direction(0.0);
    direction[axis] = 1;
    Bounds projection = triangle.bounds.padded(1e-6);
    projection.min[axis] = projection.max[axis] = 0;
    layout.for_each_cell_in(projection, [&](const CellCoord& start, size_t index) {
        if (!triangle.intersects_line(start, direction)) return;
        const double face =
            std::ceil(glm::dot(triangle.corners[0] - Vec3(start), triangle.normal) / triangle.normal[axis]);
        if (face < 0 || face > layout.resolution()[axis]) return;
        crossed.push_back({static_cast<uint32_t>(index + static_cast<size_t>(face) * layout.stride(axis)), axis});
    });
}

/// `position_of(cell, index)` says where in the result a cell of `box` belongs.
template <class Position>
std::vector<WallDistance> find_distances(const GridLayout& layout, std::span<const WallTriangle> walls,
                                         double max_distance, const CellBox& box, size_t count,
                                         const Position& position_of) {
    std::vector<WallDistance> distances(count, {glm::vec3(0.0F), static_cast<float>(max_distance)});
    const std::vector<GridTriangle> triangles = to_grid_triangles(layout, walls);
    parallel_for(box.high.z - box.low.z + 1, [&](size_t slice) {
        Bounds limit{Vec3(box.low), Vec3(box.high)};
        limit.min.z = limit.max.z = box.low.z + static_cast<double>(slice);
        for (const GridTriangle& triangle : triangles) {
            const Bounds reach = triangle.bounds.padded(max_distance);
            if (reach.min.z > limit.max.z || reach.max.z < limit.min.z) continue;
            const Bounds range{glm::max(reach.min, limit.min), glm::min(reach.max, limit.max)};
            layout.for_each_cell_in(range, [&](const CellCoord& cell, size_t index) {
                WallDistance& nearest = distances[position_of(cell, index)];
                const double best = nearest.distance;
                if (triangle.squared_distance_lower_bound(cell) >= best * best) return;
                const Vec3 offset = triangle.offset_to(cell);
                const double distance = glm::length(offset);
                if (distance < best) nearest = {offset, static_cast<float>(distance)};
            });
        }
    });
    return distances;
}

}  // namespace

void append_triangles(const Facets& facets, std::vector<WallTriangle>& triangles) {
    for (const Facet& facet : facets) {
        for (size_t k = 2; k < facet.vertex_count; ++k) {
            triangles.push_back({facet.vertices[0], facet.vertices[k - 1], facet.vertices[k]});
        }
    }
}

std::vector<WallTriangle> wall_triangles(std::span<const Collider* const> colliders, const Bounds& region) {
    std::vector<WallTriangle> triangles;
    for (const Collider* collider : colliders) append_triangles(collider_surface(*collider, region), triangles);
    return triangles;
}

std::vector<GridFace> crossed_faces(const GridLayout& layout, std::span<const WallTriangle> walls) {
    std::vector<GridFace> crossed;
    for (const WallTriangle& wall : walls) {
        const GridTriangle triangle(layout, wall);
        for (int axis = 0; axis < 3; ++axis) append_crossings(layout, triangle, axis, crossed);
    }
    return crossed;
}

std::vector<WallDistance> wall_distances(const GridLayout& layout, std::span<const WallTriangle> walls,
                                         double max_distance) {
    return find_distances(layout, walls, max_distance, {CellCoord(0), layout.resolution() - 1}, layout.size(),
                          [](const CellCoord& /*cell*/, size_t index) { return index; });
}

std::vector<WallDistance> wall_distances(const GridLayout& layout, std::span<const WallTriangle> walls,
                                         double max_distance, const CellBox& box) {
    const CellCoord extent = box.high - box.low + 1;
    if (extent.x <= 0 || extent.y <= 0 || extent.z <= 0) return {};
    return find_distances(layout, walls, max_distance, box, static_cast<size_t>(extent.x) * extent.y * extent.z,
                          [&](const CellCoord& cell, size_t /*index*/) {
                              const CellCoord local = cell - box.low;
                              return local.x + extent.x * (local.y + extent.y * local.z);
                          });
}

}  // namespace plume::air
