#include "sim/air/volume/looped_volume.h"

#include <cmath>

#include "sim/simulation_setup.h"

namespace plume {
namespace {

/// Of the cycle. A longer fade shows two flames for longer, and a shorter one is easier to notice.
constexpr double fade_fraction = 1.0 / 3;

}  // namespace

LoopedVolume::Run::Run(const SimulationSetup& setup, size_t force_index, int64_t start)
    : air(setup, force_index, AirSimulation::InLoop::keep_running), first_step(start), next_step(start) {}

double LoopedVolume::Run::seek(double phase) {
    const int64_t end_step = first_step + static_cast<int64_t>(std::ceil(phase));
    if (end_step < next_step) {
        air.restore_state(first_state, first_step - 1);
        next_step = first_step;
    }
    for (; next_step < end_step; ++next_step) air.take_step(next_step);
    return std::ceil(phase) - phase;
}

LoopedVolume::LoopedVolume(const SimulationSetup& setup, size_t force_index)
    : cycle_steps_(setup.loop_steps),
      incoming_(setup, force_index, static_cast<int64_t>(setup.clock().tick_of(0))),
      outgoing_(setup, force_index, incoming_.first_step + cycle_steps_) {
    for (int64_t step = 0; step < outgoing_.first_step; ++step) {
        if (step == incoming_.first_step) incoming_.first_state = outgoing_.air.save_state();
        outgoing_.air.take_step(step);
    }
    outgoing_.first_state = outgoing_.air.save_state();
    incoming_.air.restore_state(incoming_.first_state, incoming_.first_step - 1);
}

double LoopedVolume::phase_of(double tick) const {
    return std::fmod(tick, static_cast<double>(cycle_steps_));  // the warm-up is a whole number of cycles
}

float LoopedVolume::outgoing_weight(double phase) const {
    return static_cast<float>(1 - glm::smoothstep(0.0, fade_fraction * static_cast<double>(cycle_steps_), phase));
}

std::vector<Volume> LoopedVolume::volumes_at(double tick) {
    const double phase = phase_of(tick);
    std::vector<Volume> volumes;
    const auto add = [&](Run& run, float weight) {
        if (weight == 0) return;
        VolumeMaterial& material = volumes.emplace_back(run.air.volume(run.seek(phase))).material;
        material.density_scale *= weight;
        material.sheet_density *= weight;
    };
    add(incoming_, 1 - outgoing_weight(phase));
    add(outgoing_, outgoing_weight(phase));
    return volumes;
}

uint64_t LoopedVolume::hash_at(double tick) {
    const double phase = phase_of(tick);
    incoming_.seek(phase);
    if (outgoing_weight(phase) == 0) return incoming_.air.gas_hash();
    outgoing_.seek(phase);
    return incoming_.air.gas_hash() + outgoing_.air.gas_hash();
}

}  // namespace plume
