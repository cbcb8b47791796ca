#pragma once

#include <map>
#include <span>

#include "stage/world.h"

namespace plume {

/// Levels of detail for a world's props, so that the cost of drawing follows their size in the image and not their
/// number of triangles. Level n stays within about radius / 4ⁿ of the full shape. Spheres, rocks and tubes are
/// tessellated more coarsely, and meshes are simplified. A world with few facets always has full detail.
class PropLods {
public:
    static constexpr int coarsest = 2;
    static constexpr int full = 7;

    /// `props` must outlive it. The other functions take one of them, or a copy.
    explicit PropLods(std::span<const Prop> props);

    /// The coarsest level that stays within `max_error` metres.
    int level_for(const Prop& prop, double max_error) const;
    /// How far a level may lie from the full shape, in metres.
    double error_of(const Prop& prop, int level) const;
    /// Roughly the facets of all props, each at its level for `max_error`.
    size_t facet_count(double max_error) const;
    size_t facet_count(const Prop& prop, double max_error) const;
    /// The smallest error at which all props together are cheap to hold, for uses that have no view to choose by.
    double affordable_error() const;

    /// Simplifies the prop's mesh, if it has one and that level is not cached. Call it before `tessellate`.
    void prepare(const Prop& prop, int level);
    /// In the prop's local space. Safe to call from many threads.
    Facets tessellate(const Prop& prop, int level) const;

private:
    /// Shared by all props with the same mesh file.
    struct MeshLevels {
        double radius = 0;  ///< In the file's units.
        std::array<std::shared_ptr<const TriangleMesh>, full + 1> levels;
    };

    /// Of the part that curves. 0 for a flat shape, which has only full detail.
    double radius_of(const Prop& prop) const;

    std::span<const Prop> props_;
    std::map<const TriangleMesh*, MeshLevels> meshes_;
    bool is_enabled_ = false;
};

}  // namespace plume
