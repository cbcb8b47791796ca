#pragma once

#include "core/fields/fields.h"
#include "sim/emit/shapes/shape_sampler.h"

namespace plume {

struct MeshShape {
    static constexpr std::string_view type = "mesh";
    static constexpr std::string_view about =
        "The surface of a mesh file. A face's normal is on the side from which it is wound anticlockwise.";
    MeshFile file;
    double scale = 1;

    Fields fields() {
        return {{"file", slot(file), "As for a `mesh` collider.", Presence::required},
                {"scale", slot(scale, scale_limits), "Multiplies its coordinates."}};
    }
    ShapeSampler make_sampler() const;
};

}  // namespace plume
