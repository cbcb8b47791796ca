#include "sim/air/air_simulation.h"

#include <bit>

#include "core/parallel.h"
#include "sim/air/volume/gas_simulation.h"
#include "sim/simulation_setup.h"

namespace plume {
namespace {

const Air& air_settings(const SimulationSetup& setup, size_t force_index) {
    return std::get<Air>(setup.forces[force_index].kind);
}

std::vector<air::WallTriangle> walls_near_box(const SimulationSetup& setup, const Air& air) {
    return air::wall_triangles(air::walls_of(setup, air), air::box_of(air).padded(2 * air.cell));
}

/// The region in which the air acts at full strength. It includes the sources, so one near a side is not faded.
Bounds unfaded_region(const SimulationSetup& setup, const Air& air, const Bounds& box) {
    Bounds inner{box.min + air.fade * box.size(), box.max - air.fade * box.size()};
    for (const AirSource& source : air.sources) {
        const Bounds bounds = air::source_bounds(setup, source);
        if (boxes_overlap(bounds, box)) inner.grow(bounds);
    }
    const Bounds limit = box.padded(-0.5 * air.cell);
    return {glm::clamp(inner.min, limit.min, limit.max), glm::clamp(inner.max, limit.min, limit.max)};
}

}  // namespace

AirSimulation::AirSimulation(const SimulationSetup& setup, size_t force_index, InLoop in_loop)
    : AirSimulation(setup, force_index, in_loop, air_settings(setup, force_index),
                    walls_near_box(setup, air_settings(setup, force_index))) {}

AirSimulation::AirSimulation(const SimulationSetup& setup, size_t force_index, InLoop in_loop, const Air& settings,
                             std::span<const air::WallTriangle> walls)
    : force_index_(force_index),
      label_(force_label(setup, force_index)),
      instance_(setup.forces[force_index].instance),
      clock_(setup.clock()),
      is_frozen_(clock_.loop_steps > 0 && in_loop == InLoop::freeze),
      ambient_wind_(setup, settings),
      affects_particles_(in_loop == InLoop::freeze && air::affects_particles(setup, settings)),
      grid_({air::box_of(settings), settings.cell}, walls),
      moving_walls_(grid_, air::moving_walls_of(setup, settings)),
      sources_(setup, settings, grid_),
      gas_(settings.volume ? std::make_unique<air::GasSimulation>(setup, force_index, grid_, walls, sources_,
                                                                  unfaded_region(setup, settings, grid_.bounds()))
                           : nullptr),
      solver_(settings, grid_, gas_.get(), &moving_walls_),
      sampler_(grid_, walls, unfaded_region(setup, settings, grid_.bounds())) {
    solver_.bind_sources(settings, sources_);
    if (is_frozen() && !setup.emitters.empty()) freeze_to_time_average();
}

AirSimulation::~AirSimulation() = default;

void AirSimulation::take_step(int64_t step) {
    if (is_frozen()) return;
    advance(step);
    update_sampler();
}

/// The solver's state, the gas's, and last the length of the solver's.
std::vector<float> AirSimulation::save_state() const {
    std::vector<float> state = solver_.save_state();
    const auto solver_size = static_cast<uint32_t>(state.size());
    if (gas_) gas_->save_state(state);
    state.push_back(std::bit_cast<float>(solver_size));
    return state;
}

void AirSimulation::restore_state(std::span<const float> state, int64_t step) {
    if (is_frozen()) return;
    const auto solver_size = std::bit_cast<uint32_t>(state.back());
    solver_.restore_state(state.first(solver_size));
    if (gas_) gas_->restore_state(state.subspan(solver_size, state.size() - solver_size - 1));
    begin_gas_step(step);
    wind_ = wind_during(step);
    update_sampler();
}

void AirSimulation::update_sampler() {
    if (affects_particles_) sampler_.update(solver_.velocity(), wind_, &solver_.region(), moving_walls_.bodies());
}

const air::GasGrid* AirSimulation::gas() const {
    return gas_ ? &gas_->gas() : nullptr;
}

Volume AirSimulation::volume(double steps_ago) {
    Volume snapshot = gas_->volume(solver_.velocity(), steps_ago / clock_.steps_per_second);
    snapshot.instance = instance_;
    return snapshot;
}

uint64_t AirSimulation::gas_hash() const {
    return gas_->hash();
}

void AirSimulation::begin_gas_step(int64_t step) {
    if (gas_) gas_->begin_step(clock_.step_in_cycle(step), clock_.scene_time(step, static_cast<double>(step) + 0.5));
}

Vec3 AirSimulation::wind_during(int64_t step) const {
    return ambient_wind_.at(clock_.scene_time(step, static_cast<double>(step) + 0.5));
}

void AirSimulation::advance(int64_t step) {
    wind_ = wind_during(step);
    begin_gas_step(step);
    solver_.advance(clock_.scene_time(step, static_cast<double>(step)), 1 / clock_.steps_per_second, wind_);
}

/// Averages over the first cycle after the warm-up. The average is divergence-free too.
void AirSimulation::freeze_to_time_average() {
    const auto first_step = static_cast<int64_t>(clock_.tick_of(0));
    for (int64_t step = 0; step < first_step; ++step) advance(step);
    const float weight = 1 / static_cast<float>(clock_.loop_steps);
    air::VectorField mean(grid_);
    Vec3 mean_wind(0.0);
    for (int64_t step = first_step; step < first_step + clock_.loop_steps; ++step) {
        advance(step);
        mean_wind += wind_ * double{weight};
        parallel_for(3, [&](size_t axis) {
            const air::ScalarField& current = solver_.velocity()[axis];
            for (size_t index = 0; index < grid_.size(); ++index) mean[axis][index] += current[index] * weight;
        });
    }
    if (affects_particles_) sampler_.update(mean, mean_wind);
}

}  // namespace plume
