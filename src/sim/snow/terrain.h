#pragma once

#include "core/facet.h"
#include "sim/snow/snow.h"

namespace plume {

/// The surfaces that snow can lie on, as a two-layer height field of square cells, with X varying fastest. Every cell
/// has the ground. It also has a raised cell if the highest surface over its centre is within the angle of repose.
class Terrain {
public:
    Terrain(const Snow& snow, const Facets& surfaces);

    static constexpr int none = -1;

    struct Perch {
        glm::ivec2 cell;
        double height;
        int island;  ///< Its connected component of raised cells.
    };

    int side() const { return side_; }
    double cell_width() const { return cell_width_; }
    double ground_height() const { return corner_.y; }
    double steepest_slope() const { return steepest_slope_; }
    /// The largest height difference between neighbouring cells of one slope.
    double highest_step() const { return highest_step_; }
    size_t cell_count() const { return tops_.size(); }

    bool holds(glm::ivec2 cell) const { return glm::min(cell.x, cell.y) >= 0 && glm::max(cell.x, cell.y) < side_; }
    int index_of(glm::ivec2 cell) const { return cell.y * side_ + cell.x; }
    /// For a point off the map, a cell that is off the map.
    glm::ivec2 cell_at(const Vec3& point) const;
    /// At the height of the ground.
    Vec3 middle_of(glm::ivec2 cell) const;

    const std::vector<Perch>& perches() const { return perches_; }
    /// An index into `raised_cells()`, or `none`. The cell may be off the map.
    int perch_at(glm::ivec2 cell) const { return holds(cell) ? perch_of_cell_[index_of(cell)] : none; }
    /// The height of the highest surface, however steep, or else of the ground.
    double top_at(glm::ivec2 cell) const { return tops_[index_of(cell)]; }
    /// Whether two heights in neighbouring cells can belong to one slope.
    bool joins(double height, double other) const { return glm::abs(height - other) <= highest_step_; }

    /// For a cell beside a raised cell that it is not connected to: the nearest point on that surface's edge.
    std::optional<Vec3> rim_at(glm::ivec2 cell) const;

    /// The offsets of a cell's eight neighbours. The last four are the opposites of the first four.
    static constexpr std::array<std::array<int, 2>, 8> neighbours{
        {{1, 0}, {0, 1}, {1, 1}, {-1, 1}, {-1, 0}, {0, -1}, {-1, -1}, {1, -1}}};

private:
    template <class Visit>
    void for_each_cell_near(const Facets& surfaces, double margin, const Visit& visit) const;
    void find_perches(const Facets& surfaces);
    void find_islands();
    void find_rims(const Facets& surfaces);

    int side_;
    double cell_width_;
    Vec3 corner_;
    double steepest_slope_;
    double highest_step_;
    std::vector<double> tops_;
    std::vector<int> perch_of_cell_;
    std::vector<Perch> perches_;
    std::vector<int> rim_of_cell_;
    std::vector<Vec3> rims_;
};

}  // namespace plume
