#include "geometry/shapes/model_surface.h"

#include "geometry/model/animated_surface.h"

namespace plume {

Facets ModelSurface::facets(double time) const {
    return surface ? flat_facets({surface->vertices_at(time), surface->triangles()}) : Facets{};
}

size_t ModelSurface::facet_count() const {
    return surface ? surface->triangles().size() : 0;
}

}  // namespace plume
