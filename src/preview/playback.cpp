#include "preview/playback.h"

#include <algorithm>
#include <cmath>

#include "core/stopwatch.h"

namespace plume::preview {
namespace {

constexpr double closest_checkpoint_seconds = 0.25;  // in simulated seconds
constexpr size_t most_checkpoints = 256;
constexpr double slice_wall_seconds = 0.04;
constexpr int64_t most_slice_steps = 256;

}  // namespace

void Playback::start_over() {
    simulation_.reset();
    tick_ = -1;
    is_live_ = false;
    slice_ = 1;
    simulation_ = std::make_unique<Simulation>(setup_);
}

void Playback::set_up(const Setup& setup, const std::string& key) {
    if (simulation_ && key == key_) return;
    // Ages are counted in steps, so particles cannot be carried over to a different clock.
    const bool carries_on = simulation_ && tick_ >= 0 && setup.warmup == setup_.warmup &&
                            setup.steps_per_second == setup_.steps_per_second && setup.loop_steps == setup_.loop_steps;
    setup_ = setup;
    key_ = key;
    if (!carries_on) return start_over();
    const Checkpoint now = simulation_->checkpoint();
    start_over();
    simulation_->restore(now);
    tick_ = static_cast<double>(now.tick);
    is_live_ = true;
}

void Playback::rewind(double time) {
    const double target = setup_.clock().tick_of(time);
    const bool can_go_on = !is_live_ && tick_ <= target;
    const auto after = checkpoints_.upper_bound(static_cast<int64_t>(target));
    if (checkpoints_key_ != key_ || after == checkpoints_.begin()) {
        if (!can_go_on) start_over();
        return;
    }
    const auto& [tick, checkpoint] = *std::prev(after);
    if (can_go_on && tick_ >= static_cast<double>(tick)) return;
    simulation_->restore(checkpoint);
    tick_ = static_cast<double>(tick);
    is_live_ = false;
}

/// The warm-up cannot be scrubbed to, so checkpoints start at its end.
int64_t Playback::first_tick() const {
    return static_cast<int64_t>(setup_.clock().tick_of(0));
}

/// The step at which the next slice ends: a slice never passes the end of the warm-up or a checkpoint.
int64_t Playback::next_stop() const {
    const auto tick = static_cast<int64_t>(tick_);
    if (tick < first_tick()) return std::min(first_tick(), tick + slice_);
    return std::min(tick + spacing_ - (tick - first_tick()) % spacing_, tick + slice_);
}

bool Playback::advance_to(double time, double most_seconds) {
    const Clock clock = setup_.clock();
    const double target = clock.tick_of(time);
    if (target < tick_) rewind(time);
    const Stopwatch wall;
    while (tick_ < target) {
        const Stopwatch slice;
        const auto stop = static_cast<double>(next_stop());
        const double steps = std::min(stop, target) - tick_;
        simulation_->advance_to(stop < target ? clock.time_of(stop) : time);
        tick_ = std::min(stop, target);
        const double fitting = std::max(steps, 1.0) * slice_wall_seconds / slice.seconds();
        slice_ = static_cast<int64_t>(std::clamp<double>(fitting, 1, std::min(2 * slice_, most_slice_steps)));
        if (tick_ == stop) keep_checkpoint();
        if (wall.seconds() > most_seconds) break;
    }
    return tick_ == target;
}

void Playback::keep_checkpoint() {
    const auto tick = static_cast<int64_t>(tick_);
    if (is_live_ || tick < first_tick()) return;
    if (checkpoints_key_ != key_) {
        checkpoints_.clear();
        checkpoints_key_ = key_;
        bytes_ = 0;
        spacing_ = std::max<int64_t>(1, std::llround(closest_checkpoint_seconds * setup_.steps_per_second));
    }
    const auto is_due = [this](int64_t at) { return (at - first_tick()) % spacing_ == 0; };
    const bool may_fit = simulation_->part_count() * sizeof(Block) <= most_bytes_;
    if (!is_due(tick) || checkpoints_.contains(tick) || !may_fit) return;

    bytes_ += checkpoints_.emplace(tick, simulation_->checkpoint()).first->second.bytes();
    while (bytes_ > most_bytes_ || checkpoints_.size() > most_checkpoints) {
        if (checkpoints_.size() == 1) checkpoints_.clear();
        spacing_ *= 2;
        std::erase_if(checkpoints_, [&](const auto& entry) { return !is_due(entry.first); });
        bytes_ = 0;
        for (const auto& [at, checkpoint] : checkpoints_) bytes_ += checkpoint.bytes();
    }
}

void Playback::clear_snow() {
    if (simulation_->snow() == nullptr) return;
    simulation_->snow()->clear();
    is_live_ = true;
}

std::vector<double> Playback::checkpoint_times() const {
    std::vector<double> times;
    if (checkpoints_key_ != key_) return times;
    for (const auto& [tick, checkpoint] : checkpoints_)
        times.push_back(setup_.clock().time_of(static_cast<double>(tick)));
    return times;
}

}  // namespace plume::preview
