#include "sim/collide/surface_queries.h"

#include "sim/collide/broad_phase/broad_phase.h"
#include "sim/collide/deforming/deforming_mesh.h"
#include "sim/collide/deforming/surface_path.h"
#include "sim/collide/narrow_phase/swept_path.h"
#include "sim/collide/solver/colliding_particle.h"
#include "sim/collide/solver/penalty_spring.h"

namespace plume {
namespace {

/// In skins: how far from its surface a resting particle may be.
constexpr double max_resting_distance = 2;

/// Keeps the nearest surface of each particle, over several collision worlds.
class SupportSearch {
public:
    SupportSearch(const CollisionWorld& static_world, const StepMotion& motion, double start_time, const RowSet& rows,
                  Supports& supports)
        : static_world_(static_world), motion_(motion), start_time_(start_time), rows_(rows), supports_(supports) {
        rows.for_each([&](size_t row) { supports[row].reset(); });
    }

    void search_static(const CollisionWorld& world, const Column& margin) {
        const RowSet candidates = broad_phase(world, motion_, margin);
        rows_.for_each([&](size_t row) {
            // The broad phase leaves out stuck particles.
            if (candidates.bits(row, 1) != 0 || is_stuck(row)) search_row(world, {}, {1, 0, 0, 0}, margin[row], row);
        });
    }

    void search_body(const KinematicBody& body, const CollisionWorld& world, const Column& margin) {
        const Bounds bounds = BodyEnvelope(body, motion_.end_time, motion_.end_time).bounds();
        const Rotation start = body.animation->transform.at(start_time_).rotation;
        const Pose end = body.animation->transform.at(motion_.end_time);
        const glm::dquat turn =
            start == end.rotation ? glm::dquat(1, 0, 0, 0) : glm::quat_cast(end.rotation * glm::transpose(start));
        rows_.for_each([&](size_t row) {
            const Vec3 position = motion_.position.at(row);
            const double reach = margin[row] + max_stuck_distance * static_world_.skin(position, position);
            if (boxes_overlap(bounds, {position - reach, position + reach})) {
                search_row(world, end, turn, margin[row], row);
            }
        });
    }

private:
    bool is_stuck(size_t row) const { return motion_.batch.block.mobility[row] == 0; }

    void search_row(const CollisionWorld& world, const Pose& pose, const glm::dquat& turn, double margin, size_t row) {
        Vec3 position = motion_.position.at(row);
        const double skin = static_world_.skin(position, position);
        // In a corner all surfaces are one skin away. This makes the one that bears the load the nearest.
        if (!is_stuck(row)) position += 0.25 * skin * normalize_or(motion_.acceleration.at(row), Vec3(0.0));
        static thread_local ClosestPoints closest;
        world.find_closest(pose.to_local(position),
                           margin + (is_stuck(row) ? max_stuck_distance : max_resting_distance) * skin, closest);
        for (const auto& [collider, separation] : closest.entries()) {
            if (supports_[row] && distances_[row] <= separation.distance) continue;
            supports_[row] = Support{pose.rotation * separation.direction, turn};
            distances_[row] = separation.distance;
        }
    }

    const CollisionWorld& static_world_;
    const StepMotion& motion_;
    double start_time_;
    const RowSet& rows_;
    Supports& supports_;
    std::array<double, block_capacity> distances_{};
};

}  // namespace

void PointSweeper::begin(const EmitterColliders& colliders, double start_time, double end_time) {
    const EmitterColliders::Parts parts = colliders.parts();
    static_world_ = &parts.static_world;
    bodies_ = parts.bodies;
    deforming_ = parts.deforming;
    start_time_ = start_time;
    end_time_ = end_time;
    swept_bounds_.clear();
}

Vec3 PointSweeper::lift_to_front(const Vec3& point) const {
    return static_world_->lift_to_front(point);
}

Vec3 PointSweeper::move_among_static(const Vec3& from, const Vec3& to) const {
    return SweptPath(*static_world_, {}, {}, from, 0).depenetrate(to, static_world_->skin(from, to)).value_or(from);
}

std::optional<Vec3> PointSweeper::move(const Waypoint& from, const Waypoint& to) {
    const std::optional<Vec3> position = move_among_rigid(from, to);
    if (!position || deforming_ == nullptr) return position;
    const std::shared_ptr<const SweptMesh> mesh = deforming_->step_from(start_time_);
    const SweptMesh::Waypoint start{from.position, mesh->fraction_of(from.time)};
    const SweptMesh::Waypoint end{*position, mesh->fraction_of(to.time)};
    const std::optional<SweptMesh::Hit> hit = mesh->first_hit(start, end);
    if (!hit) return position;
    SurfacePath path(*mesh, static_world_->skin(from.position, *position), end.fraction);
    const std::optional<Vec3> carried = path.follow(path.before_hit(start, end, *hit), hit->anchor);
    return carried && move_among_rigid(from, {*carried, to.time}) == carried ? carried : std::nullopt;
}

std::optional<Vec3> PointSweeper::move_among_rigid(const Waypoint& from, const Waypoint& to) {
    for (const KinematicBody& body : bodies_.subspan(swept_bounds_.size())) {
        swept_bounds_.push_back(BodyEnvelope(body, start_time_, end_time_).bounds());
    }
    // Sliding along surfaces takes the point no further from its start than the straight move would.
    const double skin = static_world_->skin(from.position, to.position);
    const double reach = glm::distance(from.position, to.position) + max_stuck_distance * skin;
    nearby_.clear();
    for (size_t body = 0; body < bodies_.size(); ++body) {
        if (boxes_overlap(swept_bounds_[body], {from.position - reach, from.position + reach})) {
            nearby_.push_back(&bodies_[body]);
        }
    }
    if (nearby_.empty()) return move_among_static(from.position, to.position);

    // A schedule needs some duration. In this one, no collider moves by a measurable part of a skin.
    const double end_time = std::max(to.time, from.time + std::max(1e-12, 0x1p-50 * std::abs(from.time)));
    schedule_.plan(nearby_, from.time, end_time);
    sweep_storage_.resize(nearby_.size());
    std::optional<Vec3> position = from.position;
    for (size_t substep = 0; position && substep < schedule_.substep_count(); ++substep) {
        const double fraction = (schedule_.end_of(substep) - from.time) / (end_time - from.time);
        SweptPath path(*static_world_, schedule_.body_motions(substep), sweep_storage_, *position, infinity);
        position = path.depenetrate(glm::mix(from.position, to.position, fraction), skin);
    }
    return position;
}

void find_supports(const EmitterColliders& colliders, const StepMotion& motion, double start_time, const RowSet& rows,
                   Supports& supports) {
    const EmitterColliders::Parts parts = colliders.parts();
    SupportSearch search(parts.static_world, motion, start_time, rows, supports);
    Column margin;
    margin.fill(0);
    search.search_static(parts.static_world, margin);
    for (const KinematicBody& body : parts.bodies) search.search_body(body, *body.geometry, margin);
    for (const PenaltySpring& spring : parts.springs) {
        spring.margin.evaluate(motion.batch, margin);
        search.search_static(*spring.world, margin);
    }
    for (const auto& [body, spring] : parts.kinematic_springs) {
        spring.margin.evaluate(motion.batch, margin);
        search.search_body(parts.bodies[body], *spring.world, margin);
    }
}

}  // namespace plume
