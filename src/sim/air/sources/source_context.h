#pragma once

#include <memory>
#include <span>
#include <vector>

#include "sim/air/grid/grid_layout.h"
#include "sim/air/sources/particle_source.h"
#include "sim/air/sources/shape_distance.h"
#include "sim/air/sources/source_walls.h"

namespace plume::air {

/// What the sources of one box share between the air's grid (`SourceState`) and the gas (`GasSources`): their shapes,
/// their particles and the walls. `source` is an index into the air's `sources`.
class SourceContext {
public:
    SourceContext(const SimulationSetup& setup, const Air& air, const GridLayout& grid);

    std::span<const SourceWall> walls() const { return walls_; }
    /// A point, for a plain sphere.
    const ShapeDistance& shape(size_t source) const { return shapes_[source]; }
    /// Null unless the source has `particles`.
    const ParticleSource* particles(size_t source) const { return particles_[source].get(); }

    /// Calls `visit` for each `ParticleSource`, which must `collect` before each step.
    template <class Visit>
    void for_each_particle_source(const Visit& visit) {
        for (const auto& particles : particles_) {
            if (particles) visit(*particles);
        }
    }

private:
    std::vector<SourceWall> walls_;
    std::vector<ShapeDistance> shapes_;
    std::vector<std::unique_ptr<ParticleSource>> particles_;
};

}  // namespace plume::air
