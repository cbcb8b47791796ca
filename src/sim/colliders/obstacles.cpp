#include "sim/colliders/obstacles.h"

#include "sim/colliders/scenery.h"
#include "sim/colliders/screen.h"
#include "sim/colliders/spring.h"
#include "sim/colliders/transit.h"
#include "sim/setup.h"
#include "sim/track.h"

namespace plume {
namespace {

/// In m/s. The broad phase is sized for particles up to about this fast; faster ones cost more.
constexpr double usual_speed = 6;
/// In seconds. With long steps, bounces that last longer than this are still simulated.
constexpr double longest_lost_hop = 1.0 / 120;

std::shared_ptr<const Scenery> scenery_of(const Setup& setup, const std::vector<uint32_t>& members, double margin,
                                          SceneryCache& cache) {
    const double reach = margin + 0.5 * usual_speed / setup.steps_per_second;
    std::shared_ptr<const Scenery>& scenery = cache[{members, reach}];
    if (!scenery) scenery = std::make_shared<Scenery>(setup.colliders, members, reach);
    return scenery;
}

/// Groups the colliders by their spring settings, and builds one `PenaltySpring` for each group.
std::vector<Cushion> cushions_of(const Setup& setup, const std::vector<Response>& responses,
                                 std::vector<uint32_t> members, SceneryCache& cache) {
    std::erase_if(members, [&](uint32_t index) { return !std::holds_alternative<Spring>(responses[index]); });
    std::vector<Cushion> cushions;
    while (!members.empty()) {
        const Spring& spring = std::get<Spring>(responses[members[0]]);
        const auto shares_it = [&](uint32_t index) { return std::get<Spring>(responses[index]) == spring; };
        std::vector<uint32_t> sharers;
        std::ranges::copy_if(members, std::back_inserter(sharers), shares_it);
        std::erase_if(members, shares_it);
        const double margin = spring.margin.bounds().high.x;
        if (margin > 0)
            cushions.push_back({spring, Track(spring.margin, "margin"), scenery_of(setup, sharers, margin, cache)});
    }
    return cushions;
}

/// Removes the animated colliders from `indices`, and returns them grouped by equal motion.
std::vector<std::vector<uint32_t>> take_movers(const Setup& setup, std::vector<uint32_t>& members) {
    std::vector<std::vector<uint32_t>> groups;
    const auto moves = [&](uint32_t index) { return !setup.colliders[index].motion.is_still(); };
    for (const uint32_t index : members) {
        if (!moves(index)) continue;
        const auto group = std::ranges::find_if(groups, [&](const std::vector<uint32_t>& others) {
            return setup.colliders[others[0]].motion == setup.colliders[index].motion;
        });
        (group != groups.end() ? *group : groups.emplace_back()).push_back(index);
    }
    std::erase_if(members, moves);
    return groups;
}

/// Dead particles stay in a block for a while, and must not collide.
bool is_alive(const Batch& batch, size_t row) {
    return batch.age[row] < batch.block.life[row];
}

/// A particle that is born on a surface may be rounded to just behind it. This moves it to the front.
void lift_if_newborn(const Scenery& scenery, const Flight& flight, size_t row, Block& block) {
    if (flight.batch.age[row] > 0) return;
    const Vec3 birthplace = block.position.at(row);
    const Vec3 lifted = scenery.lifted(birthplace);
    block.position.set(row, lifted);
    flight.position.set(row, flight.position.at(row) + (lifted - birthplace));
}

}  // namespace

struct Obstacles::State {
    Clock clock{};
    std::shared_ptr<const Scenery> scenery;  ///< All the colliders that do not move.
    std::vector<Mover> movers;
    std::vector<Response> responses;  ///< Indexed like the scene's colliders.
    std::vector<Cushion> cushions;
    std::vector<std::pair<size_t, Cushion>> moving_cushions;  ///< Each with the index of its body.
    double shortest_hop = 0;
    Column no_margin;

    /// Bit for bit the time at which the previous step ended.
    double start_of(const Flight& flight) const { return clock.time_of(std::ceil(clock.tick_of(flight.end_time)) - 1); }

