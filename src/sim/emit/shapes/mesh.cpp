#include "sim/emit/shapes/mesh.h"

#include "geometry/facet.h"
#include "sim/emit/shapes/area_sampler.h"

namespace plume {

ShapeSampler MeshShape::make_sampler() const {
    return [mesh = file.mesh, scale = scale, areas = AreaSampler(*file.mesh)](const Rng& rng, Column3& offsets,
                                                                              Column3* normals) {
        Column3 samples;
        for (int dimension = 0; dimension < 3; ++dimension) (rng / dimension).uniform(samples[dimension]);
        offsets.set_uniform(false);
        for (size_t row = 0; row < rng.count; ++row) {
            const auto [index, weights] = areas.at(samples.at(row));
            const Triangle corners = mesh->triangle(index);
            offsets.set(row, scale * point_at(corners, weights));
            if (normals == nullptr) continue;
            normals->set(row,
                         normalize_or(Facet::triangle(corners[0], corners[1], corners[2]).area_vector(), {0, 1, 0}));
        }
    };
}

}  // namespace plume
