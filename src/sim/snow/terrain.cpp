#include "sim/snow/terrain.h"

namespace plume {
namespace {

Vec2 in_plan(const Vec3& point) {
    return {point.x, point.z};
}

/// The point of a triangle that is nearest to `position` in the XZ plane.
Vec3 nearest_in_plan(const std::array<Vec3, 3>& corners, const Vec3& normal, const Vec2& place) {
    bool inside = true;
    Vec3 nearest = corners[0];
    for (size_t side = 0; side < 3; ++side) {
        const Vec3 edge = corners[(side + 1) % 3] - corners[side];
        const Vec2 offset = place - in_plan(corners[side]);
        inside = inside && (edge.z * offset.x - edge.x * offset.y) * normal.y >= 0;
        const double share = glm::dot(offset, in_plan(edge)) / glm::dot(in_plan(edge), in_plan(edge));
        const Vec3 point = corners[side] + edge * glm::clamp(share, 0.0, 1.0);
        if (glm::distance(in_plan(point), place) < glm::distance(in_plan(nearest), place)) nearest = point;
    }
    if (!inside) return nearest;
    return {place.x, corners[0].y - glm::dot(place - in_plan(corners[0]), in_plan(normal)) / normal.y, place.y};
}

}  // namespace

Terrain::Terrain(const Snow& snow, const Facets& surfaces)
    : side_(static_cast<int>(snow.cells)),
      cell_width_(snow.cell()),
      corner_(snow.center - 0.5 * Vec3(snow.size, 0, snow.size)),
      steepest_slope_(snow.steepest_slope()),
      highest_step_(1.5 * cell_width_ * steepest_slope_),
      tops_(static_cast<size_t>(side_) * side_, corner_.y),
      perch_of_cell_(tops_.size(), none),
      rim_of_cell_(tops_.size(), none) {
    find_perches(surfaces);
    find_islands();
    find_rims(surfaces);
}

glm::ivec2 Terrain::cell_at(const Vec3& point) const {
    return glm::clamp(glm::floor(in_plan(point - corner_) / cell_width_), -2.0, side_ + 1.0);
}

Vec3 Terrain::middle_of(glm::ivec2 cell) const {
    return corner_ + cell_width_ * Vec3(cell.x + 0.5, 0, cell.y + 0.5);
}

std::optional<Vec3> Terrain::rim_at(glm::ivec2 cell) const {
    if (!holds(cell) || rim_of_cell_[index_of(cell)] == none) return std::nullopt;
    return rims_[rim_of_cell_[index_of(cell)]];
}

/// Calls `visit(cell, nearest point, distance, within repose)` for each triangle and each cell within `margin` of it.
template <class Visit>
void Terrain::for_each_cell_near(const Facets& surfaces, double margin, const Visit& visit) const {
    for (const Facet& facet : surfaces) {
        const Vec3 normal = unit_or(facet.area_vector(), Vec3(0.0));
        if (glm::abs(normal.y) < 1e-6) continue;
        const bool is_gentle = glm::length(in_plan(normal)) <= steepest_slope_ * glm::abs(normal.y);
        const Bounds box = facet.bounds().padded(margin);
        const glm::ivec2 first = glm::max(cell_at(box.low), 0);
        const glm::ivec2 last = glm::min(cell_at(box.high), side_ - 1);
        for (size_t corner = 2; corner < facet.count; ++corner) {
            const std::array<Vec3, 3> corners{facet.corners[0], facet.corners[corner - 1], facet.corners[corner]};
            if (glm::cross(corners[1] - corners[0], corners[2] - corners[0]).y == 0) continue;
            for (int row = first.y; row <= last.y; ++row) {
                for (int column = first.x; column <= last.x; ++column) {
                    const Vec2 place = in_plan(middle_of({column, row}));
                    const Vec3 point = nearest_in_plan(corners, normal, place);
                    const double distance = glm::distance(in_plan(point), place);
                    if (distance <= margin) visit(glm::ivec2(column, row), point, distance, is_gentle);
                }
            }
        }
    }
}

void Terrain::find_perches(const Facets& surfaces) {
    const double lowest = corner_.y + 0.25 * cell_width_;  // Anything lower counts as the ground.
    std::vector<bool> holds_snow(tops_.size());
    const auto keep_highest = [&](glm::ivec2 cell, const Vec3& point, double /*distance*/, bool is_gentle) {
        if (point.y <= glm::max(top_at(cell), lowest)) return;
        tops_[index_of(cell)] = point.y;
        holds_snow[index_of(cell)] = is_gentle;
    };
    for_each_cell_near(surfaces, 1e-6 * cell_width_, keep_highest);
    for (int index = 0; index < side_ * side_; ++index) {
        if (!holds_snow[index]) continue;
        perch_of_cell_[index] = static_cast<int>(perches_.size());
        perches_.push_back({{index % side_, index / side_}, tops_[index], none});
    }
}

void Terrain::find_islands() {
    for (int seed = 0; seed < static_cast<int>(perches_.size()); ++seed) {
        if (perches_[seed].island != none) continue;
        perches_[seed].island = seed;
        for (std::vector<int> open{seed}; !open.empty();) {
            const Perch perch = perches_[open.back()];
            open.pop_back();
            for (const auto& [x, z] : neighbours) {
                const int next = perch_at(perch.cell + glm::ivec2(x, z));
                if (next == none || perches_[next].island != none) continue;
                if (!joins(perch.height, perches_[next].height)) continue;
                perches_[next].island = seed;
                open.push_back(next);
            }
        }
    }
}

void Terrain::find_rims(const Facets& surfaces) {
    // Each edge point starts at the highest raised cell beside it, then moves as near as that surface reaches.
    for (const Perch& perch : perches_) {
        const Vec3 point(middle_of(perch.cell).x, perch.height, middle_of(perch.cell).z);
        for (const auto& [x, z] : neighbours) {
            const glm::ivec2 cell = perch.cell + glm::ivec2(x, z);
            if (!holds(cell) || (perch_at(cell) != none && joins(top_at(cell), perch.height))) continue;
            int& rim = rim_of_cell_[index_of(cell)];
            if (rim == none) {
                rim = static_cast<int>(rims_.size());
                rims_.push_back(point);
            }
            if (point.y > rims_[rim].y) rims_[rim] = point;
        }
    }
    const std::vector<Vec3> starts = rims_;
    const auto keep_nearest = [&](glm::ivec2 cell, const Vec3& point, double distance, bool is_gentle) {
        const int rim = rim_of_cell_[index_of(cell)];
        if (rim == none || !is_gentle || !joins(point.y, starts[rim].y)) return;
        // The height breaks ties, so that a plank's upper face wins over its lower.
        const double gain = glm::distance(in_plan(rims_[rim]), in_plan(middle_of(cell))) - distance;
        if (gain + 1e-3 * (point.y - rims_[rim].y) > 0) rims_[rim] = point;
    };
    for_each_cell_near(surfaces, 1.5 * cell_width_, keep_nearest);
}

}  // namespace plume