    void collide(const Flight& flight, Block& block) const {
        const ContactRules rules{*scenery, responses, shortest_hop};
        RowSet suspects = screen(*scenery, flight, no_margin);
        if (!movers.empty()) return collide_among_movers(rules, flight, suspects, block);
        suspects.for_each([&](size_t row) {
            if (!is_alive(flight.batch, row)) return;
            lift_if_newborn(*scenery, flight, row, block);
            resolve_contacts(rules, flight, row, block);
        });
    }

    void collide_among_movers(const ContactRules& rules, const Flight& flight, RowSet& suspects, Block& block) const {
        static thread_local Timetable timetable;
        const double start = start_of(flight);
        timetable.plan(movers, start, flight.end_time);
        const auto share = [&](double time) { return static_cast<float>((time - start) / (flight.end_time - start)); };
        for (size_t slice = 0; slice < timetable.slices(); ++slice) {
            const Extent shares{share(timetable.start_of(slice)), share(timetable.end_of(slice))};
            for (const Stretch& stretch : timetable.stretches(slice)) {
                suspects |= screen(stretch, stretch.scenery(), flight, no_margin, shares);
            }
        }
        for (size_t row = 0; row < block.count; ++row) suspects.add(row, is_riding(block, row) ? 1 : 0);
        suspects.for_each([&](size_t row) {
            if (!is_alive(flight.batch, row)) return;
            lift_if_newborn(*scenery, flight, row, block);
            resolve_transit(rules, timetable, flight, row, block);
        });
    }
};

Obstacles::Obstacles(const Setup& setup, const Emitter& emitter, SceneryCache& cache) {
    std::vector<uint32_t> members;
    for (uint32_t index = 0; index < setup.colliders.size(); ++index) {
        if (setup.colliders[index].affects.includes(emitter.name)) members.push_back(index);
    }
    if (members.empty()) return;

    state_ = std::make_unique<State>();
    for (const Collider& collider : setup.colliders)
        state_->responses.push_back(collider.response.value_or(emitter.response));
    state_->clock = {setup.warmup, setup.steps_per_second};
    for (const std::vector<uint32_t>& group : take_movers(setup, members)) {
        for (Cushion& cushion : cushions_of(setup, state_->responses, group, cache)) {
            state_->moving_cushions.emplace_back(state_->movers.size(), std::move(cushion));
        }
        state_->movers.emplace_back(setup.colliders[group[0]].motion, scenery_of(setup, group, 0, cache));
    }
    state_->scenery = scenery_of(setup, members, 0, cache);
    state_->cushions = cushions_of(setup, state_->responses, members, cache);
    state_->shortest_hop = std::min(0.5 / setup.steps_per_second, longest_lost_hop);
    state_->no_margin.fill(0);
}

Obstacles::~Obstacles() = default;
Obstacles::Obstacles(Obstacles&&) noexcept = default;

bool Obstacles::empty() const {
    return !state_;
}

void Obstacles::deflect(const Flight& flight, DragFactors& factors, Block& block) const {
    if (state_->cushions.empty() && state_->moving_cushions.empty()) return state_->collide(flight, block);

    Columns thrust = flight.thrust;
    Columns wander = flight.wander;
    for (int axis = 0; axis < 3; ++axis) {
        spread(thrust[axis], block.count);
        spread(wander[axis], block.count);
    }
    const Flight pushed{flight.batch,    flight.span,     thrust,          flight.drag,   wander,
                        flight.position, flight.velocity, flight.end_time, flight.impacts};
    for (const Cushion& cushion : state_->cushions) {
        if (cushion.push(pushed, factors, nullptr, thrust, wander)) fly(pushed, factors);
    }
    for (const auto& [mover, cushion] : state_->moving_cushions) {
        const Stretch stretch(state_->movers[mover], state_->start_of(flight), flight.end_time);
        if (cushion.push(pushed, factors, &stretch, thrust, wander)) fly(pushed, factors);
    }
    state_->collide(pushed, block);
}

}  // namespace plume
