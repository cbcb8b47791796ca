#include "sim/collide/free_flight.h"

#include "sim/collide/broad_phase/broad_phase.h"
#include "sim/collide/collision_world.h"

namespace plume {
namespace {

/// The fraction of the ray, in the frame of `world`, that is clear. `length` is the ray's length in world space.
double clear_fraction(const CollisionWorld& world, const Vec3& from, const Vec3& to, double length) {
    constexpr double contact_skins = 4;
    constexpr double max_sliding_slope = 0.1;
    const double skin = world.skin(from, to);
    const SweepHit hit = world.first_hit({from, to, contact_skins * skin, 1e-3 * skin});
    if (!hit) return 1;
    if (hit.fraction > 0) return hit.fraction;
    // A particle that slides on a curved or accelerating surface follows it, though its tangent does not.
    const Vec3 normal = hit.sphere != nullptr ? hit.sphere->separation(from).direction : hit.face->plane.normal;
    return std::abs(glm::dot(to - from, normal)) < max_sliding_slope * length ? 1 : 0;
}

}  // namespace

void clip_flight_to_surfaces(const CollisionWorld& static_world, std::span<const KinematicBody> bodies,
                             const ParticleBatch& batch, float direction, Column& seconds) {
    const Block& block = batch.block;
    // All rays last equally long, so that one pair of poses serves each body.
    const float horizon = value_range(seconds, block.count).high;
    if (!(horizon > 0)) return;
    Column scale;
    scale.fill(direction * horizon);
    Column3 ends = block.position;
    add_scaled(ends, scale, block.velocity, block.count);

    const auto clip = [&](const CollisionWorld& world, const Pose& start, const Pose& end, size_t row) {
        // A stuck particle moves with its surface.
        if (block.mobility[row] <= 0 || seconds[row] <= 0) return;
        const Vec3 from = block.position.at(row);
        const Vec3 ray = block.velocity.at(row) * double{direction * horizon};
        const double fraction = clear_fraction(world, start.to_local(from), end.to_local(from + ray), glm::length(ray));
        seconds.rows[row] = std::min(seconds[row], static_cast<float>(fraction * horizon));
    };

    // The broad phase reads only the ends of each path, and whether it has a duration.
    Column zero;
    zero.fill(0);
    Column3 unused;
    Impacts no_impacts;
    const StepMotion rays{batch, seconds, unused, zero, unused, ends, unused, batch.time, no_impacts};
    broad_phase(static_world, rays, zero).for_each([&](size_t row) { clip(static_world, {}, {}, row); });

    if (bodies.empty()) return;
    PathBounds paths;
    paths.compute(rays, horizon, static_world.min_skin());
    const double end_time = batch.time + direction * horizon;
    for (const KinematicBody& body : bodies) {
        const BodyEnvelope envelope(body, std::min(batch.time, end_time), std::max(batch.time, end_time));
        const RowSet rows = paths.overlapping(envelope.bounds());
        if (rows.empty()) continue;
        const Pose start = body.animation->transform.at(batch.time);
        const Pose end = body.animation->transform.at(end_time);
        rows.for_each([&](size_t row) { clip(*body.geometry, start, end, row); });
    }
}

}  // namespace plume
