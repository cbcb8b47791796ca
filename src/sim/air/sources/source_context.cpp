#include "sim/air/sources/source_context.h"

#include "sim/air/environment.h"
#include "sim/collide/collider.h"

namespace plume::air {

SourceContext::SourceContext(const SimulationSetup& setup, const Air& air, const GridLayout& grid) {
    bool needs_walls = false;
    for (const AirSource& source : air.sources) {
        const auto is_its_wall = [&](const Collider* wall) { return wall->deforms_with(*source.surface()); };
        shapes_.emplace_back(source.shape.value_or(PointShape()), grid.cell_size(),
                             source.surface() != nullptr && std::ranges::any_of(colliders_of(setup, air), is_its_wall));
        particles_.push_back(source.particles ? std::make_unique<ParticleSource>(setup, source) : nullptr);
        needs_walls = needs_walls || air.volume || source.shape || source.particles;
    }
    if (needs_walls) walls_ = source_walls(setup, air, grid.bounds().padded(2 * grid.cell_size()));
}

}  // namespace plume::air
