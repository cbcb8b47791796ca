#include "sim/checkpoint.h"

#include <algorithm>
#include <cmath>

#include "sim/step/integrator.h"

namespace plume {
namespace {

bool is_same_history(const std::optional<TrailHistory>& one, const std::optional<TrailHistory>& other) {
    if (!one || !other) return !one && !other;
    return one->segments == other->segments && one->length == other->length &&
           one->follows_bounces == other->follows_bounces;
}

/// Starts each trail where its particle is now.
void restart_history(const TrailHistory& history, Clock clock, int64_t tick, Block& block) {
    history.initialize(block);
    Column age;
    compute_ages(block, clock, static_cast<double>(tick), age);
    const auto segments = static_cast<double>(history.segments);
    for (size_t row = 0; row < block.count; ++row) {
        const double interval = std::max(history.length.value_or(block.active_life(row)) / segments, 1e-9);
        const double latest = std::min(std::floor(age[row] / interval), history.length ? infinity : segments);
        block.history[TrailHistory::latest_column].rows[row] = static_cast<float>(latest);
    }
}

/// Adds, drops or resets the optional columns of a saved block to match `layout`.
void convert_layout(const ParticleLayout& old_layout, const ParticleLayout& layout, Clock clock, int64_t tick,
                    Block& block) {
    if (old_layout.has_travel_time != layout.has_travel_time)
        block.travel_time.assign(layout.has_travel_time ? 1 : 0, block.life);
    if (is_same_history(old_layout.history, layout.history)) return;
    block.history.clear();
    if (layout.history) restart_history(*layout.history, clock, tick, block);
}

/// A running population only replaces deaths one for one, so a change of its size has to be applied here.
void resize_population(uint64_t target, int64_t tick, ParticlePool& pool) {
    uint64_t alive_count = 0;
    for (const auto& block : pool.blocks) alive_count += block->count;
    uint64_t kept = 0;
    uint64_t seen = 0;
    for (const auto& block : pool.blocks) {
        // Each block shrinks by the same fraction, which thins all ages alike.
        seen += block->count;
        block->count = seen * std::min(target, alive_count) / alive_count - kept;
        kept += block->count;
    }
    std::erase_if(pool.blocks, [](const auto& block) { return block->count == 0; });
    pool.deferred.clear();
    if (kept == target) return;
    pool.deferred.push_back({.step = tick,
                             .tick = static_cast<double>(tick),
                             .first_seed = static_cast<uint32_t>(RandomKey(pool.counts.born + target).bits()),
                             .count = static_cast<uint32_t>(target - kept)});
}

}  // namespace

size_t Checkpoint::bytes() const {
    size_t total = sizeof(Checkpoint) + (snow ? 2 * snow->depths().size_bytes() : 0);
    for (const auto& [label, air_state] : air_states) total += air_state.size() * sizeof(float);
    for (const auto& [name, pool] : pools) {
        total += pool.blocks.size() * sizeof(Block) + pool.deferred.size() * sizeof(SpawnEvent);
        for (const Block& block : pool.blocks) {
            for (const std::vector<Column>* group : block.optional_columns()) total += group->size() * sizeof(Column);
        }
    }
    return total;
}

ParticlePool restore_pool(const SavedPool* saved, const ParticleLayout& layout, const BirthSchedule& births,
                          Clock clock, int64_t tick) {
    const uint64_t scheduled_births = births.count_by(static_cast<double>(tick));
    const bool is_compatible = saved != nullptr && saved->layout.is_child == layout.is_child &&
                               saved->layout.population.has_value() == layout.population.has_value();
    ParticlePool pool;
    if (is_compatible) {
        pool.counts = saved->counts;
        pool.deferred = saved->deferred;
        for (const Block& block : saved->blocks) {
            convert_layout(saved->layout, layout, clock, tick,
                           *pool.blocks.emplace_back(std::make_unique<Block>(block)));
        }
        if (saved->scheduled_births == scheduled_births) return pool;
    }
    // Skip the births that the new settings would have had by now, rather than emit them in one burst.
    pool.counts.scheduled = scheduled_births;
    if (layout.population) {
        resize_population(scheduled_births, tick, pool);
    } else if (!layout.is_child) {
        pool.counts.born = scheduled_births;  // `BirthSchedule` derives a particle's birth time from its id
    }
    return pool;
}

}  // namespace plume
