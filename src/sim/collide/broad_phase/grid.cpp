/// Builds a `BroadPhaseGrid`: bisects its box of cells recursively, keeping at each level the faces that may reach the
/// cells' balls.

#include <mutex>

#include "core/parallel.h"
#include "geometry/bvh.h"
#include "sim/collide/broad_phase/grid.h"

namespace plume {
namespace {

/// In cells; a little over half the diagonal.
constexpr double corner_distance = 0.875;
/// In cells. Covers the rounding error of the floats in which the grid is built and read.
constexpr double slack = 0.002;
/// More would not stay in the L2 cache.
constexpr double max_cached_cells = 48'000;
constexpr double min_cells_per_packet = 100;
constexpr double max_cells_per_packet = 24'000;
/// In cells. A packet that is no wider is entered as one slab, not face by face.
constexpr double max_merged_width = 1.5;
/// The cells are enlarged until the pairs of a face and a ball that holds it are about this many at most.
constexpr double base_pair_budget = 1e7;
constexpr double pair_budget_per_face = 32;
/// A box of fewer cells is built by one thread.
constexpr int min_parallel_cells = 1024;

/// About the smallest cell size at which `count` cells cover the box and a border of one cell.
double finest_cell_size(const Vec3& size, double count) {
    double cell_size = max_component(size) / 1000;
    while ((size.x / cell_size + 2) * (size.y / cell_size + 2) * (size.z / cell_size + 2) > count) cell_size *= 1.05;
    return cell_size;
}

/// The points within `thickness` of a face. It stands for one face, or for all those of a packet.
struct ThickFace {
    Bounds bounds;
    const Face* face;
    double thickness;
    uint32_t packet;

    /// A lower bound, which may be returned early once it reaches `limit_squared`.
    double min_distance_squared(const Vec3& point, double limit_squared) const {
        const double to_box = squared_distance_to(bounds, point);
        if (to_box >= limit_squared) return to_box;
        const double to_face = face->min_distance_squared(point);
        if (thickness == 0) return std::max(to_box, to_face);
        const double distance = std::max(std::sqrt(to_face) - thickness, 0.0);
        return std::max(to_box, distance * distance);
    }
};

/// An oriented box, as the rectangle through its centre and half its thickness.
struct PacketBox {
    Face rectangle;
    double thickness;
};

/// A box around the packet, along its mean normal and its longest edge. Nothing if it is over `max_width` wide or
/// thick; it may be of any length.
std::optional<PacketBox> narrow_box_around(const FacePacket& packet, double max_width) {
    if (packet.faces().size() < 2) return std::nullopt;
    const Face& first = packet.faces()[0];
    Vec3 sum(0.0);
    Vec3 longest(0.0);
    for (const Face& face : packet.faces()) {
        sum += std::copysign(1.0, glm::dot(face.plane.normal, first.plane.normal)) * face.plane.normal;
        for (size_t i = 0; i < face.vertices.size(); ++i) {
            const Vec3 edge = face.vertices[(i + 1) % face.vertices.size()] - face.vertices[i];
            if (glm::dot(edge, edge) > glm::dot(longest, longest)) longest = edge;
        }
    }
    const Vec3 normal = glm::normalize(sum);
    const Vec3 side = glm::cross(normal, glm::normalize(longest));
    const Vec3 across = glm::length(side) > 1e-3 ? glm::normalize(side) : tangent_to(normal);
    const Vec3 along = glm::cross(across, normal);
    Bounds local;
    for (const Face& face : packet.faces()) {
        for (const Vec3& vertex : face.vertices) {
            const Vec3 offset = vertex - first.vertices[0];
            local.grow(Vec3(glm::dot(offset, along), glm::dot(offset, across), glm::dot(offset, normal)));
        }
    }
    const Vec3 size = local.size();
    if (std::max(std::min(size.x, size.y), size.z) > max_width) return std::nullopt;
    const auto corner = [&](double x, double y) {
        return first.vertices[0] + x * along + y * across + local.center().z * normal;
    };
    const Facet rectangle = Facet::quad(corner(local.min.x, local.min.y), corner(local.max.x, local.min.y),
                                        corner(local.max.x, local.max.y), corner(local.min.x, local.max.y));
    if (Face::is_degenerate(rectangle)) return std::nullopt;
    return PacketBox{Face::from_facet(rectangle, packet.collider()), 0.5 * size.z};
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
    const Vec3 tilt = glm::cross(direction, face.plane.normal);
    const double disc_extent = std::sqrt(std::max(radius * radius - height * height, 0.0) * glm::dot(tilt, tilt));
    return {std::clamp(vertex_range.low, disc_center - disc_extent, disc_center + disc_extent),
            std::clamp(vertex_range.high, disc_center - disc_extent, disc_center + disc_extent)};
}

}  // namespace

class BroadPhaseGrid::Builder {
public:
    explicit Builder(BroadPhaseGrid& grid) : grid_(grid), packets_(grid.packets_) {}

