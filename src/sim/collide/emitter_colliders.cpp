#include "sim/collide/emitter_colliders.h"

#include "sim/collide/broad_phase/broad_phase.h"
#include "sim/collide/collision_world.h"
#include "sim/collide/kinematic/kinematic_sweep.h"
#include "sim/collide/solver/penalty_spring.h"
#include "sim/particles/value_evaluator.h"
#include "sim/simulation_setup.h"

namespace plume {
namespace {

/// In m/s. The broad phase is sized for particles up to about this fast; faster ones cost more.
constexpr double typical_speed = 6;
/// In seconds. With long steps, bounces that last longer than this are still simulated.
constexpr double min_bounce_time_cap = 1.0 / 120;

std::shared_ptr<const CollisionWorld> cached_world(const SimulationSetup& setup, const std::vector<uint32_t>& indices,
                                                   double margin, CollisionWorldCache& cache) {
    const double query_radius = margin + 0.5 * typical_speed / setup.steps_per_second;
    std::shared_ptr<const CollisionWorld>& world = cache[{indices, query_radius}];
    if (!world) world = std::make_shared<CollisionWorld>(setup.colliders, indices, query_radius);
    return world;
}

/// Groups the colliders by their spring settings, and builds one `PenaltySpring` for each group.
std::vector<PenaltySpring> build_springs(const SimulationSetup& setup, const std::vector<Response>& responses,
                                         std::vector<uint32_t> indices, CollisionWorldCache& cache) {
    std::erase_if(indices, [&](uint32_t index) { return !std::holds_alternative<Spring>(responses[index]); });
    std::vector<PenaltySpring> springs;
    while (!indices.empty()) {
        const Spring& spring = std::get<Spring>(responses[indices[0]]);
        const auto has_same_spring = [&](uint32_t index) { return std::get<Spring>(responses[index]) == spring; };
        std::vector<uint32_t> same_spring;
        std::ranges::copy_if(indices, std::back_inserter(same_spring), has_same_spring);
        std::erase_if(indices, has_same_spring);
        const double margin = spring.margin.bounds().max.x;
        if (margin > 0)
            springs.push_back(
                {spring, ValueEvaluator(spring.margin, "margin"), cached_world(setup, same_spring, margin, cache)});
    }
    return springs;
}

/// Removes the animated colliders from `indices`, and returns them grouped by equal motion.
std::vector<std::vector<uint32_t>> extract_kinematic_groups(const SimulationSetup& setup,
                                                            std::vector<uint32_t>& indices) {
    std::vector<std::vector<uint32_t>> groups;
    const auto moves = [&](uint32_t index) { return !setup.colliders[index].motion.is_static(); };
    for (const uint32_t index : indices) {
        if (!moves(index)) continue;
        const auto group = std::ranges::find_if(groups, [&](const std::vector<uint32_t>& others) {
            return setup.colliders[others[0]].motion == setup.colliders[index].motion;
        });
        (group != groups.end() ? *group : groups.emplace_back()).push_back(index);
    }
    std::erase_if(indices, moves);
    return groups;
}

/// Dead particles stay in a block for a while, and must not collide.
bool is_alive(const ParticleBatch& batch, size_t row) {
    return batch.age[row] < batch.block.life[row];
}

/// A particle that is born on a surface may be rounded to just behind it. This moves it to the front.
void lift_if_newborn(const CollisionWorld& world, const StepMotion& motion, size_t row, Block& block) {
    if (motion.batch.age[row] > 0) return;
    const Vec3 birth_position = block.position.at(row);
    const Vec3 lifted = world.lift_to_front(birth_position);
    block.position.set(row, lifted);
    motion.position.set(row, motion.position.at(row) + (lifted - birth_position));
}

}  // namespace

struct EmitterColliders::State {
    Clock clock{};
    std::shared_ptr<const CollisionWorld> static_world;  ///< All the colliders that do not move.
    std::vector<KinematicBody> bodies;
    std::vector<Response> responses;  ///< Indexed like the scene's colliders.
    std::vector<PenaltySpring> springs;
    std::vector<std::pair<size_t, PenaltySpring>> kinematic_springs;  ///< Each with the index of its body.
    double min_bounce_time = 0;
    Column zero_margin;

    /// Bit for bit the time at which the previous step ended.
    double step_start(const StepMotion& motion) const {
        return clock.time_of(std::ceil(clock.tick_of(motion.end_time)) - 1);
    }

