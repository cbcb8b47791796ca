#pragma once

#include <optional>
#include <vector>

#include "sim/air/grid/mac_grid.h"
#include "sim/air/sources/source_path.h"
#include "sim/air/sources/source_size.h"
#include "sim/air/sources/swept_shape.h"
#include "sim/air/volume/gas_grid.h"
#include "sim/particles/rng.h"

namespace plume {
struct SimulationSetup;
}

namespace plume::air {

/// Puts the sources' fuel and smoke into the gas. docs/volume-sources.md has the methods.
class GasSources {
public:
    /// `default_albedo` is for the smoke of sources that have no `color`.
    GasSources(const SimulationSetup& setup, const Air& air, const MacGrid& grid, RandomKey key,
               glm::vec3 default_albedo);

    /// Raises `flame` and `density` to the sources' values, all along their paths through a substep, and adds the
    /// bricks that this needs. The result depends on no earlier call.
    void inject(double time, double seconds, GasGrid& gas);

private:
    struct Source {
        SourcePath path;
        Spline radius;  ///< 0 with a shape.
        Spline fuel;
        Spline smoke;
        Spline strength;
        Spline albedo;
        bool has_shape;
        double noise;
        double width;
        uint32_t seed;
        SweptShape swept;
    };

    void inject_shape(Source& source, double time, double seconds, GasGrid& gas);

    GridLayout cells_;
    std::vector<Source> sources_;
    std::vector<SourceWall> walls_;
    std::vector<SweepSample> sweep_;
    std::vector<Placement> placements_;
};

}  // namespace plume::air
