#pragma once

#include <span>
#include <vector>

#include "sim/collide/narrow_phase/face_packet.h"

namespace plume {

/// A uniform grid over faces. Each cell has a ball around its centre, the list of packets that reach into the ball,
/// and a slab (two parallel planes) that bounds all the surface within the ball. A move that stays in a ball and on one
/// side of its slab touches nothing.
class BroadPhaseGrid {
public:
    /// The balls are sized for queries of about `query_radius` around any point in the cell. `max_cells` is a hint.
    /// `packets` must outlive the grid.
    BroadPhaseGrid(std::span<const FacePacket* const> packets, const Bounds& bounds, double query_radius,
                   double max_cells);

    /// Larger balls would hold so much of the surface that they culled nothing.
    static double max_query_radius(const Bounds& bounds) { return max_component(bounds.size()) / 4; }
    /// What the balls were really sized for.
    double query_radius() const { return query_radius_; }

    /// Eight bytes, so that the grid stays in cache. The slab is where dot(normal, offset from the centre in cells)
    /// lies in [low, high].
    struct Cell {
        std::array<int8_t, 3> normal{};
        uint8_t radius = 0;  ///< Of the ball, in units of `radius_unit` cells.
        int16_t low = INT16_MIN;
        int16_t high = INT16_MIN;
    };
    static constexpr double radius_unit = 1.0 / 16;
    /// An upper bound on the length of a cell's quantised normal.
    static constexpr double normal_length = 128;

    /// Both are exactly representable as floats.
    const Vec3& origin() const { return origin_; }
    double cells_per_metre() const { return cells_per_metre_; }
    const glm::ivec3& resolution() const { return resolution_; }
    /// X varies fastest.
    const std::vector<Cell>& cells() const { return cells_; }

    /// The packets around one point.
    class Neighbourhood;
    Neighbourhood around(const Vec3& point) const;

private:
    class Builder;
    /// A longer list is slower than the BVH.
    static constexpr size_t max_candidates_per_cell = 24;
    /// In cells. Lists are packed, since most of a query's time goes on cache misses.
    static constexpr double distance_unit = 1.0 / 64;
    struct Candidate {
        uint32_t distance : 8;  ///< From the cell's centre, in `distance_unit`s, rounded down.
        uint32_t packet : 24;
    };
    /// A range of `candidates_`: all the packets within `radius` `distance_unit`s, nearest first.
    struct CandidateList {
        uint32_t first = 0;
        uint16_t count = 0;
        uint16_t radius = 0;
    };

    size_t index_of(const glm::ivec3& cell) const { return (cell.z * resolution_.y + cell.y) * resolution_.x + cell.x; }

    std::span<const FacePacket* const> packets_;
    Vec3 origin_{0.0};
    double cells_per_metre_ = 0;
    glm::ivec3 resolution_{0};
    double query_radius_ = 0;
    std::vector<Cell> cells_;
    std::vector<CandidateList> candidate_lists_;
    std::vector<Candidate> candidates_;
};

class BroadPhaseGrid::Neighbourhood {
public:
    /// Whether it has all the packets within `radius` of the point. If not, search the BVH.
    bool covers(double radius) const { return reach_of(radius) < list_.radius; }

    /// Starts to load the list into the cache.
    void prefetch() const { __builtin_prefetch(grid_.candidates_.data() + list_.first); }

    /// Calls `visit` with each of its packets that may lie within `radius` and that `accept` takes, roughly nearest
    /// first. `visit` may shrink `radius`, and `accept` may read it. Once the nearest packet has had its turn, the
    /// others are filtered in one pass without branches, which would be mispredicted.
    template <class Accept, class Visit>
    void visit_near(const double& radius, const Accept& accept, const Visit& visit) const {
        const Candidate* const candidates = grid_.candidates_.data() + list_.first;
        if (list_.count == 0 || candidates[0].distance > reach_of(radius)) return;
        if (const FacePacket& nearest = *grid_.packets_[candidates[0].packet]; accept(nearest)) visit(nearest);
        const double reach = reach_of(radius);
        std::array<const FacePacket*, max_candidates_per_cell> accepted;
        size_t count = 0;
        for (size_t i = 1; i < list_.count && candidates[i].distance <= reach; ++i) {
            accepted[count] = grid_.packets_[candidates[i].packet];
            count += accept(*accepted[count]) ? 1 : 0;
        }
        for (size_t i = 0; i < count; ++i) visit(*accepted[i]);
    }

private:
    friend BroadPhaseGrid;
    Neighbourhood(const BroadPhaseGrid& grid, const CandidateList& list, double off_center)
        : grid_(grid), list_(list), off_center_(off_center) {}

    /// From the cell's centre, in `distance_unit`s.
    double reach_of(double radius) const { return (off_center_ + radius * grid_.cells_per_metre_) / distance_unit; }

    const BroadPhaseGrid& grid_;
    CandidateList list_;
    double off_center_;  ///< The point's distance from its cell's centre, in cells.
};

inline BroadPhaseGrid::Neighbourhood BroadPhaseGrid::around(const Vec3& point) const {
    const Vec3 grid_position = (point - origin_) * cells_per_metre_;
    if (!(grid_position.x >= 0 && grid_position.y >= 0 && grid_position.z >= 0)) return {*this, {}, 0};
    const glm::ivec3 cell(glm::min(grid_position, Vec3(resolution_ - 1)));
    return {*this, candidate_lists_[index_of(cell)], glm::length(grid_position - (Vec3(cell) + 0.5))};
}

}  // namespace plume
