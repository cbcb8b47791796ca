#include "sim/collide/kinematic/kinematic_step.h"

#include <bit>

namespace plume {
namespace {

/// Sweeping this many bodies is cheaper than asking which of them really come near.
constexpr size_t max_unfiltered_bodies = 2;
/// In skins: more than any sweep's hit distance, and the rounding of its ends.
constexpr double reach_padding = 4;

bool box_contains(const Bounds& outer, const Bounds& inner) {
    return max_component(glm::max(outer.min - inner.min, inner.max - outer.max)) <= 0;
}

}  // namespace

void KinematicStep::begin(std::span<const KinematicBody> bodies, double start_time, double end_time) {
    bodies_ = bodies;
    start_time_ = start_time;
    end_time_ = end_time;
    envelopes_.clear();
    for (const KinematicBody& body : bodies) envelopes_.emplace_back(body, start_time, end_time);
    plan_count_ = 0;
    plans_by_first_body_.assign(bodies.size() + 1, nullptr);
}

const SubstepSchedule& KinematicStep::schedule_for(std::span<const KinematicBody* const> bodies) {
    Plan*& first =
        plans_by_first_body_[bodies.empty() ? bodies_.size() : static_cast<size_t>(bodies[0] - bodies_.data())];
    for (const Plan* plan = first; plan != nullptr; plan = plan->next) {
        if (std::ranges::equal(plan->bodies, bodies)) return plan->schedule;
    }
    if (plan_count_ == plans_.size()) plans_.emplace_back();
    Plan& plan = plans_[plan_count_++];
    plan.bodies.assign(bodies.begin(), bodies.end());
    plan.schedule.plan(bodies, start_time_, end_time_);
    plan.next = first;
    first = &plan;
    return plan.schedule;
}

RowSet KinematicStep::find_candidates(const StepMotion& motion, double min_skin) {
    static const Column zero_margin = [] {
        Column column;
        column.fill(0);
        return column;
    }();
    const auto step_fraction = [&](double time) {
        return static_cast<float>((time - start_time_) / (end_time_ - start_time_));
    };
    paths_.compute(motion, end_time_ - start_time_, min_skin);
    words_per_row_ = (bodies_.size() + 63) / 64;
    overlaps_.assign(motion.batch.count() * words_per_row_, 0);
    RowSet candidates;
    for (size_t index = 0; index < bodies_.size(); ++index) {
        const RowSet rows = paths_.overlapping(swept_bounds(index));
        if (rows.empty()) continue;
        rows.for_each([&](size_t row) { overlaps_[row * words_per_row_ + index / 64] |= uint64_t{1} << index % 64; });
        const SubstepSchedule& schedule = schedule_for(std::array{&bodies_[index]});
        for (size_t substep = 0; substep < schedule.substep_count(); ++substep) {
            const BodyMotion& body_motion = schedule.body_motions(substep)[0];
            const ValueRange fractions{step_fraction(schedule.start_of(substep)),
                                       step_fraction(schedule.end_of(substep))};
            candidates |= broad_phase(body_motion, body_motion.geometry(), motion, rows, zero_margin, fractions);
        }
    }
    return candidates;
}

/// Selects the bodies that may enter `region`, which is the row's path bounds.
void KinematicStep::select_bodies(size_t row, const Bounds& region) {
    selected_.clear();
    for (size_t word = 0; word < words_per_row_; ++word) {
        for (uint64_t remaining = overlaps_[row * words_per_row_ + word]; remaining != 0; remaining &= remaining - 1)
            selected_.push_back(&bodies_[64 * word + std::countr_zero(remaining)]);
    }
    if (selected_.size() <= max_unfiltered_bodies) return;
    std::erase_if(selected_, [&](const KinematicBody* body) {
        return !envelopes_[static_cast<size_t>(body - bodies_.data())].may_enter(region);
    });
}

/// Adds all other bodies that may enter `region`, and returns whether there were any.
bool KinematicStep::select_more_bodies(const Bounds& region) {
    const size_t count = selected_.size();
    for (size_t index = 0; index < bodies_.size(); ++index) {
        if (!boxes_overlap(swept_bounds(index), region)) continue;
        const auto position = std::ranges::lower_bound(selected_, &bodies_[index]);
        if (position != selected_.end() && *position == &bodies_[index]) continue;
        if (envelopes_[index].may_enter(region)) selected_.insert(position, &bodies_[index]);
    }
    return selected_.size() > count;
}

void KinematicStep::collide(const ContactContext& context, const StepMotion& motion, size_t row, Block& block) {
    const Bounds region = paths_.at(row);
    select_bodies(row, region);
    // A stuck particle that has strayed from its body, as `wrap` makes it, is still carried.
    if (selected_.empty() && is_attached(block, row)) selected_.push_back(bodies_.data());
    const size_t earlier_impacts = motion.impacts.size();
    for (;;) {
        Bounds reach;
        const CollidingParticle particle = sweep_substeps(context, schedule_for(selected_), motion, row, reach);
        reach = reach.padded(reach_padding * context.static_world.skin(reach));
        // A body may have knocked the particle into the way of others. The step is then taken again, with them.
        if (selected_.size() == bodies_.size() || box_contains(region, reach) || !select_more_bodies(reach))
            return particle.store(block);
        motion.impacts.resize(earlier_impacts);
    }
}

}  // namespace plume
