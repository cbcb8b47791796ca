#include "sim/collide/broad_phase/grid.h"

namespace plume {
namespace {

/// In cells; a little over half the diagonal.
constexpr double corner_distance = 0.875;
/// In cells. Covers the rounding error of the floats in which the grid is built and read.
constexpr double slack = 0.002;
/// A longer list is slower than the BVH.
constexpr size_t max_candidates_per_cell = 24;
/// More would not stay in the L2 cache.
constexpr double max_cells = 48'000;
constexpr double cells_per_packet = 24'000;

/// About the smallest cell size at which `count` cells cover the box and a border of one cell.
double finest_cell_size(const Vec3& size, double count) {
    double cell_size = max_component(size) / 1000;
    while ((size.x / cell_size + 2) * (size.y / cell_size + 2) * (size.z / cell_size + 2) > count) cell_size *= 1.05;
    return cell_size;
}

struct SlabRange {
    double low = infinity;
    double high = -infinity;
};

/// Bounds on dot(direction, x - center), for each x of the face that is in the ball.
SlabRange range_in_ball(const Face& face, const Vec3& direction, const Vec3& center, double radius) {
    SlabRange vertex_range;
    for (const Vec3& vertex : face.vertices) {
        const double along = glm::dot(direction, vertex - center);
        vertex_range = {std::min(vertex_range.low, along), std::max(vertex_range.high, along)};
    }
    // The face's plane cuts a disc from the ball.
    const double height = face.plane.signed_distance(center);
    const double disc_center = -height * glm::dot(direction, face.plane.normal);
    const double disc_extent = std::sqrt(std::max(radius * radius - height * height, 0.0)) *
                               glm::length(glm::cross(direction, face.plane.normal));
    return {std::clamp(vertex_range.low, disc_center - disc_extent, disc_center + disc_extent),
            std::clamp(vertex_range.high, disc_center - disc_extent, disc_center + disc_extent)};
}

}  // namespace

BroadPhaseGrid::BroadPhaseGrid(const std::vector<FacePacket>& packets, const Bounds& bounds, double query_radius) {
    const Vec3 size = bounds.size();
    const double min_cell_size =
        finest_cell_size(size, std::min(cells_per_packet * static_cast<double>(packets.size()), max_cells));
    const double radius = std::max(0.25 * min_cell_size, std::min(query_radius, max_component(size) / 4));
    cells_per_metre_ = static_cast<float>(1 / std::max(min_cell_size, radius / 2));
    origin_ = round_to_float(bounds.min - radius);
    resolution_ = glm::ceil((size + 2 * radius) * cells_per_metre_);
    ball_radius_ = std::ceil((corner_distance + radius * cells_per_metre_) / radius_unit) * radius_unit;

    cells_.resize(index_of(resolution_ - 1) + 1);
    candidate_lists_.resize(cells_.size());
    std::vector<NearbyFace> stack;
    for (uint32_t packet = 0; packet < packets.size(); ++packet) {
        for (const Face& face : packets[packet].faces()) stack.push_back({0, packet, &face});
    }
    build_cells(glm::ivec3(0), resolution_, stack, 0);
    widen_empty_balls();
}

/// Bisects the box of cells [low, high) recursively, keeping at each level the faces that may reach the cells' balls.
/// The parent box's faces are at the top of `stack`, from `first`.
void BroadPhaseGrid::build_cells(glm::ivec3 low, glm::ivec3 high, std::vector<NearbyFace>& stack, size_t first) {
    const glm::ivec3 size = high - low;
    const Vec3 center = to_world(0.5 * Vec3(low + high));
    const double limit = (0.5 * glm::length(Vec3(size - 1)) + ball_radius_ + slack) / cells_per_metre_;
    const size_t end = stack.size();
    for (size_t i = first; i < end; ++i) {
        const double squared = stack[i].face->min_distance_squared(center);
        if (squared < limit * limit) stack.push_back({squared, stack[i].packet, stack[i].face});
    }
    if (stack.size() == end) return;

    if (size == glm::ivec3(1)) {
        list_candidates(low, std::span(stack).subspan(end));
        fit_slab(low, std::span(stack).subspan(end));
    } else {
        const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
        glm::ivec3 lower_end = high;
        glm::ivec3 upper_start = low;
        lower_end[axis] = upper_start[axis] = low[axis] + size[axis] / 2;
        build_cells(low, lower_end, stack, end);
        build_cells(upper_start, high, stack, end);
    }
    stack.resize(end);
}

void BroadPhaseGrid::list_candidates(const glm::ivec3& cell, std::span<const NearbyFace> faces) {
    const size_t first = candidates_.size();
    while (!faces.empty()) {
        const uint32_t packet = faces[0].packet;
        double min_squared = infinity;
        for (; !faces.empty() && faces[0].packet == packet; faces = faces.subspan(1))
            min_squared = std::min(min_squared, faces[0].distance_squared);
        candidates_.push_back({static_cast<float>(std::sqrt(min_squared) * cells_per_metre_ - slack), packet});
    }
    const std::span list = std::span(candidates_).subspan(first);
    std::ranges::sort(list, {},
                      [](const Candidate& candidate) { return std::pair(candidate.distance, candidate.packet); });
    const size_t kept = std::min(list.size(), max_candidates_per_cell);
    candidate_lists_[index_of(cell)] = {static_cast<uint32_t>(first), static_cast<uint32_t>(kept),
                                        kept < list.size() ? list[kept].distance : static_cast<float>(ball_radius_)};
    candidates_.resize(first + kept);
}

void BroadPhaseGrid::fit_slab(const glm::ivec3& cell, std::span<const NearbyFace> faces) {
    // On a curved wall the mean of the normals gives a thinner slab than that of the nearest face.
    const Vec3& nearest = std::ranges::min_element(faces, {}, &NearbyFace::distance_squared)->face->plane.normal;
    const double radius = (ball_radius_ + slack) / cells_per_metre_;
    Vec3 sum(0.0);
    for (const auto& [distance_squared, packet, face] : faces) {
        sum += std::copysign(radius * radius - distance_squared, glm::dot(face->plane.normal, nearest)) *
               face->plane.normal;
    }
    const Vec3 normal = glm::round((normal_length - 1) * normalize_or(sum, nearest));
    const Vec3 center = to_world(Vec3(cell) + 0.5);
    SlabRange slab;
    for (const NearbyFace& nearby : faces) {
        const SlabRange range = range_in_ball(*nearby.face, normal * cells_per_metre_, center, radius);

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
void BroadPhaseGrid::widen_empty_balls() {
    constexpr uint8_t max_steps = 16;
    const ptrdiff_t row = resolution_.x;
    const ptrdiff_t layer = row * resolution_.y;
    const ptrdiff_t border = layer + row + 1;
    std::vector<uint8_t> padded(cells_.size() + 2 * border, max_steps);
    uint8_t* const steps = padded.data() + border;
    for (size_t i = 0; i < cells_.size(); ++i) {
        const CandidateList& list = candidate_lists_[i];
        if (list.count > 0 && candidates_[list.first].distance < corner_distance) steps[i] = 0;
    }
    const ptrdiff_t count = std::ssize(cells_);
    for (const ptrdiff_t direction : {1, -1}) {
        for (ptrdiff_t done = 0, i = direction > 0 ? 0 : count - 1; done < count; ++done, i += direction) {
            uint8_t nearest = steps[i - direction];
            for (const ptrdiff_t back : {row, layer - row, layer, layer + row}) {
                const uint8_t* const triple = steps + i - direction * back;
                nearest = std::min({nearest, triple[-1], triple[0], triple[1]});
            }
            steps[i] = std::min<uint8_t>(steps[i], nearest + 1);
        }
    }
    for (size_t i = 0; i < cells_.size(); ++i) {
        if (candidate_lists_[i].count > 0) continue;
        const double radius = std::max(ball_radius_, steps[i] - 0.5 - radius_unit);
        candidate_lists_[i].radius = static_cast<float>(radius);
        cells_[i].radius = static_cast<uint8_t>(radius / radius_unit);
    }
}

}  // namespace plume
