#include "sim/colliders/guide.h"

namespace plume {
namespace {

/// In cells; a little over half the diagonal.
constexpr double corner_distance = 0.875;
/// In cells. Covers the rounding error of the floats in which the grid is built and read.
constexpr double slack = 0.002;
/// A longer list is slower than the BVH.
constexpr size_t longest_shortlist = 24;
/// More would not stay in the L2 cache.
constexpr double most_cells = 48'000;
constexpr double cells_per_patch = 24'000;

/// About the smallest cell size at which `count` cells cover the box and a border of one cell.
double finest_cell(const Vec3& size, double count) {
    double cell = largest(size) / 1000;
    while ((size.x / cell + 2) * (size.y / cell + 2) * (size.z / cell + 2) > count) cell *= 1.05;
    return cell;
}

struct Range {
    double low = infinity;
    double high = -infinity;
};

/// Bounds on dot(direction, x - center), for each x of the face that is in the ball.
Range range_in_ball(const Face& face, const Vec3& direction, const Vec3& center, double radius) {
    Range corners;
    for (const Vec3& corner : face.corners) {
        const double along = glm::dot(direction, corner - center);
        corners = {std::min(corners.low, along), std::max(corners.high, along)};
    }
    // The face's plane cuts a disc from the ball.
    const double height = face.plane.height(center);
    const double middle = -height * glm::dot(direction, face.plane.normal);
    const double half = std::sqrt(std::max(radius * radius - height * height, 0.0)) *
                        glm::length(glm::cross(direction, face.plane.normal));
    return {std::clamp(corners.low, middle - half, middle + half),
            std::clamp(corners.high, middle - half, middle + half)};
}

}  // namespace

Guide::Guide(const std::vector<Patch>& patches, const Bounds& bounds, double wanted_reach) {
    const Vec3 size = bounds.size();
    const double finest =
        finest_cell(size, std::min(cells_per_patch * static_cast<double>(patches.size()), most_cells));
    const double reach = std::max(0.25 * finest, std::min(wanted_reach, largest(size) / 4));
    cells_per_metre_ = static_cast<float>(1 / std::max(finest, reach / 2));
    origin_ = rounded(bounds.low - reach);
    counts_ = glm::ceil((size + 2 * reach) * cells_per_metre_);
    ball_radius_ = std::ceil((corner_distance + reach * cells_per_metre_) / radius_unit) * radius_unit;

    cells_.resize(index_of(counts_ - 1) + 1);
    shortlists_.resize(cells_.size());
    std::vector<Neighbour> stack;
    for (uint32_t patch = 0; patch < patches.size(); ++patch) {
        for (const Face& face : patches[patch].faces()) stack.push_back({0, patch, &face});
    }
    survey(glm::ivec3(0), counts_, stack, 0);
    widen_empty_balls();
}

/// Bisects the box of cells [low, high) recursively, keeping at each level the faces that may reach the cells' balls.
/// The parent box's faces are at the top of `stack`, from `first`.
void Guide::survey(glm::ivec3 low, glm::ivec3 high, std::vector<Neighbour>& stack, size_t first) {
    const glm::ivec3 size = high - low;
    const Vec3 center = world_of(0.5 * Vec3(low + high));
    const double limit = (0.5 * glm::length(Vec3(size - 1)) + ball_radius_ + slack) / cells_per_metre_;
    const size_t end = stack.size();
    for (size_t i = first; i < end; ++i) {
        const double square = stack[i].face->least_square_distance(center);
        if (square < limit * limit) stack.push_back({square, stack[i].patch, stack[i].face});
    }
    if (stack.size() == end) return;

    if (size == glm::ivec3(1)) {
        list_patches(low, std::span(stack).subspan(end));
        fit_slab(low, std::span(stack).subspan(end));
    } else {
        const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
        glm::ivec3 lower_end = high;
        glm::ivec3 upper_start = low;
        lower_end[axis] = upper_start[axis] = low[axis] + size[axis] / 2;
        survey(low, lower_end, stack, end);
        survey(upper_start, high, stack, end);
    }
    stack.resize(end);
}

void Guide::list_patches(const glm::ivec3& cell, std::span<const Neighbour> near) {
    const size_t first = candidates_.size();
    while (!near.empty()) {
        const uint32_t patch = near[0].patch;
        double square = infinity;
        for (; !near.empty() && near[0].patch == patch; near = near.subspan(1))
            square = std::min(square, near[0].square_distance);
        candidates_.push_back({static_cast<float>(std::sqrt(square) * cells_per_metre_ - slack), patch});
    }
    const std::span list = std::span(candidates_).subspan(first);
    std::ranges::sort(list, {},
                      [](const Candidate& candidate) { return std::pair(candidate.distance, candidate.patch); });
    const size_t kept = std::min(list.size(), longest_shortlist);
    shortlists_[index_of(cell)] = {static_cast<uint32_t>(first), static_cast<uint32_t>(kept),
                                   kept < list.size() ? list[kept].distance : static_cast<float>(ball_radius_)};
    candidates_.resize(first + kept);
}

void Guide::fit_slab(const glm::ivec3& cell, std::span<const Neighbour> near) {
    // On a curved wall the mean of the normals gives a thinner slab than that of the nearest face.
    const Vec3& nearest = std::ranges::min_element(near, {}, &Neighbour::square_distance)->face->plane.normal;
    const double radius = (ball_radius_ + slack) / cells_per_metre_;
    Vec3 sum(0.0);
    for (const auto& [square_distance, patch, face] : near) {
        sum += std::copysign(radius * radius - square_distance, glm::dot(face->plane.normal, nearest)) *
               face->plane.normal;
    }
    const Vec3 normal = glm::round((normal_length - 1) * unit_or(sum, nearest));
    const Vec3 center = world_of(Vec3(cell) + 0.5);
    Range slab;
    for (const Neighbour& neighbour : near) {
        const Range range = range_in_ball(*neighbour.face, normal * cells_per_metre_, center, radius);

        slab = {std::min(slab.low, range.low), std::max(slab.high, range.high)};
    }
    cells_[index_of(cell)] = {
        {static_cast<int8_t>(normal.x), static_cast<int8_t>(normal.y), static_cast<int8_t>(normal.z)},
        static_cast<uint8_t>(ball_radius_ / radius_unit),
        static_cast<int16_t>(std::floor(slab.low - slack * normal_length)),
        static_cast<int16_t>(std::ceil(slab.high + slack * normal_length))};
}

/// Enlarges the balls that are far from any face, so that fast particles are culled too. A two-pass chessboard distance
/// transform counts the cells to the nearest one that a face may cross. It wraps at row ends, which is conservative.
void Guide::widen_empty_balls() {
    constexpr uint8_t farthest = 16;
    const ptrdiff_t row = counts_.x;
    const ptrdiff_t layer = row * counts_.y;
    const ptrdiff_t border = layer + row + 1;
    std::vector<uint8_t> padded(cells_.size() + 2 * border, farthest);
    uint8_t* const steps = padded.data() + border;
    for (size_t i = 0; i < cells_.size(); ++i) {
        const Shortlist& list = shortlists_[i];
        if (list.count > 0 && candidates_[list.first].distance < corner_distance) steps[i] = 0;
    }
    const ptrdiff_t count = std::ssize(cells_);
    for (const ptrdiff_t direction : {1, -1}) {
        for (ptrdiff_t done = 0, i = direction > 0 ? 0 : count - 1; done < count; ++done, i += direction) {
            uint8_t nearest = steps[i - direction];
            for (const ptrdiff_t back : {row, layer - row, layer, layer + row}) {
                const uint8_t* const three = steps + i - direction * back;
                nearest = std::min({nearest, three[-1], three[0], three[1]});
            }
            steps[i] = std::min<uint8_t>(steps[i], nearest + 1);
        }
    }
    for (size_t i = 0; i < cells_.size(); ++i) {
        if (shortlists_[i].count > 0) continue;
        const double radius = std::max(ball_radius_, steps[i] - 0.5 - radius_unit);
        shortlists_[i].radius = static_cast<float>(radius);
        cells_[i].radius = static_cast<uint8_t>(radius / radius_unit);
    }
}

}  // namespace plume