    void build(const Bounds& bounds, double query_radius, double max_cells) {
        const auto packet_count = static_cast<double>(packets_.size());
        const double wanted_cells =
            std::clamp(max_cells, min_cells_per_packet * packet_count, max_cells_per_packet * packet_count);
        double min_cell_size = finest_cell_size(bounds.size(), std::min(wanted_cells, max_cached_cells));
        lay_out(bounds, query_radius, min_cell_size);
        collect_faces();
        const double budget = base_pair_budget + pair_budget_per_face * static_cast<double>(faces_.size());
        while (estimated_pairs() > budget && min_cell_size < max_component(bounds.size())) {
            min_cell_size *= 1.5;
            lay_out(bounds, query_radius, min_cell_size);
        }

        grid_.cells_.resize(grid_.index_of(grid_.resolution_ - 1) + 1);
        grid_.candidate_lists_.resize(grid_.cells_.size());
        std::vector<NearbyFace> all(faces_.size());
        for (size_t i = 0; i < faces_.size(); ++i) all[i] = {0, &faces_[i]};
        build_in_parallel({glm::ivec3(0), grid_.resolution_}, all);
        widen_empty_balls();
    }

private:
    /// A face near a box of cells.
    struct NearbyFace {
        double distance_squared;  ///< A lower bound, from the box's centre.
        const ThickFace* thick;
    };
    /// The cells in [low, high).
    struct CellBox {
        glm::ivec3 low;
        glm::ivec3 high;

        int count() const { return (high.x - low.x) * (high.y - low.y) * (high.z - low.z); }
        std::array<CellBox, 2> halves() const {
            const glm::ivec3 size = high - low;
            const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
            std::array parts{*this, *this};
            parts[0].high[axis] = parts[1].low[axis] = low[axis] + size[axis] / 2;
            return parts;
        }
    };
    /// What one thread builds.
    struct Task {
        std::vector<NearbyFace> stack;
        std::vector<Candidate> candidates;
        std::vector<size_t> listed_cells;
        std::vector<std::pair<float, uint32_t>> near_packets;  ///< Of one cell: distances and indices.
    };

    static uint16_t in_distance_units(double cells) {
        return static_cast<uint16_t>(std::max(cells, 0.0) / distance_unit);
    }

    void lay_out(const Bounds& bounds, double query_radius, double min_cell_size) {
        const double radius = std::max(0.25 * min_cell_size, std::min(query_radius, max_query_radius(bounds)));
        grid_.query_radius_ = radius;
        grid_.cells_per_metre_ = static_cast<float>(1 / std::max(min_cell_size, radius / 2));
        grid_.origin_ = round_to_float(bounds.min - radius);
        grid_.resolution_ = glm::ceil((bounds.size() + 2 * radius) * grid_.cells_per_metre_);
        ball_radius_ = std::ceil((corner_distance + radius * grid_.cells_per_metre_) / radius_unit) * radius_unit;
    }

    /// Merging narrow packets keeps the work from growing with faces that are far smaller than a cell.
    void collect_faces() {
        boxes_.resize(packets_.size());
        const double max_width = max_merged_width / grid_.cells_per_metre_;
        parallel_for(packets_.size(), [&](size_t i) { boxes_[i] = narrow_box_around(*packets_[i], max_width); });
        for (uint32_t i = 0; i < packets_.size(); ++i) {
            if (const std::optional<PacketBox>& box = boxes_[i]) {
                faces_.push_back({packets_[i]->bounds(), &box->rectangle, box->thickness, i});
            } else {
                for (const Face& face : packets_[i]->faces()) faces_.push_back({face.bounds(), &face, 0, i});
            }
        }
    }

