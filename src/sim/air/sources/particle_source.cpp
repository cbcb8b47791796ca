#include "sim/air/sources/particle_source.h"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "sim/simulation_setup.h"
#include "sim/step/integrator.h"
#include "sim/step/stepper.h"

namespace plume::air {
namespace {

size_t emitter_index(const SimulationSetup& setup, const std::string& name) {
    const auto found = std::ranges::find(setup.emitters, name, &Emitter::name);
    assert(found != setup.emitters.end());
    return static_cast<size_t>(found - setup.emitters.begin());
}

}  // namespace

ParticleSource::ParticleSource(const SimulationSetup& setup, const AirSource& settings)
    : emitter_(emitter_index(setup, *settings.particles)),
      clock_(setup.clock_of(setup.emitters[emitter_])),
      detail_(setup.emitters[emitter_].effective_detail(setup.detail)),
      radius_(settings.radius, "source radius"),
      strength_(settings.strength, "source strength"),
      fuel_(settings.fuel, "source fuel"),
      smoke_(settings.smoke, "source smoke"),
      heat_(settings.heat, "source heat"),
      expansion_(settings.expansion, "source expansion"),
      color_(settings.color.value_or(ColorValue()), "source color") {}

void ParticleSource::collect(const Blocks& blocks, const Stepper& stepper, int64_t step) {
    const auto tick = static_cast<double>(step);
    step_start_ = clock_.scene_time(step, tick);
    spheres_.clear();
    Column age, before, after;
    for (const auto& block : blocks) {
        compute_ages(*block, clock_, tick, age);
        const ParticleBatch batch{*block, age, step_start_, stepper.key()};
        // A particle that was born in the last step missed it, so it also covers its path since its birth.
        for (size_t row = 0; row < block->count; ++row)
            before.rows[row] = block->first_step[row] == step ? age[row] : 0;
        after.fill(static_cast<float>(1 / clock_.steps_per_second));
        stepper.clip_flight(batch, before, after);
        add_spheres(batch, before, after);
    }
}

void ParticleSource::add_spheres(const ParticleBatch& batch, const Column& before, const Column& after) {
    Column radius, strength, fuel, smoke, heat, expansion;
    Column3 color;
    radius_.evaluate(batch, radius);
    strength_.evaluate(batch, strength);
    fuel_.evaluate(batch, fuel);
    smoke_.evaluate(batch, smoke);
    heat_.evaluate(batch, heat);
    expansion_.evaluate(batch, expansion);
    color_.evaluate(batch, color);
    // The amount of gas must not depend on the detail. Above 1 the extra particles are skipped; below 1 the rest are
    // widened, which keeps the total cross-section of their trails.
    const auto radius_scale = static_cast<float>(1 / std::sqrt(std::min(detail_, 1.0)));
    const Block& block = batch.block;
    for (size_t row = 0; row < block.count; ++row) {
        const double id = block.ids[row];
        const bool is_extra = detail_ > 1 && std::ceil(id / detail_) == std::ceil((id + 1) / detail_);
        if (is_extra || batch.age[row] >= block.life[row] || radius[row] <= 0 || strength[row] <= 0) continue;
        spheres_.push_back({.position = block.position.at(row),
                            .velocity = block.velocity.at(row),
                            .before = before[row],
                            .after = after[row],
                            .radius = radius[row] * radius_scale,
                            .strength = strength[row],
                            .fuel = std::min(fuel[row] * strength[row], 1.0F),
                            .smoke = smoke[row] * strength[row],
                            .heat = heat[row] * strength[row],
                            .expansion = expansion[row] * strength[row],
                            .color = color.at(row)});
    }
}

}  // namespace plume::air
