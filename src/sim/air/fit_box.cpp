#include "sim/air/fit_box.h"

#include "sim/air/environment.h"
#include "sim/air/sources/source_size.h"
#include "sim/air/volume/combustion_model.h"

namespace plume {
namespace {

/// Where an emitter's particles are born. Empty for one whose births depend on others.
Bounds birth_bounds(const SimulationSetup& setup, const std::string& name) {
    const auto emitter = std::ranges::find(setup.emitters, name, &Emitter::name);
    if (emitter == setup.emitters.end() || emitter->parent || emitter->in_flame) return {};
    return air::source_bounds(setup, {.position = emitter->position,
                                      .shape = emitter->shape,
                                      .rotation = emitter->rotation,
                                      .attach = emitter->attach});
}

}  // namespace

std::optional<Air> fit_box(const SimulationSetup& setup, size_t index) {
    constexpr double gravity = 9.81;
    const Air& air = std::get<Air>(setup.forces[index].kind);
    const VolumeSettings settings = air.volume.value_or(VolumeSettings());
    const Vec3 wind = air::AmbientWind(setup, air).at(0);
    Bounds box;
    for (const AirSource& source : air.sources) {
        const Bounds bounds =
            source.particles ? birth_bounds(setup, *source.particles) : air::source_bounds(setup, source);
        if (bounds.empty()) continue;
        const double width = air::source_width(source, 1e-3 * settings.scale);
        const double height =
            settings.flame_height.value_or(settings.scale * air::natural_flame_height(width / settings.scale));
        // Flames lean by the ratio of the wind to their speed of rise. Their tips flicker to twice their mean height.
        const Vec3 lean = wind / std::max(0.5 * std::sqrt(gravity * settings.scale * height), 0.5 * glm::length(wind));
        const double margin = 0.4 * height;
        const Bounds upright{bounds.min - Vec3(margin, 0.15 * height, margin),
                             bounds.max + Vec3(margin, 2.2 * height, margin)};
        box.grow(upright);
        box.grow(Bounds{upright.min + height * lean, upright.max + height * lean});
    }
    if (box.empty()) return std::nullopt;
    Air fitted = air;
    fitted.center = box.center();
    fitted.size = box.size();
    fitted.cell = portable::pow(fitted.size.x * fitted.size.y * fitted.size.z / static_cast<double>(*air.fit), 1.0 / 3);
    return fitted;
}

}  // namespace plume
