#pragma once

#include <vector>

#include "sim/air/sources/source_context.h"
#include "sim/air/sources/source_path.h"
#include "sim/air/sources/source_size.h"
#include "sim/air/sources/swept_shape.h"
#include "sim/air/sources/swept_spheres.h"
#include "sim/air/volume/gas_grid.h"

namespace plume::air {

/// Puts the sources' fuel and smoke into the gas. docs/internals/combustion.md has the methods.
class GasSources {
public:
    /// `context` must outlive it. `default_albedo` is for the smoke of sources that have no `color`.
    GasSources(const SourceContext& context, const Air& air, const GridLayout& grid, RandomKey key,
               glm::vec3 default_albedo);

    /// Raises `flame` and `density` to the sources' values, all along their paths through a substep, and adds the
    /// bricks that this needs. The result depends on no earlier call.
    void inject(double time, double seconds, GasGrid& gas);

private:
    struct Source {
        const ParticleSource* particles;  ///< If it has them, they carry their own values, and the splines are unused.
        SourcePath path;
        Spline radius;  ///< 0 with a shape.
        Spline fuel;
        Spline smoke;
        Spline strength;
        Spline albedo;
        bool has_shape;
        bool has_color;
        double noise;
        double width;
        uint32_t seed;
        SweptShape swept;
    };

    void inject_shape(Source& source, double time, double seconds, GasGrid& gas);
    void inject_particles(const Source& source, double time, double seconds, GasGrid& gas);

    GridLayout cells_;
    std::span<const SourceWall> walls_;
    std::vector<Source> sources_;
    std::vector<SweepSample> sweep_;
    std::vector<Placement> placements_;
    SweptSpheres spheres_;
};

}  // namespace plume::air
