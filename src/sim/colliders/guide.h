#pragma once

#include <span>
#include <vector>

#include "sim/colliders/patch.h"

namespace plume {

/// A uniform grid over faces. Each cell has a ball around its centre, the list of packets that reach into the ball,
/// and a slab (two parallel planes) that bounds all the surface within the ball. A move that stays in a ball and on one
/// side of its slab touches nothing.
class Guide {
public:
    /// The balls are sized for queries of about `query_radius` around any point in the cell.
    Guide(const std::vector<Patch>& patches, const Bounds& bounds, double wanted_reach);

    /// Eight bytes, so that the grid stays in cache. The slab is where dot(normal, offset from the centre in cells) lies
    /// in [low, high].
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
    const glm::ivec3& counts() const { return counts_; }
    /// X varies fastest.
    const std::vector<Cell>& cells() const { return cells_; }

    /// Calls `visit` with the index of each packet that may lie within `radius`, which `visit` may shrink. Returns false,
    /// having visited nothing, if the query reaches beyond what the cell lists; the caller then uses the BVH.
    template <class Visit>
    bool visit_near(const Vec3& point, const double& radius, const Visit& visit) const {
        const Vec3 place = (point - origin_) * cells_per_metre_;
        if (!(place.x >= 0 && place.y >= 0 && place.z >= 0)) return false;
        const glm::ivec3 cell(glm::min(place, Vec3(counts_ - 1)));
        const double off_center = glm::length(place - (Vec3(cell) + 0.5));
        const Shortlist& list = shortlists_[index_of(cell)];
        if (!(off_center + radius * cells_per_metre_ < list.radius)) return false;
        for (const Candidate& candidate : std::span(candidates_).subspan(list.first, list.count)) {
            if (candidate.distance > off_center + radius * cells_per_metre_) break;
            visit(candidate.patch);
        }
        return true;
    }

private:
    struct Candidate {
        float distance;  ///< From the cell's centre, in cells, rounded down.
        uint32_t patch;
    };
    /// A face near a box of cells, while the grid is built.
    struct Neighbour {
        double square_distance;  ///< A lower bound, from the box's centre.
        uint32_t patch;
        const Face* face;
    };
    /// A range of `candidates_`: all the packets within `radius` cells, nearest first.
    struct Shortlist {
        uint32_t first = 0;
        uint32_t count = 0;
        float radius = 0;
    };

    size_t index_of(const glm::ivec3& cell) const { return (cell.z * counts_.y + cell.y) * counts_.x + cell.x; }
    Vec3 world_of(const Vec3& place) const { return origin_ + place / cells_per_metre_; }
    void survey(glm::ivec3 low, glm::ivec3 high, std::vector<Neighbour>& stack, size_t first);
    void list_patches(const glm::ivec3& cell, std::span<const Neighbour> near);
    void fit_slab(const glm::ivec3& cell, std::span<const Neighbour> near);
    void widen_empty_balls();

    Vec3 origin_{0.0};
    double cells_per_metre_ = 0;
    glm::ivec3 counts_{0};
    double ball_radius_ = 0;  ///< In cells. Empty balls may be larger.
    std::vector<Cell> cells_;
    std::vector<Shortlist> shortlists_;
    std::vector<Candidate> candidates_;
};

}  // namespace plume