    double estimated_pairs() const {
        const double diameter = 2 * ball_radius_;
        double pairs = 0;
        for (const ThickFace& thick : faces_) {
            const auto& corners = thick.face->vertices;
            const double area = 0.5 * glm::length(glm::cross(corners[2] - corners[0], corners[3] - corners[1]));
            const double length = glm::length(thick.bounds.size()) * grid_.cells_per_metre_;
            pairs += diameter *
                     (area * grid_.cells_per_metre_ * grid_.cells_per_metre_ + diameter * (length + 0.5 * diameter));
        }
        return pairs;
    }

    Vec3 center_of(const CellBox& box) const {
        return grid_.origin_ + 0.5 * Vec3(box.low + box.high) / grid_.cells_per_metre_;
    }

    /// Appends to `kept` those of `faces[first]` onwards that may reach a ball of the box. The two may be one vector.
    void cull(const CellBox& box, const std::vector<NearbyFace>& faces, size_t first,
              std::vector<NearbyFace>& kept) const {
        const Vec3 center = center_of(box);
        const double limit =
            (0.5 * glm::length(Vec3(box.high - box.low - 1)) + ball_radius_ + slack) / grid_.cells_per_metre_;
        for (size_t i = first, end = faces.size(); i < end; ++i) {
            const ThickFace* thick = faces[i].thick;
            const double squared = thick->min_distance_squared(center, limit * limit);
            if (squared < limit * limit) kept.push_back({squared, thick});
        }
    }

    void build_in_parallel(const CellBox& box, const std::vector<NearbyFace>& parent_faces) {
        Task task;
        cull(box, parent_faces, 0, task.stack);
        if (box.count() >= min_parallel_cells) {
            const std::array<CellBox, 2> halves = box.halves();
            return parallel_for(2, [&](size_t half) { build_in_parallel(halves[half], task.stack); });
        }
        build_cells(box, 0, task);
        // The order of the tasks decides only where a cell's list is stored.
        const std::scoped_lock lock(mutex_);
        for (const size_t cell : task.listed_cells)
            grid_.candidate_lists_[cell].first += static_cast<uint32_t>(grid_.candidates_.size());
        grid_.candidates_.insert(grid_.candidates_.end(), task.candidates.begin(), task.candidates.end());
    }

    /// The box's faces are at the top of the task's stack, from `first`.
    void build_cells(const CellBox& box, size_t first, Task& task) {
        const size_t end = task.stack.size();
        if (first == end) return;
        if (box.count() == 1) {
            list_candidates(box.low, std::span(task.stack).subspan(first), task);
            fit_slab(box, std::span(task.stack).subspan(first));
            return;
        }
        for (const CellBox& half : box.halves()) {
            cull(half, task.stack, first, task.stack);
            build_cells(half, end, task);
            task.stack.resize(end);
        }
    }

    void list_candidates(const glm::ivec3& cell, std::span<const NearbyFace> faces, Task& task) {
        auto& near = task.near_packets;
        near.clear();
        while (!faces.empty()) {
            const uint32_t packet = faces[0].thick->packet;
            double min_squared = infinity;
            for (; !faces.empty() && faces[0].thick->packet == packet; faces = faces.subspan(1))
                min_squared = std::min(min_squared, faces[0].distance_squared);
            near.emplace_back(static_cast<float>(std::sqrt(min_squared) * grid_.cells_per_metre_ - slack), packet);
        }
        const size_t kept = std::min(near.size(), max_candidates_per_cell);
        const auto kept_end = near.begin() + static_cast<ptrdiff_t>(kept);
        std::nth_element(near.begin(), kept_end, near.end());
        std::sort(near.begin(), kept_end);
        task.listed_cells.push_back(grid_.index_of(cell));
        grid_.candidate_lists_[grid_.index_of(cell)] = {
            static_cast<uint32_t>(task.candidates.size()), static_cast<uint16_t>(kept),
            in_distance_units(kept < near.size() ? near[kept].first : ball_radius_)};
        for (size_t i = 0; i < kept; ++i) task.candidates.push_back({in_distance_units(near[i].first), near[i].second});
    }

