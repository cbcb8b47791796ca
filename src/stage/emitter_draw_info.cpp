#include "stage/emitter_draw_info.h"

#include <algorithm>
#include <numbers>

#include "sim/air/environment.h"
#include "sim/loop.h"

namespace plume {
namespace {

bool is_random(const Value& value) {
    return value.min != value.max;
}

/// In metres. 0 for any other shape, and for a ring of separate jets.
double curve_length(const Shape& shape) {
    if (const auto* ring = std::get_if<RingShape>(&shape))
        return ring->spokes > 0 ? 0 : 2 * std::numbers::pi * ring->radius;
    const auto* line = std::get_if<LineShape>(&shape);
    double length = 0;
    for (size_t point = 1; line != nullptr && point < line->points.size(); ++point) {
        length += glm::distance(line->points[point - 1], line->points[point]);
    }
    return length;
}

/// Whether particles that are born side by side move alike, with nothing random to scatter them.
bool is_laminar(const SimulationSetup& setup, const Emitter& emitter) {
    const auto* cone = std::get_if<VelocityCone>(&emitter.velocity);
    if (cone != nullptr ? cone->spread > 0 || is_random(cone->speed)
                        : is_random(std::get<VectorValue>(emitter.velocity))) {
        return false;
    }
    const auto scatters = [&](const Force& force) {
        const auto* turbulence = std::get_if<Turbulence>(&force.kind);
        const bool has_core = turbulence != nullptr && turbulence->core.fraction > 0 && turbulence->core.fraction < 1;
        return force.affects.includes(emitter.name) &&
               (has_core || is_random(force.strength) || std::holds_alternative<Diffusion>(force.kind));
    };
    return !is_random(emitter.position) && !is_random(emitter.rotation) && !is_random(emitter.drag) &&
           std::ranges::none_of(setup.forces, scatters);
}

/// Whether the sprites are meant to merge into one surface. Those that start as separate dots are left so.
bool is_sheet(const SimulationSetup& setup, const Emitter& emitter, const Look& look) {
    constexpr double min_particles = 2000;
    const auto* sprite = std::get_if<Sprite>(&look.draw);
    const auto* texture = sprite != nullptr ? std::get_if<BuiltInTexture>(&sprite->texture) : nullptr;
    if (texture == nullptr || *texture != BuiltInTexture::soft || sprite->tumble || sprite->stretch) return false;
    // The particles of the first second, if they covered a square as wide as the curve is long.
    const double particles = emitter.rate.bounds().max.x * std::min(emitter.life.bounds().center().x, 1.0);
    const double length = curve_length(emitter.shape);
    return length > 0 && particles >= min_particles && length / std::sqrt(particles) <= look.size.bounds().max.x &&
           emitter.bursts.empty() && is_laminar(setup, emitter);
}

VectorValue birthplace(const SimulationSetup& setup, const Emitter& emitter) {
    for (const Force& force : setup.forces) {
        if (air::has_volume(force) && emitter.in_flame == force.name) return air::as_air(force)->center;
    }
    return emitter.world_path();
}

}  // namespace

EmitterDrawInfo make_draw_info(const SimulationSetup& setup, const Emitter& emitter, const Look& look,
                               int reference_height) {
    const std::vector<const Emitter*> ancestors = setup.ancestors_of(emitter);
    EmitterDrawInfo info{look, emitter.effective_detail(setup.detail),
                         birthplace(setup, ancestors.empty() ? emitter : *ancestors.back()), reference_height};
    info.name = emitter.name;
    info.instance = emitter.instance;
    for (const Collider& collider : setup.colliders) {
        if (look.mesh() == nullptr || collider.moves() || !collider.affects.includes(emitter.name)) continue;
        if (const std::optional<Plane> plane = collider.infinite_plane()) info.floors.push_back(*plane);
    }
    if (info.look.sway && setup.loop_steps > 0) {
        info.look.sway->period = fit_to_period(info.look.sway->period, setup.clock().period());
    }
    for (const Force& force : setup.forces) {
        const auto* wind = std::get_if<Wind>(&force.kind);
        if (wind != nullptr && force.affects.includes(emitter.name)) info.winds.push_back({*wind, force.strength});
    }
    if (is_sheet(setup, emitter, look)) {
        // The speed is not known here. Any that is roughly right picks neighbours that are close enough.
        constexpr double typical_speed = 1;
        const double seconds = std::min(emitter.life.bounds().center().x, curve_length(emitter.shape) / typical_speed);
        info.sheet_particles = emitter.rate.bounds().max.x * seconds * info.detail;
    }
    return info;
}

}  // namespace plume
