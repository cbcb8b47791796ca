#include "geometry/shapes/box.h"

namespace plume {

Facets Box::facets() const {
    Facets faces;
    for (int axis = 0; axis < 3; ++axis) {
        for (const double side : {-1.0, 1.0}) {
            const auto vertex = [&](double along, double across) {
                Vec3 signs;
                signs[axis] = side;
                signs[(axis + 1) % 3] = along * side;
                signs[(axis + 2) % 3] = across;
                return center + 0.5 * signs * size;
            };
            faces.push_back(Facet::quad(vertex(-1, -1), vertex(1, -1), vertex(1, 1), vertex(-1, 1)));
        }
    }
    return faces;
}

}  // namespace plume
