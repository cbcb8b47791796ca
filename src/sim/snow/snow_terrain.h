#pragma once

#include "geometry/facet.h"
#include "sim/snow/snow.h"

namespace plume {

/// The surfaces that snow can lie on, as a two-layer height field of square cells, with X varying fastest. Every cell
/// has the ground. It also has a raised cell if the highest surface over its centre is within the angle of repose.
class SnowTerrain {
public:
    SnowTerrain(const Snow& snow, const Facets& surfaces);

    static constexpr int none = -1;

    struct RaisedCell {
        glm::ivec2 cell;
        double height;
        int island;  ///< Its connected component of raised cells.
    };

    int resolution() const { return resolution_; }
    double cell_width() const { return cell_width_; }
    double ground_height() const { return origin_.y; }
    double max_slope() const { return max_slope_; }
    /// The largest height difference between neighbouring cells of one slope.
    double max_step() const { return max_step_; }
    size_t cell_count() const { return top_heights_.size(); }

    bool contains(glm::ivec2 cell) const {
        return glm::min(cell.x, cell.y) >= 0 && glm::max(cell.x, cell.y) < resolution_;
    }
    int index_of(glm::ivec2 cell) const { return cell.y * resolution_ + cell.x; }
    /// For a point off the map, a cell that is off the map.
    glm::ivec2 cell_at(const Vec3& point) const;
    /// At the height of the ground.
    Vec3 cell_center(glm::ivec2 cell) const;

    const std::vector<RaisedCell>& raised_cells() const { return raised_cells_; }
    /// An index into `raised_cells()`, or `none`. The cell may be off the map.
    int raised_at(glm::ivec2 cell) const { return contains(cell) ? raised_of_cell_[index_of(cell)] : none; }
    /// The height of the highest surface, however steep, or else of the ground.
    double top_height(glm::ivec2 cell) const { return top_heights_[index_of(cell)]; }
    /// Whether two heights in neighbouring cells can belong to one slope.
    bool are_connected(double height, double other) const { return glm::abs(height - other) <= max_step_; }

    /// For a cell beside a raised cell that it is not connected to: the nearest point on that surface's edge.
    std::optional<Vec3> edge_point_at(glm::ivec2 cell) const;

    /// The offsets of a cell's eight neighbours. The last four are the opposites of the first four.
    static constexpr std::array<std::array<int, 2>, 8> neighbours{
        {{1, 0}, {0, 1}, {1, 1}, {-1, 1}, {-1, 0}, {0, -1}, {-1, -1}, {1, -1}}};

private:
    template <class Visit>
    void for_each_cell_near(const Facets& surfaces, double margin, const Visit& visit) const;
    void find_raised_cells(const Facets& surfaces);
    void find_islands();
    void find_edge_points(const Facets& surfaces);

    int resolution_;
    double cell_width_;
    Vec3 origin_;
    double max_slope_;
    double max_step_;
    std::vector<double> top_heights_;
    std::vector<int> raised_of_cell_;
    std::vector<RaisedCell> raised_cells_;
    std::vector<int> edge_point_of_cell_;
    std::vector<Vec3> edge_points_;
};

}  // namespace plume
