#include "sim/checkpoint.h"

#include <algorithm>
#include <cmath>

#include "sim/motion.h"

namespace plume {
namespace {

bool is_same_history(const std::optional<History>& one, const std::optional<History>& other) {
    if (!one || !other) return !one && !other;
    return one->segments == other->segments && one->length == other->length;
}

/// Starts each trail where its particle is now.
void restart_history(const History& history, Clock clock, int64_t tick, Block& block) {
    history.begin(block);
    Column age;
    measure_ages(block, clock, static_cast<double>(tick), age);
    const auto pieces = static_cast<double>(history.segments);
    for (size_t row = 0; row < block.count; ++row) {
        const double interval = std::max(history.length.value_or(block.active_life(row)) / pieces, 1e-9);
        const double latest = std::min(std::floor(age[row] / interval), history.length ? infinity : pieces);
        block.history[History::latest_column].rows[row] = static_cast<float>(latest);
    }
}

/// Adds, drops or resets the optional columns of a saved block to match `layout`.
void refit_columns(const Stock& was, const Stock& stock, Clock clock, int64_t tick, Block& block) {
    if (was.travels != stock.travels) block.travel.assign(stock.travels ? 1 : 0, block.life);
    if (is_same_history(was.history, stock.history)) return;
    block.history.clear();
    if (stock.history) restart_history(*stock.history, clock, tick, block);
}

/// A running population only replaces deaths one for one, so a change of its size has to be applied here.
void resize_population(uint64_t wanted, int64_t tick, Flock& flock) {
    uint64_t living = 0;
    for (const auto& block : flock.blocks) living += block->count;
    uint64_t kept = 0;
    uint64_t seen = 0;
    for (const auto& block : flock.blocks) {
        // Each block shrinks by the same fraction, which thins all ages alike.
        seen += block->count;
        block->count = seen * std::min(wanted, living) / living - kept;
        kept += block->count;
    }
    std::erase_if(flock.blocks, [](const auto& block) { return block->count == 0; });
    flock.postponed.clear();
    if (kept == wanted) return;
    flock.postponed.push_back({.step = tick,
                               .tick = static_cast<double>(tick),
                               .first_lot = static_cast<uint32_t>(RandomKey(flock.tally.born + wanted).bits()),
                               .count = static_cast<uint32_t>(wanted - kept)});
}

}  // namespace

size_t Checkpoint::bytes() const {
    size_t total = sizeof(Checkpoint) + (snow ? 2 * snow->depths().size_bytes() : 0);
    for (const auto& [label, memory] : memories) total += memory.size() * sizeof(float);
    for (const auto& [name, flock] : flocks) {
        total += flock.blocks.size() * sizeof(Block) + flock.postponed.size() * sizeof(Origin);
        for (const Block& block : flock.blocks) {
            for (const std::vector<Column>* group : block.extras()) total += group->size() * sizeof(Column);
        }
    }
    return total;
}

Flock revive(const SavedFlock* saved, const Stock& stock, const Births& births, Clock clock, int64_t tick) {
    const uint64_t due = births.count_by(static_cast<double>(tick));
    const bool carries_on = saved != nullptr && saved->stock.is_child == stock.is_child &&
                            saved->stock.population.has_value() == stock.population.has_value();
    Flock flock;
    if (carries_on) {
        flock.tally = saved->tally;
        flock.postponed = saved->postponed;
        for (const Block& block : saved->blocks) {
            refit_columns(saved->stock, stock, clock, tick, *flock.blocks.emplace_back(std::make_unique<Block>(block)));
        }
        if (saved->due == due) return flock;
    }
    // Skip the births that the new settings would have had by now, rather than emit them in one burst.
    flock.tally.scheduled = due;
    if (stock.population) {
        resize_population(due, tick, flock);
    } else if (!stock.is_child) {
        flock.tally.born = due;  // `BirthSchedule` derives a particle's birth time from its id
    }
    return flock;
}

}  // namespace plume
