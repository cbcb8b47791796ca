#pragma once

#include "core/fields/fields.h"
#include "geometry/facet.h"

namespace plume {

/// Procedural stones: a shape that props have, and colliders do not.
struct Rock {
    static constexpr std::string_view type = "rock";
    static constexpr std::string_view about =
        "Lumpy stones, each different: one, or several round a circle or strewn over it.";
    Vec3 center{0.0};
    Vec3 size{0.3};
    int64_t count = 1;
    double ring = 0;
    double strew = 0;

    Fields fields() {
        return {
            {"center", slot(center, coordinate_limits), "The middle of the stone, or of the ring."},
            {"size", slot(size, length_limits), "The full extent of a stone, roughly."},
            {"count", slot(count, {1, 2000, ""}), "How many."},
            {"ring", slot(ring, extent_limits), "The radius of the horizontal circle that they stand round."},
            {"strew", slot(strew, extent_limits), "How much further out each may lie. Strewn stones vary in size."}};
    }
    static constexpr int finest_subdivisions = 16;
    /// Each stone is a cube with at most `max_subdivisions` × `max_subdivisions` quads to a face, moved onto its
    /// surface.
    Facets facets(int max_subdivisions = finest_subdivisions) const;
    size_t facet_count(int max_subdivisions = finest_subdivisions) const;
};

}  // namespace plume
