#include "sim/collide/emitter_colliders.h"

#include <map>

#include "sim/collide/broad_phase/broad_phase.h"
#include "sim/collide/collision_world.h"
#include "sim/collide/deforming/deforming_mesh.h"
#include "sim/collide/deforming/deforming_step.h"
#include "sim/collide/free_flight.h"
#include "sim/collide/kinematic/kinematic_step.h"
#include "sim/collide/solver/penalty_spring.h"
#include "sim/particles/value_evaluator.h"
#include "sim/simulation_setup.h"

namespace plume {
namespace {

/// In seconds. With long steps, bounces that last longer than this are still simulated.
constexpr double min_bounce_time_cap = 1.0 / 120;

/// Groups the colliders by their spring settings, and builds one `PenaltySpring` for each group.
std::vector<PenaltySpring> build_springs(const std::vector<Response>& responses, std::vector<uint32_t> indices,
                                         CollisionWorldCache& cache) {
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
                {spring, ValueEvaluator(spring.margin, "margin"), margin, cache.world_of(same_spring, margin)});
    }
    return springs;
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
    std::shared_ptr<const DeformingMesh> deforming;
    std::vector<DeformingSpring> deforming_springs;
    double min_bounce_time = 0;
    Column zero_margin;

    /// Bit for bit the time at which the previous step ended.
    double step_start(const StepMotion& motion) const {
        return clock.time_of(std::ceil(clock.tick_of(motion.end_time)) - 1);
    }

    void apply_kinematic_springs(const KinematicStep& kinematic, const StepMotion& motion, DragFactors& factors,
                                 Column3& acceleration, Column3& drift) const {
        static thread_local PathBounds paths;
        const double start = step_start(motion);
        bool paths_are_current = false;
        for (const auto& [body, penalty_spring] : kinematic_springs) {
            if (!paths_are_current) paths.compute(motion, motion.end_time - start, static_world->min_skin());
            paths_are_current = true;
            const RowSet rows = paths.overlapping(kinematic.swept_bounds(body).padded(penalty_spring.max_margin));
            if (rows.empty()) continue;
            const BodyMotion body_motion(bodies[body], start, motion.end_time);
            const PenaltySpring::NearbyBody nearby{body_motion, rows};
            if (!penalty_spring.apply(motion, factors, &nearby, acceleration, drift)) continue;
            integrate(motion, factors);
            paths_are_current = false;
        }
    }

    /// `kinematic` is used only if there are bodies.
    void collide(const ContactContext& context, KinematicStep& kinematic, const StepMotion& motion,
                 Block& block) const {
        RowSet candidates = broad_phase(*static_world, motion, zero_margin);
        static_world->prefetch(candidates,
                               [&](size_t row) { return 0.5 * (block.position.at(row) + motion.position.at(row)); });
        if (!bodies.empty()) {
            candidates |= kinematic.find_candidates(motion, static_world->min_skin());
            for (size_t row = 0; row < block.count; ++row) candidates.add(row, is_attached(block, row) ? 1 : 0);
        }
        candidates.for_each([&](size_t row) {
            if (!is_alive(motion.batch, row)) return;
            lift_if_newborn(*static_world, motion, row, block);
            if (bodies.empty()) {
                collide_static(context, motion, row, block);
            } else {
                kinematic.collide(context, motion, row, block);
            }
        });
    }
};

