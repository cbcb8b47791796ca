#include "preview/player/seekable_simulation.h"

#include <algorithm>
#include <cmath>

#include "core/stopwatch.h"

namespace plume::preview {
namespace {

constexpr double min_checkpoint_interval = 0.25;  // in simulated seconds
constexpr size_t max_checkpoints = 256;
constexpr double slice_wall_seconds = 0.04;
constexpr int64_t max_slice_steps = 256;

}  // namespace

void SeekableSimulation::restart() {
    simulation_.reset();
    tick_ = -1;
    is_live_ = false;
    slice_steps_ = 1;
    simulation_ = std::make_unique<Simulation>(setup_);
}

void SeekableSimulation::configure(const SimulationSetup& setup, const std::string& key) {
    if (simulation_ && key == key_) return;
    // Ages are counted in steps, so particles cannot be carried over to a different clock.
    const bool keeps_particles = simulation_ && tick_ >= 0 && setup.warmup == setup_.warmup &&
                                 setup.steps_per_second == setup_.steps_per_second &&
                                 setup.loop_steps == setup_.loop_steps;
    setup_ = setup;
    key_ = key;
    if (!keeps_particles) return restart();
    const Checkpoint current_state = simulation_->checkpoint();
    restart();
    simulation_->restore(current_state);
    tick_ = static_cast<double>(current_state.tick);
    is_live_ = true;
}

void SeekableSimulation::rewind(double time) {
    const double target = setup_.clock().tick_of(time);
    const bool can_continue = !is_live_ && tick_ <= target;
    const auto after = checkpoints_.upper_bound(static_cast<int64_t>(target));
    if (checkpoints_key_ != key_ || after == checkpoints_.begin()) {
        if (!can_continue) restart();
        return;
    }
    const auto& [tick, checkpoint] = *std::prev(after);
    if (can_continue && tick_ >= static_cast<double>(tick)) return;
    simulation_->restore(checkpoint);
    tick_ = static_cast<double>(tick);
    is_live_ = false;
}

/// The warm-up cannot be scrubbed to, so checkpoints start at its end.
int64_t SeekableSimulation::first_tick() const {
    return static_cast<int64_t>(setup_.clock().tick_of(0));
}

/// The step at which the next slice ends: a slice never passes the end of the warm-up or a checkpoint.
int64_t SeekableSimulation::slice_end() const {
    const auto tick = static_cast<int64_t>(tick_);
    if (tick < first_tick()) return std::min(first_tick(), tick + slice_steps_);
    return std::min(tick + checkpoint_interval_ - (tick - first_tick()) % checkpoint_interval_, tick + slice_steps_);
}

bool SeekableSimulation::advance_to(double time, double max_seconds) {
    const Clock clock = setup_.clock();
    const double target = clock.tick_of(time);
    if (target < tick_) rewind(time);
    const Stopwatch wall_timer;
    while (tick_ < target) {
        const Stopwatch slice_timer;
        const auto end_tick = static_cast<double>(slice_end());
        const double steps = std::min(end_tick, target) - tick_;
        simulation_->advance_to(end_tick < target ? clock.time_of(end_tick) : time);
        tick_ = std::min(end_tick, target);
        const double steps_in_budget = std::max(steps, 1.0) * slice_wall_seconds / slice_timer.seconds();
        slice_steps_ =
            static_cast<int64_t>(std::clamp<double>(steps_in_budget, 1, std::min(2 * slice_steps_, max_slice_steps)));
        if (tick_ == end_tick) save_checkpoint_if_due();
        if (wall_timer.seconds() > max_seconds) break;
    }
    return tick_ == target;
}

void SeekableSimulation::save_checkpoint_if_due() {
    const auto tick = static_cast<int64_t>(tick_);
    if (is_live_ || tick < first_tick()) return;
    if (checkpoints_key_ != key_) {
        checkpoints_.clear();
        checkpoints_key_ = key_;
        checkpoint_bytes_ = 0;
        checkpoint_interval_ = std::max<int64_t>(1, std::llround(min_checkpoint_interval * setup_.steps_per_second));
    }
    const auto is_due = [this](int64_t at_tick) { return (at_tick - first_tick()) % checkpoint_interval_ == 0; };
    const bool may_fit = simulation_->chunk_count() * sizeof(Block) <= max_bytes_;
    if (!is_due(tick) || checkpoints_.contains(tick) || !may_fit) return;

    checkpoint_bytes_ += checkpoints_.emplace(tick, simulation_->checkpoint()).first->second.bytes();
    while (checkpoint_bytes_ > max_bytes_ || checkpoints_.size() > max_checkpoints) {
        if (checkpoints_.size() == 1) checkpoints_.clear();
        checkpoint_interval_ *= 2;
        std::erase_if(checkpoints_, [&](const auto& entry) { return !is_due(entry.first); });
        checkpoint_bytes_ = 0;
        for (const auto& [at_tick, checkpoint] : checkpoints_) checkpoint_bytes_ += checkpoint.bytes();
    }
}

void SeekableSimulation::clear_snow() {
    if (simulation_->snow() == nullptr) return;
    simulation_->snow()->clear();
    is_live_ = true;
}

std::vector<double> SeekableSimulation::checkpoint_times() const {
    std::vector<double> times;
    if (checkpoints_key_ != key_) return times;
    for (const auto& [tick, checkpoint] : checkpoints_)
        times.push_back(setup_.clock().time_of(static_cast<double>(tick)));
    return times;
}

}  // namespace plume::preview
