#include "sim/snow/snow_terrain.h"

namespace plume {
namespace {

Vec2 to_xz(const Vec3& point) {
    return {point.x, point.z};
}

/// The point of a triangle that is nearest to `position` in the XZ plane.
Vec3 nearest_from_above(const std::array<Vec3, 3>& vertices, const Vec3& normal, const Vec2& position) {
    bool inside = true;
    Vec3 nearest = vertices[0];
    for (size_t side = 0; side < 3; ++side) {
        const Vec3 edge = vertices[(side + 1) % 3] - vertices[side];
        const Vec2 offset = position - to_xz(vertices[side]);
        inside = inside && (edge.z * offset.x - edge.x * offset.y) * normal.y >= 0;
        const double fraction = glm::dot(offset, to_xz(edge)) / glm::dot(to_xz(edge), to_xz(edge));
        const Vec3 point = vertices[side] + edge * glm::clamp(fraction, 0.0, 1.0);
        if (glm::distance(to_xz(point), position) < glm::distance(to_xz(nearest), position)) nearest = point;
    }
    if (!inside) return nearest;
    return {position.x, vertices[0].y - glm::dot(position - to_xz(vertices[0]), to_xz(normal)) / normal.y, position.y};
}

}  // namespace

SnowTerrain::SnowTerrain(const Snow& snow, const Facets& surfaces)
    : resolution_(static_cast<int>(snow.cells)),
      cell_width_(snow.cell_width()),
      origin_(snow.center - 0.5 * Vec3(snow.size, 0, snow.size)),
      max_slope_(snow.max_slope()),
      max_step_(1.5 * cell_width_ * max_slope_),
      top_heights_(static_cast<size_t>(resolution_) * resolution_, origin_.y),
      raised_of_cell_(top_heights_.size(), none),
      edge_point_of_cell_(top_heights_.size(), none) {
    find_raised_cells(surfaces);
    find_islands();
    find_edge_points(surfaces);
}

glm::ivec2 SnowTerrain::cell_at(const Vec3& point) const {
    return glm::clamp(glm::floor(to_xz(point - origin_) / cell_width_), -2.0, resolution_ + 1.0);
}

Vec3 SnowTerrain::cell_center(glm::ivec2 cell) const {
    return origin_ + cell_width_ * Vec3(cell.x + 0.5, 0, cell.y + 0.5);
}

std::optional<Vec3> SnowTerrain::edge_point_at(glm::ivec2 cell) const {
    if (!contains(cell) || edge_point_of_cell_[index_of(cell)] == none) return std::nullopt;
    return edge_points_[edge_point_of_cell_[index_of(cell)]];
}

/// Calls `visit(cell, nearest point, distance, within repose)` for each triangle and each cell within `margin` of it.
template <class Visit>
void SnowTerrain::for_each_cell_near(const Facets& surfaces, double margin, const Visit& visit) const {
    for (const Facet& facet : surfaces) {
        const Vec3 normal = normalize_or(facet.area_vector(), Vec3(0.0));
        if (glm::abs(normal.y) < 1e-6) continue;
        const bool within_repose = glm::length(to_xz(normal)) <= max_slope_ * glm::abs(normal.y);
        const Bounds box = facet.bounds().padded(margin);
        const glm::ivec2 first = glm::max(cell_at(box.min), 0);
        const glm::ivec2 last = glm::min(cell_at(box.max), resolution_ - 1);
        for (size_t vertex = 2; vertex < facet.vertex_count; ++vertex) {
            const std::array<Vec3, 3> vertices{facet.vertices[0], facet.vertices[vertex - 1], facet.vertices[vertex]};
            if (glm::cross(vertices[1] - vertices[0], vertices[2] - vertices[0]).y == 0) continue;
            for (int row = first.y; row <= last.y; ++row) {
                for (int column = first.x; column <= last.x; ++column) {
                    const Vec2 position = to_xz(cell_center({column, row}));
                    const Vec3 point = nearest_from_above(vertices, normal, position);
                    const double distance = glm::distance(to_xz(point), position);
                    if (distance <= margin) visit(glm::ivec2(column, row), point, distance, within_repose);
                }
            }
        }
    }
}

void SnowTerrain::find_raised_cells(const Facets& surfaces) {
    const double lowest = origin_.y + 0.25 * cell_width_;  // Anything lower counts as the ground.
    std::vector<bool> holds_snow(top_heights_.size());
    const auto keep_highest = [&](glm::ivec2 cell, const Vec3& point, double /*distance*/, bool within_repose) {
        if (point.y <= glm::max(top_height(cell), lowest)) return;
        top_heights_[index_of(cell)] = point.y;
        holds_snow[index_of(cell)] = within_repose;
    };
    for_each_cell_near(surfaces, 1e-6 * cell_width_, keep_highest);
    for (int index = 0; index < resolution_ * resolution_; ++index) {
        if (!holds_snow[index]) continue;
        raised_of_cell_[index] = static_cast<int>(raised_cells_.size());
        raised_cells_.push_back({{index % resolution_, index / resolution_}, top_heights_[index], none});
    }
}

void SnowTerrain::find_islands() {
    for (int root = 0; root < static_cast<int>(raised_cells_.size()); ++root) {
        if (raised_cells_[root].island != none) continue;
        raised_cells_[root].island = root;
        for (std::vector<int> stack{root}; !stack.empty();) {
            const RaisedCell raised = raised_cells_[stack.back()];
            stack.pop_back();
            for (const auto& [x, z] : neighbours) {
                const int next = raised_at(raised.cell + glm::ivec2(x, z));
                if (next == none || raised_cells_[next].island != none) continue;
                if (!are_connected(raised.height, raised_cells_[next].height)) continue;
                raised_cells_[next].island = root;
                stack.push_back(next);
            }
        }
    }
}

void SnowTerrain::find_edge_points(const Facets& surfaces) {
    // Each edge point starts at the highest raised cell beside it, then moves as near as that surface reaches.
    for (const RaisedCell& raised : raised_cells_) {
        const Vec3 point(cell_center(raised.cell).x, raised.height, cell_center(raised.cell).z);
        for (const auto& [x, z] : neighbours) {
            const glm::ivec2 cell = raised.cell + glm::ivec2(x, z);
            if (!contains(cell) || (raised_at(cell) != none && are_connected(top_height(cell), raised.height)))
                continue;
            int& edge_index = edge_point_of_cell_[index_of(cell)];
            if (edge_index == none) {
                edge_index = static_cast<int>(edge_points_.size());
                edge_points_.push_back(point);
            }
            if (point.y > edge_points_[edge_index].y) edge_points_[edge_index] = point;
        }
    }
    const std::vector<Vec3> starts = edge_points_;
    const auto keep_nearest = [&](glm::ivec2 cell, const Vec3& point, double distance, bool within_repose) {
        const int edge_index = edge_point_of_cell_[index_of(cell)];
        if (edge_index == none || !within_repose || !are_connected(point.y, starts[edge_index].y)) return;
        // The height breaks ties, so that a plank's upper face wins over its lower.
        const double gain = glm::distance(to_xz(edge_points_[edge_index]), to_xz(cell_center(cell))) - distance;
        if (gain + 1e-3 * (point.y - edge_points_[edge_index].y) > 0) edge_points_[edge_index] = point;
    };
    for_each_cell_near(surfaces, 1.5 * cell_width_, keep_nearest);
}

}  // namespace plume