EmitterColliders::EmitterColliders(const SimulationSetup& setup, const Emitter& emitter, CollisionWorldCache& cache) {
    std::map<size_t, std::vector<uint32_t>> indices_by_frame;
    std::vector<uint32_t> deforming;
    for (uint32_t index = 0; index < setup.colliders.size(); ++index) {
        if (!setup.colliders[index].affects.includes(emitter.name)) continue;
        (setup.colliders[index].deforms() ? deforming : indices_by_frame[cache.frame_of(index)]).push_back(index);
    }
    if (indices_by_frame.empty() && deforming.empty()) return;

    state_ = std::make_unique<State>();
    for (const Collider& collider : setup.colliders)
        state_->responses.push_back(collider.response.value_or(emitter.response));
    state_->clock = {setup.warmup, setup.steps_per_second};
    // The static world takes the thinnest skin of all, so that the skin does not change as bodies come and go.
    double max_skin = infinity;
    for (const auto& [frame, indices] : indices_by_frame) {
        if (frame == CollisionWorldCache::static_frame) continue;
        for (PenaltySpring& penalty_spring : build_springs(state_->responses, indices, cache)) {
            state_->kinematic_springs.emplace_back(state_->bodies.size(), std::move(penalty_spring));
        }
        state_->bodies.push_back(cache.body_of(indices));
        max_skin = std::min(max_skin, state_->bodies.back().geometry->min_skin());
    }
    const std::vector<uint32_t>& static_indices = indices_by_frame[CollisionWorldCache::static_frame];
    state_->static_world = cache.world_of(static_indices, 0, max_skin);
    state_->springs = build_springs(state_->responses, static_indices, cache);
    state_->min_bounce_time = std::min(0.5 / setup.steps_per_second, min_bounce_time_cap);
    state_->zero_margin.fill(0);

    if (!deforming.empty()) state_->deforming = cache.mesh_of(deforming);
    for (const uint32_t index : deforming) {
        const auto* spring = std::get_if<Spring>(&state_->responses[index]);
        if (spring != nullptr && spring->margin.bounds().max.x > 0)
            state_->deforming_springs.push_back({index, *spring, ValueEvaluator(spring->margin, "margin")});
    }
}

EmitterColliders::~EmitterColliders() = default;
EmitterColliders::EmitterColliders(EmitterColliders&&) noexcept = default;

bool EmitterColliders::empty() const {
    return !state_;
}

EmitterColliders::Parts EmitterColliders::parts() const {
    return {*state_->static_world, state_->bodies, state_->springs, state_->kinematic_springs, state_->deforming.get()};
}

void EmitterColliders::clip_flight(const ParticleBatch& batch, float direction, Column& seconds) const {
    if (state_) clip_flight_to_surfaces(*state_->static_world, state_->bodies, batch, direction, seconds);
}

void EmitterColliders::resolve(const StepMotion& motion, DragFactors& factors, Block& block) const {
    static thread_local KinematicStep kinematic;
    if (!state_->bodies.empty()) kinematic.begin(state_->bodies, state_->step_start(motion), motion.end_time);
    const ContactContext context{*state_->static_world, state_->responses, state_->min_bounce_time};
    std::shared_ptr<const SweptMesh> swept;
    std::optional<DeformingStep> deforming;
    if (state_->deforming) {
        static thread_local PointSweeper sweeper;
        const double start = state_->step_start(motion);
        sweeper.begin(*this, start, motion.end_time);
        swept = state_->deforming->step_from(start);
        deforming.emplace(*swept, context, sweeper, start, block);
    }
    const auto collide = [&](const StepMotion& moved) {
        state_->collide(context, kinematic, moved, block);
        if (deforming) deforming->collide(moved, block);
    };
    if (state_->springs.empty() && state_->kinematic_springs.empty() && state_->deforming_springs.empty())
        return collide(motion);

    Column3 acceleration = motion.acceleration;
    Column3 drift = motion.drift;
    for (int axis = 0; axis < 3; ++axis) {
        expand_uniform(acceleration[axis], block.count);
        expand_uniform(drift[axis], block.count);
    }
    const StepMotion with_springs{motion.batch,    motion.duration, acceleration,    motion.drag,    drift,
                                  motion.position, motion.velocity, motion.end_time, motion.impacts, motion.residual};
    for (const PenaltySpring& penalty_spring : state_->springs) {
        if (penalty_spring.apply(with_springs, factors, nullptr, acceleration, drift)) integrate(with_springs, factors);
    }
    state_->apply_kinematic_springs(kinematic, with_springs, factors, acceleration, drift);
    for (const DeformingSpring& spring : state_->deforming_springs) {
        if (deforming->apply_spring(spring, with_springs, acceleration)) integrate(with_springs, factors);
    }
    collide(with_springs);
}

}  // namespace plume
