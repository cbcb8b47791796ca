#include "sim/air/sources/swept_shape.h"

#include <algorithm>
#include <utility>

#include "core/parallel.h"
#include "sim/air/sources/surface_splats.h"

namespace plume::air {
namespace {

/// In cells. A shape that reaches less far than this through a wall only touches it.
constexpr double touch_tolerance = 0.1;
/// In cells: how far a shape reaches from a wall that it lies on. The first open cell may be that far away.
constexpr double reach_from_wall = 1;

}  // namespace

/// A wall, and where the shape lies relative to it.
struct SweptShape::NearbyWall {
    PosedWall wall;
    double side = 0;         ///< For a plane: 1 if the shape is in front of it, and else -1.
    bool is_body = false;    ///< It has the shape's own surface, so the source burns on its outside.
    bool is_hollow = false;  ///< The shape is inside it, as in a room. Otherwise its inside is solid.
};

SweptShape::SweptShape(const ShapeDistance& shape) : shape_(&shape) {
    if (shape.model() != nullptr) return;
    const double distance = glm::length(shape_->bounds().size()) + shape_->min_half_thickness();
    for (int index = 0; index < 27; ++index) {
        const glm::ivec3 direction = glm::ivec3(index % 3, index / 3 % 3, index / 9) - 1;
        if (direction != glm::ivec3(0))
            surface_points_.push_back(shape_->closest_point(shape_->bounds().center() + distance * Vec3(direction)));
    }
}

Vec3 SweptShape::closest_point(const Placement& placement, const Vec3& local_point) const {
    const Vec3 closest = shape_->closest_point(local_point);
    const double distance = glm::distance(closest, local_point);
    return distance <= placement.radius ? local_point : glm::mix(closest, local_point, placement.radius / distance);
}

/// Moves a point of the shape off a wall that the shape touches, and to world space. The shape shrinks towards its
/// centre, and along an axis on which it is flat it moves up that axis.
Vec3 SweptShape::pulled_inward(const Placement& placement, const Vec3& local_point) const {
    const double tolerance = touch_tolerance * sample_grid_.cell_size();
    const Bounds bounds = shape_->bounds().padded(placement.radius);
    Vec3 point = local_point;
    for (int axis = 0; axis < 3; ++axis) {
        const double half_size = 0.5 * bounds.size()[axis];
        point[axis] += tolerance * (half_size > tolerance ? (bounds.center()[axis] - point[axis]) / half_size : 1);
    }
    return placement.pose.to_world(point);
}

SweptShape::NearbyWall SweptShape::classify(const PosedWall& wall) const {
    const Placement& placement = placements_[placements_.size() / 2];
    const double cell = sample_grid_.cell_size();
    const Vec3 center = placement.pose.to_world(shape_->bounds().center());
    if (wall.is_plane()) return {wall, wall.height_of(center) < -touch_tolerance * cell ? -1.0 : 1.0};

    std::vector<Vec3> points = surface_points_;
    // The surface points of a plain sphere are all at its centre.
    for (size_t index = 0; placement.radius > 0 && index < points.size(); ++index)
        points[index][static_cast<int>(index % 3)] += index % 2 == 0 ? placement.radius : -placement.radius;
    const auto is_on_wall = [&](const Vec3& point) { return wall.is_within(placement.pose.to_world(point), cell / 2); };
    const auto is_inside = [&](const Vec3& point) { return wall.encloses(pulled_inward(placement, point)); };
    const double extent = glm::length(shape_->bounds().padded(placement.radius).size());
    const bool is_body = (placement.radius > 0 || shape_->can_be_collider()) && wall.extent() <= 2 * extent + cell &&
                         std::ranges::all_of(points, is_on_wall);
    return {wall, 0, is_body,
            !is_body && is_inside(shape_->bounds().center()) && std::ranges::any_of(points, is_inside)};
}

/// How much further than usual the shape reaches into a cell, in metres. Minus infinity if a wall hides the cell.
double SweptShape::reach_past_walls(const Vec3& cell_center, std::span<const Placement* const> placements,
                                    std::span<const NearbyWall* const> walls) const {
    bool needs_rays = false;
    bool is_on_wall = false;
    for (const NearbyWall* nearby : walls) {
        const bool is_behind = nearby->wall.is_plane() && nearby->side * nearby->wall.height_of(cell_center) < 0;
        if (is_behind || (!nearby->is_hollow && nearby->wall.encloses(cell_center))) return -infinity;
        is_on_wall = is_on_wall || nearby->is_body;
        needs_rays = needs_rays || !nearby->is_body;
    }
    const Placement* placement = placements[0];
    if (needs_rays) {
        Vec3 from(infinity);
        for (const Placement* other : placements) {
            const Vec3 point = pulled_inward(*other, closest_point(*other, other->pose.to_local(cell_center)));
            if (glm::distance(point, cell_center) >= glm::distance(from, cell_center)) continue;
            from = point;
            placement = other;
        }
        const Vec3 far_side = from + normalize_or(from - cell_center, Vec3(0.0)) * padding(*placement);
        for (const NearbyWall* nearby : walls) {
            if (nearby->is_body) continue;
            if (!nearby->wall.is_plane() && nearby->wall.separates(from, cell_center)) return -infinity;
            is_on_wall = is_on_wall || (padding(*placement) > 0 && nearby->wall.is_within(from, padding(*placement)) &&
                                        (nearby->wall.is_plane() || nearby->wall.separates(from, far_side) ||
                                         glm::distance(from, cell_center) < padding(*placement)));
        }
    }
    return is_on_wall ? std::max(reach_from_wall * sample_grid_.cell_size() - padding(*placement), 0.0) : 0;
}

void SweptShape::apply_walls(std::span<const Placement* const> placements, std::span<const NearbyWall> walls,
                             SampledBrick& brick) const {
    const double cell = sample_grid_.cell_size();
    const Vec3 center = sample_grid_.brick_center(brick.coord);
    const double radius = sample_grid_.brick_radius() + band_ + (1 + reach_from_wall) * cell;
    std::vector<const NearbyWall*> near_brick;
    for (const NearbyWall& nearby : walls) {
        const PosedWall& wall = nearby.wall;
        if (wall.is_plane() ? nearby.side * wall.height_of(center) < radius
                            : wall.may_be_within(center, radius) || (!nearby.is_hollow && wall.encloses(center)))
            near_brick.push_back(&nearby);
    }
    if (near_brick.empty()) return;
    sample_grid_.for_each_cell_of(brick.coord, [&](const CellCoord& coord) {
        auto nearest = static_cast<float>(infinity);
        sample_grid_.for_each_point_of(brick.coord, coord,
                                       [&](int at) { nearest = std::min(nearest, brick.distance[at]); });
        if (nearest >= band_ + reach_from_wall * cell - padding(*placements[0])) return;
        const auto reach =
            static_cast<float>(reach_past_walls(sample_grid_.cell_center(coord), placements, near_brick));
        sample_grid_.for_each_point_of(brick.coord, coord, [&](int at) { brick.distance[at] -= reach; });
    });
}

/// Returns false if no point is within the band.
bool SweptShape::sample_brick(std::span<const NearbyWall> walls, SampledBrick& brick) const {
    static thread_local Column3 points;
    static thread_local Column distances;
    static thread_local std::vector<const Placement*> near_brick;
    near_brick.clear();
    brick.distance.fill(static_cast<float>(infinity));
    for (const Placement& placement : placements_) {
        const double offset = placement.radius + padding(placement);
        const double limit = offset + band_ + (walls.empty() ? 0 : reach_from_wall * sample_grid_.cell_size());
        const Vec3 center = placement.pose.to_local(sample_grid_.brick_center(brick.coord));
        if (!shape_->may_be_within(center, sample_grid_.brick_radius() + limit)) continue;
        near_brick.push_back(&placement);
        sample_grid_.local_points(brick.coord, placement.pose, 1, points);
        shape_->evaluate(points, brick_voxels, center, sample_grid_.brick_radius() + limit, distances);
        for (size_t row = 0; row < brick_voxels; ++row)
            brick.distance[row] = std::min(brick.distance[row], distances.rows[row] - static_cast<float>(offset));
    }
    if (near_brick.empty()) return false;
    sample_grid_.fill_outside(brick.coord, static_cast<float>(infinity), brick.distance.data());
    apply_walls(near_brick, walls, brick);
    return std::ranges::any_of(brick.distance, [this](float distance) { return distance < band_; });
}

void SweptShape::update(const SampleGrid& sample_grid, std::span<const Placement> placements, double band,
                        std::span<const SourceWall> walls, double time) {
    if (shape_->model() != nullptr) {
        bricks_ = splat_surface(*shape_, sample_grid, placements, band);
        return;
    }
    Bounds region;
    for (const Placement& placement : placements) {
        const double margin = placement.radius + padding(placement) + band + reach_from_wall * sample_grid.cell_size();
        region.grow(transformed_bounds(shape_->bounds(), placement.pose).padded(margin));
    }
    std::vector<PosedWall> posed;
    for (const SourceWall& wall : walls) {
        const PosedWall candidate(wall, time);
        if (!region.empty() && candidate.may_overlap(region.center(), 0.5 * glm::length(region.size())))
            posed.push_back(candidate);
    }
    const bool had_moving_wall = std::exchange(has_moving_wall_, std::ranges::any_of(posed, &PosedWall::is_moving));
    if (!had_moving_wall && !has_moving_wall_ && sample_grid == sample_grid_ && band == band_ &&
        std::ranges::equal(placements, placements_))
        return;
    sample_grid_ = sample_grid;
    band_ = band;
    placements_.assign(placements.begin(), placements.end());
    bricks_.clear();

    std::vector<NearbyWall> nearby;
    nearby.reserve(posed.size());
    for (const PosedWall& wall : posed) nearby.push_back(classify(wall));
    std::vector<glm::ivec3> coords;
    sample_grid.for_each_brick_in(region, [&](const glm::ivec3& coord) { coords.push_back(coord); });
    // In batches, since the bounds of a thin shape hold many more bricks than the shape does.
    constexpr size_t batch_size = 512;
    for (size_t first = 0; first < coords.size(); first += batch_size) {
        const size_t count = std::min(batch_size, coords.size() - first);
        size_t kept = bricks_.size();
        bricks_.resize(kept + count);
        const std::span batch = std::span(bricks_).last(count);
        std::array<bool, batch_size> is_covered{};
        parallel_for(count, [&](size_t index) {
            batch[index].coord = coords[first + index];
            is_covered[index] = sample_brick(nearby, batch[index]);
        });
        for (size_t index = 0; index < count; ++index) {
            if (is_covered[index]) bricks_[kept++] = batch[index];
        }
        bricks_.resize(kept);
    }
}

}  // namespace plume::air
