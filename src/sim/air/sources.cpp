#include "sim/air/sources.h"

#include <cmath>

#include "sim/air/limits.h"

namespace plume::air {

Source::Source(const AirSource& settings)
    : position_(settings.position),
      radius_(settings.radius),
      heat_(settings.heat),
      expansion_(settings.expansion),
      strength_(settings.strength) {
    if (settings.velocity) velocity_.emplace(*settings.velocity);
}

double Source::pace(double time, double cell) const {
    const double strength = strength_.at(time).x;
    const double blowing = velocity_ ? largest(glm::abs(velocity_->at(time))) : 0;
    const double swelling = std::abs(expansion_.at(time).x) * radius_.at(time).x / 3;
    const double rising = std::sqrt(std::abs(2 * strength * heat_.at(time).x) * cell);
    return std::max(strength * (blowing + swelling), rising);
}

template <class Visit>
void Source::for_covered(const Grid& grid, double time, const Vec3& offset, const Visit& visit) const {
    const double radius = radius_.at(time).x / grid.cell();
    if (radius <= 0 || strength_.at(time).x <= 0) return;
    const Vec3 centre = grid.coordinates(position_.at(time)) - offset;
    // A soft edge one cell wide antialiases the sphere, and lets it move smoothly.
    const double outer = std::max(radius, least_source_cells) + 0.5;
    grid.for_cells_in(Bounds{centre, centre}.padded(outer), [&](const Cell& cell, size_t index) {
        const double share = outer - glm::distance(Vec3(cell), centre);
        if (share > 0) visit(index, static_cast<float>(std::min(share, 1.0)));
    });
}

void Source::stir(const Grid& grid, double time, const Vec3& wind, Cargo& cargo, Layer& outflow) const {
    const double strength = strength_.at(time).x;
    for (int axis = 0; velocity_ && axis < 3; ++axis) {
        const auto wanted = static_cast<float>(strength * velocity_->at(time)[axis] - wind[axis]);
        Vec3 to_face(0.0);
        to_face[axis] = -0.5;
        Layer& velocity = cargo.velocity[axis];
        for_covered(grid, time, to_face, [&](size_t index, float share) {
            if (grid.has(index, flag::open_face(axis))) velocity[index] += (wanted - velocity[index]) * share;
        });
    }
    const auto heat = static_cast<float>(strength * heat_.at(time).x);
    const auto swell = static_cast<float>(strength * expansion_.at(time).x * grid.cell());
    for_covered(grid, time, Vec3(0.0), [&](size_t index, float share) {
        // A hot source cools nothing, and a cold one warms nothing.
        if (heat > 0) cargo.heat[index] = std::max(cargo.heat[index], heat * share);
        if (heat < 0) cargo.heat[index] = std::min(cargo.heat[index], heat * share);
        outflow[index] += swell * share;
    });
}

void Source::clear(const Grid& grid, double time, Layer& outflow) const {
    if (expansion_.at(time).x == 0) return;
    for_covered(grid, time, Vec3(0.0), [&](size_t index, float /*share*/) { outflow[index] = 0; });
}

}  // namespace plume::air