    void fit_slab(const CellBox& cell, std::span<const NearbyFace> faces) {
        // On a curved wall the mean of the normals gives a thinner slab than that of the nearest face.
        const Vec3& nearest =
            std::ranges::min_element(faces, {}, &NearbyFace::distance_squared)->thick->face->plane.normal;
        const double radius = (ball_radius_ + slack) / grid_.cells_per_metre_;
        Vec3 sum(0.0);
        for (const auto& [distance_squared, thick] : faces) {
            const Vec3& face_normal = thick->face->plane.normal;
            sum += std::copysign(radius * radius - distance_squared, glm::dot(face_normal, nearest)) * face_normal;
        }
        const Vec3 normal = glm::round((normal_length - 1) * normalize_or(sum, nearest));
        const Vec3 direction = normal * grid_.cells_per_metre_;
        const Vec3 center = center_of(cell);
        SlabRange slab;
        for (const auto& [distance_squared, thick] : faces) {
            const SlabRange range = range_in_ball(*thick->face, direction, center, radius + thick->thickness);
            const double spread = thick->thickness * std::abs(glm::dot(direction, thick->face->plane.normal));
            slab = {std::min(slab.low, range.low - spread), std::max(slab.high, range.high + spread)};
        }
        grid_.cells_[grid_.index_of(cell.low)] = {
            {static_cast<int8_t>(normal.x), static_cast<int8_t>(normal.y), static_cast<int8_t>(normal.z)},
            static_cast<uint8_t>(ball_radius_ / radius_unit),
            static_cast<int16_t>(std::floor(slab.low - slack * normal_length)),
            static_cast<int16_t>(std::ceil(slab.high + slack * normal_length))};
    }

    void widen_empty_balls();

    BroadPhaseGrid& grid_;
    std::span<const FacePacket* const> packets_;
    std::vector<std::optional<PacketBox>> boxes_;  ///< For each packet.
    std::vector<ThickFace> faces_;                 ///< Those of one packet are contiguous.
    double ball_radius_ = 0;                       ///< In cells. Empty balls may be larger.
    std::mutex mutex_;
};

/// Enlarges the balls that are far from any face, so that fast particles are culled too. A two-pass chessboard distance
/// transform counts the cells to the nearest one that a face may cross. It wraps at row ends, which is conservative.
void BroadPhaseGrid::Builder::widen_empty_balls() {
    constexpr uint8_t max_cell_steps = 16;
    const ptrdiff_t row = grid_.resolution_.x;
    const ptrdiff_t layer = row * grid_.resolution_.y;
    const ptrdiff_t border = layer + row + 1;
    std::vector<uint8_t> padded(grid_.cells_.size() + 2 * border, max_cell_steps);
    uint8_t* const steps = padded.data() + border;
    for (size_t i = 0; i < grid_.cells_.size(); ++i) {
        const CandidateList& list = grid_.candidate_lists_[i];
        if (list.count > 0 && grid_.candidates_[list.first].distance * distance_unit < corner_distance) steps[i] = 0;
    }
    const ptrdiff_t count = std::ssize(grid_.cells_);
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
    for (size_t i = 0; i < grid_.cells_.size(); ++i) {
        if (grid_.candidate_lists_[i].count > 0) continue;
        const double radius = std::max(ball_radius_, steps[i] - 0.5 - radius_unit);
        grid_.candidate_lists_[i].radius = in_distance_units(radius);
        grid_.cells_[i].radius = static_cast<uint8_t>(radius / radius_unit);
    }
}

BroadPhaseGrid::BroadPhaseGrid(std::span<const FacePacket* const> packets, const Bounds& bounds, double query_radius,
                               double max_cells)
    : packets_(packets) {
    Builder(*this).build(bounds, query_radius, max_cells);
}

}  // namespace plume
