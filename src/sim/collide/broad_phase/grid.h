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
    /// The balls are sized for queries of about `query_radius` around any point in the cell.
    BroadPhaseGrid(const std::vector<FacePacket>& packets, const Bounds& bounds, double query_radius);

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

    /// Calls `visit` with the index of each packet that may lie within `radius`, which `visit` may shrink. Returns
    /// false, having visited nothing, if the query reaches beyond what the cell lists; the caller then uses the BVH.
    template <class Visit>
    bool visit_near(const Vec3& point, const double& radius, const Visit& visit) const {
        const Vec3 grid_position = (point - origin_) * cells_per_metre_;
        if (!(grid_position.x >= 0 && grid_position.y >= 0 && grid_position.z >= 0)) return false;
        const glm::ivec3 cell(glm::min(grid_position, Vec3(resolution_ - 1)));
        const double off_center = glm::length(grid_position - (Vec3(cell) + 0.5));
        const CandidateList& list = candidate_lists_[index_of(cell)];
        if (!(off_center + radius * cells_per_metre_ < list.radius)) return false;
        for (const Candidate& candidate : std::span(candidates_).subspan(list.first, list.count)) {
            if (candidate.distance > off_center + radius * cells_per_metre_) break;
            visit(candidate.packet);
        }
        return true;
    }

private:
    struct Candidate {
        float distance;  ///< From the cell's centre, in cells, rounded down.
        uint32_t packet;
    };
    /// A face near a box of cells, while the grid is built.
    struct NearbyFace {
        double distance_squared;  ///< A lower bound, from the box's centre.
        uint32_t packet;
        const Face* face;
    };
    /// A range of `candidates_`: all the packets within `radius` cells, nearest first.
    struct CandidateList {
        uint32_t first = 0;
        uint32_t count = 0;
        float radius = 0;
    };

    size_t index_of(const glm::ivec3& cell) const { return (cell.z * resolution_.y + cell.y) * resolution_.x + cell.x; }
    Vec3 to_world(const Vec3& grid_position) const { return origin_ + grid_position / cells_per_metre_; }
    void build_cells(glm::ivec3 low, glm::ivec3 high, std::vector<NearbyFace>& stack, size_t first);
    void list_candidates(const glm::ivec3& cell, std::span<const NearbyFace> faces);
    void fit_slab(const glm::ivec3& cell, std::span<const NearbyFace> faces);
    void widen_empty_balls();

    Vec3 origin_{0.0};
    double cells_per_metre_ = 0;
    glm::ivec3 resolution_{0};
    double ball_radius_ = 0;  ///< In cells. Empty balls may be larger.
    std::vector<Cell> cells_;
    std::vector<CandidateList> candidate_lists_;
    std::vector<Candidate> candidates_;
};

}  // namespace plume
