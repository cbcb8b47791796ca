#include "sim/air/sources/surface_splats.h"

#include <bitset>
#include <deque>

#include "core/parallel.h"
#include "geometry/model/animated_surface.h"

namespace plume::air {
namespace {

/// The centres of the balls that reach one brick, relative to it and in units of the sample grid's spacing.
struct BrickBalls {
    glm::ivec3 coord;
    std::vector<glm::vec3> centers;
};

/// Sorts balls into bricks, and keeps one for each half-spacing cube.
class BallBins {
public:
    /// `reach` is in units of the spacing.
    BallBins(const SampleGrid& sample_grid, double reach)
        : sample_grid_(sample_grid),
          reach_(reach),
          counts_((sample_grid.resolution + (brick_side - 1)) / brick_side),
          slots_(static_cast<size_t>(counts_.x) * counts_.y * counts_.z, -1) {}

    void add(const Vec3& world) {
        const Vec3 center = (world - sample_grid_.origin) / sample_grid_.spacing;
        if (!(max_component(glm::max(-center, center - Vec3(sample_grid_.resolution))) < 0)) return;
        const glm::ivec3 half_cell(2.0 * center);
        const glm::ivec3 within = half_cell % (2 * brick_side);
        auto taken = taken_[slot_of(half_cell / (2 * brick_side))]
                           [within.x + 2 * brick_side * (within.y + 2 * brick_side * within.z)];
        if (taken) return;
        taken = true;
        sample_grid_.for_each_brick_in(Bounds{world, world}.padded(reach_ * sample_grid_.spacing),
                                       [&](const glm::ivec3& brick) {
                                           const size_t slot = slot_of(brick);
                                           bricks_[slot].centers.emplace_back(center - Vec3(brick * brick_side));
                                       });
    }

    const std::vector<BrickBalls>& bricks() const { return bricks_; }

private:
    size_t slot_of(const glm::ivec3& brick) {
        int32_t& slot = slots_[brick.x + counts_.x * (brick.y + static_cast<size_t>(counts_.y) * brick.z)];
        if (slot >= 0) return slot;
        slot = static_cast<int32_t>(bricks_.size());
        bricks_.push_back({brick, {}});
        taken_.emplace_back();
        return slot;
    }

    const SampleGrid& sample_grid_;
    double reach_;
    glm::ivec3 counts_;
    std::vector<int32_t> slots_;
    std::vector<BrickBalls> bricks_;
    std::deque<std::bitset<size_t{8} * brick_voxels>> taken_;
};

/// Calls `visit` with points on a triangle that are about `spacing` apart.
template <class Visit>
void cover_triangle(const Triangle& corners, double spacing, const Visit& visit) {
    constexpr double max_rows = 1024;
    const double longest = std::max({glm::distance(corners[0], corners[1]), glm::distance(corners[1], corners[2]),
                                     glm::distance(corners[2], corners[0])});
    const auto rows = static_cast<int>(std::clamp(std::ceil(longest / spacing), 1.0, max_rows));
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; row + column < rows; ++column)
            visit(
                point_at(corners, (Vec3(row, column, rows - 1 - row - column) + 1.0 / 3) / static_cast<double>(rows)));
    }
}

/// Squared distances to the nearest centre, exact within `reach`.
void nearest_centers(std::span<const glm::vec3> centers, float reach, Brick& squares) {
    squares.fill(static_cast<float>(infinity));
    for (const glm::vec3& center : centers) {
        const glm::ivec3 low(glm::max(glm::ceil(center - reach), 0.F));
        const glm::ivec3 high(glm::min(glm::floor(center + reach), brick_side - 1.F));
        std::array<float, brick_side> along_x{};
        for (int x = 0; x < brick_side; ++x)
            along_x[x] = (static_cast<float>(x) - center.x) * (static_cast<float>(x) - center.x);
        for (int z = low.z; z <= high.z; ++z) {
            for (int y = low.y; y <= high.y; ++y) {
                const glm::vec2 offset = glm::vec2(y, z) - glm::vec2(center.y, center.z);
                float* row = &squares[Brick::offset_of({0, y, z})];
                for (int x = 0; x < brick_side; ++x) row[x] = std::min(row[x], along_x[x] + glm::dot(offset, offset));
            }
        }
    }
}

}  // namespace

std::vector<SweptShape::SampledBrick> splat_surface(const ShapeDistance& shape, const SampleGrid& sample_grid,
                                                    std::span<const Placement> placements, double band) {
    const double radius = shape.min_half_thickness();
    const double reach = (radius + band) / sample_grid.spacing;
    BallBins bins(sample_grid, reach);
    for (const Placement& placement : placements) {
        TriangleMesh mesh{shape.model()->vertices_at(placement.time), shape.model()->triangles()};
        for (Vec3& point : mesh.points) point = placement.pose.to_world(point);
        for (size_t index = 0; index < mesh.triangles.size(); ++index) {
            const Triangle corners = mesh.triangle(index);
            const Vec3 lift = normalize_or(area_vector(corners), Vec3(0.0)) * (shape.is_on_wall() ? radius : 0);
            cover_triangle(corners, radius, [&](const Vec3& point) { bins.add(point + lift); });
        }
    }

    std::vector<SweptShape::SampledBrick> bricks(bins.bricks().size());
    parallel_for(bricks.size(), [&](size_t index) {
        auto& [coord, distances] = bricks[index];
        coord = bins.bricks()[index].coord;
        nearest_centers(bins.bricks()[index].centers, static_cast<float>(reach), distances);
        for (float& distance : distances)
            distance = std::sqrt(distance) * static_cast<float>(sample_grid.spacing) - static_cast<float>(radius);
        sample_grid.fill_outside(coord, static_cast<float>(infinity), distances.data());
    });
    return bricks;
}

}  // namespace plume::air
