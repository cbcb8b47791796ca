#include "sim/collide/deforming/deforming_step.h"

#include "sim/collide/broad_phase/broad_phase.h"
#include "sim/collide/deforming/surface_path.h"

namespace plume {
namespace {

/// In skins: a stuck particle that is this close to the mesh is stuck to it.
constexpr double deforming_stuck_reach = 4;

/// The collision response of a velocity or a displacement: reflects the component into the surface, scaled by
/// `restitution`, and applies Coulomb friction to the tangential one.
Vec3 rebound(const Vec3& vector, const Vec3& normal, double restitution, double friction) {
    const double inward = -glm::dot(vector, normal);
    if (inward <= 0) return vector;
    const Vec3 tangential = vector + inward * normal;
    const double friction_impulse = friction * (1 + restitution) * inward;
    return tangential * (1 - friction_impulse / std::max({glm::length(tangential), friction_impulse, 1e-300})) +
           restitution * inward * normal;
}

}  // namespace

DeformingStep::DeformingStep(const SweptMesh& mesh, const ContactContext& context, PointSweeper& sweeper,
                             double start_time, const Block& block)
    : mesh_(mesh),
      context_(context),
      sweeper_(sweeper),
      start_time_(start_time),
      life_(block.life),
      mobility_(block.mobility) {}

/// The time at which the particle begins to move: its birth, or the start of the step.
double DeformingStep::start_of(const StepMotion& motion, size_t row) const {
    return motion.batch.age[row] <= 0 ? motion.end_time - motion.duration[row] : start_time_;
}

double DeformingStep::skin_of(const StepMotion& motion, size_t row) const {
    return context_.static_world.skin(motion.batch.block.position.at(row), motion.position.at(row));
}

/// The live particles whose chord may come within `margin` of the mesh. One that has ended its travel is left out.
RowSet DeformingStep::rows_near(const StepMotion& motion, double margin) const {
    static thread_local PathBounds paths;
    paths.compute(motion, motion.end_time - start_time_, context_.static_world.min_skin());
    const Bounds& bounds = mesh_.bounds();
    const double reach = margin + deforming_stuck_reach * context_.static_world.skin(bounds);
    RowSet rows;
    paths.overlapping(bounds.padded(reach)).for_each([&](size_t row) {
        const Vec3 from = motion.batch.block.position.at(row);
        const Vec3 to = motion.position.at(row);
        if (!mesh_.may_touch(Bounds{glm::min(from, to), glm::max(from, to)}.padded(reach))) return;
        if (motion.batch.age[row] < life_[row] && (motion.duration[row] > 0 || mobility_[row] == 0)) rows.add(row, 1);
    });
    return rows;
}

/// Integrated by the implicit Euler method, which is stable at any stiffness.
bool DeformingStep::apply_spring(const DeformingSpring& spring, const StepMotion& motion, Column3& acceleration) const {
    RowSet rows = rows_near(motion, spring.settings.margin.bounds().max.x);
    keep_moving(motion, rows);
    if (rows.empty()) return false;
    Column margins;
    spring.margin.evaluate(motion.batch, margins);
    rows.for_each([&](size_t row) {
        const SweptMesh::Waypoint start{motion.batch.block.position.at(row), mesh_.fraction_of(start_of(motion, row))};
        const std::optional<SweptMesh::Anchor> anchor = mesh_.closest(start, margins[row]);
        if (!anchor || mesh_.collider_of(*anchor) != spring.collider) return;
        const Vec3 offset = start.position - mesh_.position_of(*anchor, start.fraction);
        const Vec3 normal = normalize_or(offset, mesh_.normal_of(*anchor, start.fraction));
        const double speed = glm::dot(motion.batch.block.velocity.at(row) - mesh_.velocity_of(*anchor), normal);
        const double seconds = mesh_.seconds();
        const double depth = std::max(margins[row] - glm::length(offset) - speed * seconds, 0.0);
        const double push = (spring.settings.stiffness * depth - spring.settings.damping * speed) /
                            (1 + seconds * (spring.settings.damping + seconds * spring.settings.stiffness));
        acceleration.set(row, acceleration.at(row) + push * normal);
    });
    return true;
}

/// Sweeps the polyline from the particle's start, through its rigid `impacts`, to its end. A particle that is stuck to
/// the mesh hits it at the start.
std::optional<DeformingStep::PathHit> DeformingStep::find_hit(const StepMotion& motion, size_t row,
                                                              std::span<const Impact> impacts) const {
    const double start_time = start_of(motion, row);
    const double end_fraction = mesh_.fraction_of(motion.end_time);
    const double skin = skin_of(motion, row);
    SweptMesh::Waypoint from{motion.batch.block.position.at(row), mesh_.fraction_of(start_time)};
    if (mobility_[row] == 0 && !std::signbit(mobility_[row])) {
        if (const auto anchor = mesh_.closest(from, deforming_stuck_reach * skin)) return PathHit{from, *anchor, 0};
    }
    const bool dies = motion.batch.block.life[row] != life_[row];
    for (size_t segment = 0; segment < impacts.size() + (dies ? 0 : 1); ++segment) {
        const SweptMesh::Waypoint to =
            segment < impacts.size()
                ? SweptMesh::Waypoint{impacts[segment].position,
                                      std::clamp(mesh_.fraction_of(start_time + impacts[segment].seconds),
                                                 from.fraction, end_fraction)}
                : SweptMesh::Waypoint{motion.position.at(row), end_fraction};
        if (const std::optional<SweptMesh::Hit> hit = mesh_.first_hit(from, to))
            return PathHit{SurfacePath(mesh_, skin, end_fraction).before_hit(from, to, *hit), hit->anchor, segment};
        from = to;
    }
    return std::nullopt;
}

/// Sweeps the particle's new end position against the rigid colliders, and moves it back to their near side. Returns
/// false if that would cross the mesh, so that the particle is crushed.
bool DeformingStep::resolve_against_rigid(const StepMotion& motion, size_t row, PointMass& state) const {
    const std::optional<Vec3> allowed = sweeper_.move_among_rigid(
        {motion.batch.block.position.at(row), start_of(motion, row)}, {state.position, motion.end_time});
    if (allowed == state.position) return true;
    const double fraction = mesh_.fraction_of(motion.end_time);
    if (!allowed || mesh_.first_hit({state.position, fraction}, {*allowed, fraction})) return false;
    state.velocity = rebound(state.velocity, glm::normalize(*allowed - state.position), 0, 0);
    state.position = *allowed;
    return true;
}

/// Applies the collider's response at the hit, and moves the particle with the surface to the end of the step.
void DeformingStep::respond(const StepMotion& motion, size_t row, const PathHit& hit,
                            CollidingParticle& particle) const {
    using enum Impact::Outcome;
    PointMass& state = particle.state;
    const double end_fraction = mesh_.fraction_of(motion.end_time);
    const double time_left = (end_fraction - hit.safe_point.fraction) * mesh_.seconds();
    const double elapsed = std::max(motion.end_time - start_of(motion, row) - time_left, 0.0);
    const Vec3 normal = mesh_.normal_of(hit.anchor, hit.safe_point.fraction);
    const Vec3 surface_velocity = mesh_.velocity_of(hit.anchor);
    const Response& response = context_.responses[mesh_.collider_of(hit.anchor)];
    const auto report = [&](Impact::Outcome outcome) {
        particle.report_impact(elapsed, hit.safe_point.position, normal, outcome);
    };

    const bool was_stuck = mobility_[row] == 0;
    state.position = round_to_float(hit.safe_point.position);
    if (!was_stuck)
        state.velocity =
            hit.earlier_impacts > 0 ? motion.velocity.at(row) : state.integrate({elapsed, state.drag}).velocity;
    // One that is stuck to something else cannot give way.
    if (was_stuck && (elapsed > 1e-9 || std::signbit(mobility_[row]))) return report(crushed);
    if (!was_stuck && std::holds_alternative<Kill>(response)) return report(killed);

    SurfacePath path(mesh_, skin_of(motion, row), end_fraction);
    const std::optional<Vec3> carried = path.follow(hit.safe_point, hit.anchor);
    if (!carried) return report(crushed);
    state.position = *carried;
    if (was_stuck || std::holds_alternative<Stick>(response)) {
        if (!was_stuck) report(stuck);
        particle.outcome = stuck;
        state.velocity = surface_velocity;
    } else {
        const Bounce bounce = bounce_of(response);
        const bool is_impact = -glm::dot(state.velocity - surface_velocity, normal) >
                               1e-6 + 2 * glm::length(state.net_acceleration()) * context_.min_bounce_time;
        if (is_impact) report(continues);
        state.velocity = surface_velocity + rebound(state.velocity - surface_velocity, normal,
                                                    is_impact ? bounce.restitution : 0, bounce.friction);
        const ParticleMove move = state.integrate({time_left, state.drag});
        const Vec3 end_normal = mesh_.normal_of(hit.anchor, end_fraction);
        std::optional<SweptMesh::Anchor> blocker;
        state.position = path.slide(
            *carried,
            *carried + rebound(move.displacement - surface_velocity * time_left, end_normal, 0, bounce.friction),
            blocker);
        state.velocity = surface_velocity + rebound(move.velocity - surface_velocity, end_normal, 0, bounce.friction);
        if (blocker) {
            const Bounce other = bounce_of(context_.responses[mesh_.collider_of(*blocker)]);
            state.velocity = mesh_.velocity_of(*blocker) + rebound(state.velocity - mesh_.velocity_of(*blocker),
                                                                   mesh_.normal_of(*blocker, end_fraction),
                                                                   other.restitution, other.friction);
        }
    }
    if (!resolve_against_rigid(motion, row, state)) report(crushed);
}

void DeformingStep::collide(const StepMotion& motion, Block& block) const {
    // The rigid impacts are sorted by row. Only those before a particle's hit with the mesh are kept.
    static thread_local Impacts rigid_impacts;
    rigid_impacts.swap(motion.impacts);
    motion.impacts.clear();
    RowSet rows = rows_near(motion, 0);
    for (const Impact& impact : rigid_impacts) rows.add(impact.row, 1);

    rows.for_each([&](size_t row) {
        const std::span<const Impact> impacts(std::ranges::lower_bound(rigid_impacts, row, {}, &Impact::row),
                                              std::ranges::upper_bound(rigid_impacts, row, {}, &Impact::row));
        const std::optional<PathHit> hit = find_hit(motion, row, impacts);
        std::ranges::copy(hit ? impacts.first(hit->earlier_impacts) : impacts, std::back_inserter(motion.impacts));
        if (!hit) return;
        const bool has_just_stuck =
            hit->earlier_impacts > 0 && impacts[hit->earlier_impacts - 1].outcome == Impact::Outcome::stuck;
        block.life.rows[row] = life_[row];
        block.mobility.rows[row] = mobility_[row];
        CollidingParticle particle(motion, row);
        if (has_just_stuck) motion.impacts.pop_back();  // the mesh knocks it off again
        respond(motion, row, *hit, particle);
        particle.end_move(particle.state.position, particle.state.position);
        particle.store(block);
    });
}

}  // namespace plume
