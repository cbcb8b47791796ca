#include "sim/particles/particle_pool.h"

#include <algorithm>
#include <tuple>

namespace plume {

void ParticlePool::begin_range() {
    planned = counts;
    planned_blocks = 0;
    spawns.clear();
    pending = deferred;
}

uint64_t ParticlePool::plan_scheduled(const BirthSchedule& births, double to_tick) {
    const uint64_t count = std::max(births.count_by(to_tick), planned.scheduled) - planned.scheduled;
    planned.scheduled += count;
    planned.born += count;
    return count;
}

void ParticlePool::queue_scheduled(const BirthSchedule& births, int64_t step, double to_tick) {
    for (const uint64_t end = births.count_by(to_tick); planned.scheduled < end; ++planned.scheduled) {
        const double tick = std::clamp(births.tick_of(planned.scheduled), static_cast<double>(step), to_tick);
        if (planned.scheduled > counts.scheduled && pending.back().tick == tick) {
            ++pending.back().count;
        } else {
            pending.push_back({.step = step, .tick = tick, .first_seed = static_cast<uint32_t>(planned.scheduled)});
        }
    }
}

uint64_t ParticlePool::plan_pending() {
    std::ranges::sort(pending, {}, [](const SpawnEvent& spawn) {
        return std::tuple(spawn.step, spawn.tick, spawn.parent_id, spawn.first_seed);
    });
    const uint64_t first = planned.born;
    for (SpawnEvent& spawn : pending) {
        spawn.first_id = planned.born;
        planned.born += spawn.count;
        if (spawn.count > 0) spawns.push_back(spawn);
    }
    pending.clear();
    return planned.born - first;
}

void ParticlePool::merge_blocks(Blocks& free_blocks) {
    size_t kept = 0;
    for (std::unique_ptr<Block>& block : blocks) {
        if (kept > 0 && block->count > 0 && blocks[kept - 1]->count + block->count <= block_capacity) {
            blocks[kept - 1]->append(*block, 0, block->count);
            block->count = 0;
        }
        if (block->count == 0) {
            free_blocks.push_back(std::move(block));
        } else {
            std::swap(blocks[kept++], block);
        }
    }
    blocks.resize(kept);
}

}  // namespace plume
