#pragma once

#include "core/fields/fields.h"
#include "geometry/facet.h"

namespace plume {

struct Box {
    static constexpr std::string_view type = "box";
    static constexpr std::string_view about = "A closed box along the world's axes.";
    Vec3 center{0.0};
    Vec3 size{1.0};

    Fields fields() {
        return {{"center", slot(center, coordinate_limits), "The centre of the box."},
                {"size", slot(size, length_limits), "The full extent.", Presence::required}};
    }
    Facets facets() const;
};

}  // namespace plume