    void collide(const StepMotion& motion, Block& block) const {
        const ContactContext context{*static_world, responses, min_bounce_time};
        RowSet candidates = broad_phase(*static_world, motion, zero_margin);
        if (!bodies.empty()) return collide_with_bodies(context, motion, candidates, block);
        candidates.for_each([&](size_t row) {
            if (!is_alive(motion.batch, row)) return;
            lift_if_newborn(*static_world, motion, row, block);
            collide_static(context, motion, row, block);
        });
    }

    void collide_with_bodies(const ContactContext& context, const StepMotion& motion, RowSet& candidates,
                             Block& block) const {
        static thread_local SubstepSchedule schedule;
        const double start = step_start(motion);
        schedule.plan(bodies, start, motion.end_time);
        const auto step_fraction = [&](double time) {
            return static_cast<float>((time - start) / (motion.end_time - start));
        };
        for (size_t substep = 0; substep < schedule.substep_count(); ++substep) {
            const ValueRange fractions{step_fraction(schedule.start_of(substep)),
                                       step_fraction(schedule.end_of(substep))};
            for (const BodyMotion& body_motion : schedule.body_motions(substep)) {
                candidates |= broad_phase(body_motion, body_motion.geometry(), motion, zero_margin, fractions);
            }
        }
        for (size_t row = 0; row < block.count; ++row) candidates.add(row, is_attached(block, row) ? 1 : 0);
        candidates.for_each([&](size_t row) {
            if (!is_alive(motion.batch, row)) return;
            lift_if_newborn(*static_world, motion, row, block);
            collide_kinematic(context, schedule, motion, row, block);
        });
    }
};

EmitterColliders::EmitterColliders(const SimulationSetup& setup, const Emitter& emitter, CollisionWorldCache& cache) {
    std::vector<uint32_t> indices;
    for (uint32_t index = 0; index < setup.colliders.size(); ++index) {
        if (setup.colliders[index].affects.includes(emitter.name)) indices.push_back(index);
    }
    if (indices.empty()) return;

    state_ = std::make_unique<State>();
    for (const Collider& collider : setup.colliders)
        state_->responses.push_back(collider.response.value_or(emitter.response));
    state_->clock = {setup.warmup, setup.steps_per_second};
    for (const std::vector<uint32_t>& group : extract_kinematic_groups(setup, indices)) {
        for (PenaltySpring& penalty_spring : build_springs(setup, state_->responses, group, cache)) {
            state_->kinematic_springs.emplace_back(state_->bodies.size(), std::move(penalty_spring));
        }
        state_->bodies.emplace_back(setup.colliders[group[0]].motion, cached_world(setup, group, 0, cache));
    }
    state_->static_world = cached_world(setup, indices, 0, cache);
    state_->springs = build_springs(setup, state_->responses, indices, cache);
    state_->min_bounce_time = std::min(0.5 / setup.steps_per_second, min_bounce_time_cap);
    state_->zero_margin.fill(0);
}

EmitterColliders::~EmitterColliders() = default;
EmitterColliders::EmitterColliders(EmitterColliders&&) noexcept = default;

bool EmitterColliders::empty() const {
    return !state_;
}

void EmitterColliders::resolve(const StepMotion& motion, DragFactors& factors, Block& block) const {
    if (state_->springs.empty() && state_->kinematic_springs.empty()) return state_->collide(motion, block);

    Column3 acceleration = motion.acceleration;
    Column3 drift = motion.drift;
    for (int axis = 0; axis < 3; ++axis) {
        expand_uniform(acceleration[axis], block.count);
        expand_uniform(drift[axis], block.count);
    }
    const StepMotion with_springs{motion.batch,    motion.duration, acceleration,    motion.drag,   drift,
                                  motion.position, motion.velocity, motion.end_time, motion.impacts};
    for (const PenaltySpring& penalty_spring : state_->springs) {
        if (penalty_spring.apply(with_springs, factors, nullptr, acceleration, drift)) integrate(with_springs, factors);
    }
    for (const auto& [body, penalty_spring] : state_->kinematic_springs) {
        const BodyMotion body_motion(state_->bodies[body], state_->step_start(motion), motion.end_time);
        if (penalty_spring.apply(with_springs, factors, &body_motion, acceleration, drift))
            integrate(with_springs, factors);
    }
    state_->collide(with_springs, block);
}

}  // namespace plume
