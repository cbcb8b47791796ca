#pragma once

#include "core/fields/fields.h"
#include "geometry/facet.h"

namespace plume {

class AnimatedSurface;

/// The shape `model` of an emitter, a source, a collider or a prop. Loading the scene fills in `surface`.
struct ModelSurface {
    static constexpr std::string_view type = "model";
    static constexpr std::string_view about = "The surface of one of the `models`, as it is posed at each instant.";

    std::string node;
    std::shared_ptr<const AnimatedSurface> surface;

    Fields fields() {
        return {{"node", slot(node), "A model's name, or `model/Node` for that node with what hangs from it.",
                 Presence::required}};
    }
    /// With no shading normals.
    Facets facets(double time = 0) const;
    size_t facet_count() const;
};

}  // namespace plume
