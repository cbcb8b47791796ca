#include "sim/collide/solver/penalty_spring.h"

#include <bit>
#include <glm/vec4.hpp>

#include "sim/collide/broad_phase/broad_phase.h"
#include "sim/collide/collision_world.h"
#include "sim/collide/kinematic/kinematic_body.h"

#define HWY_TARGET_INCLUDE "sim/collide/solver/penalty_spring.cpp"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {
namespace {

constexpr float no_distance = 1e30F;

/// For a SIMD vector of particles, the separations from the colliders near each. Layer i holds each lane's i-th.
class SeparationLanes {
public:
    size_t layers() const { return layers_; }
    Floats distance(size_t layer) const { return component(layer, 0); }
    Floats3 direction(size_t layer) const { return {component(layer, 1), component(layer, 2), component(layer, 3)}; }
    /// The surface's speed along `direction`.
    Floats surface_speed(size_t layer) const { return component(layer, 4); }

    void clear() { layers_ = 0; }

    void add_layer(Floats distance, const Floats3& direction) {
        auto& values = components_[layers_++];
        hn::Store(distance, float_tag, values[0].data());
        hn::Store(direction.x, float_tag, values[1].data());
        hn::Store(direction.y, float_tag, values[2].data());
        hn::Store(direction.z, float_tag, values[3].data());
        hn::Store(broadcast(0), float_tag, values[4].data());
    }

    /// Replaces all of the lane's separations.
    void set_lane(size_t lane, std::span<const ClosestPoints::Entry> entries) {
        while (layers_ < entries.size()) add_layer(broadcast(no_distance), broadcast3(Vec3(0.0)));
        for (size_t layer = 0; layer < layers_; ++layer) {
            const Face::Separation separation =
                layer < entries.size() ? entries[layer].separation : Face::Separation{no_distance};
            const glm::vec4 values(separation.distance, separation.direction);
            for (int i = 0; i < 4; ++i) components_[layer][i][lane] = values[i];
        }
    }

    /// Rotates the lane's separations from a body's frame to the world, where its surface has this `velocity`.
    void lane_to_world(size_t lane, const Rotation& rotation, const Vec3& velocity) {
        for (size_t layer = 0; layer < layers_; ++layer) {
            auto& values = components_[layer];
            const Vec3 direction = rotation * Vec3(values[1][lane], values[2][lane], values[3][lane]);
            const glm::vec4 moved(direction, glm::dot(velocity, direction));
            for (int i = 0; i < 4; ++i) values[i + 1][lane] = moved[i];
        }
    }

private:
    Floats component(size_t layer, size_t index) const { return hn::Load(float_tag, components_[layer][index].data()); }

    alignas(64) std::array<std::array<std::array<float, lanes>, 5>, ClosestPoints::capacity> components_{};
    size_t layers_ = 0;
};

/// Lane i is bit i.
HWY_INLINE Mask mask_of(uint32_t bits) {
    const std::array<uint8_t, 8> bytes{static_cast<uint8_t>(bits), static_cast<uint8_t>(bits >> 8)};
    return hn::LoadMaskBits(float_tag, bytes.data());
}

HWY_INLINE Floats signed_distance(const HalfSpace& space, const Floats3& point) {
    return dot(broadcast3(space.normal), point) - broadcast(static_cast<float>(space.offset));
}

/// Adds a layer for a collider with few faces by testing them all. Returns the lanes that need an exact query: those
/// whose closest point is on an edge.
HWY_INLINE Mask test_all_faces(std::span<const Face> faces, const Floats3& point, Floats max_distance,
                               SeparationLanes& separations) {
    Floats min_squared = max_distance * max_distance;
    Floats plane_distance = broadcast(no_distance);
    Floats edge_distance = broadcast(0);
    Floats3 normal = broadcast3(Vec3(0.0));
    for (const Face& face : faces) {
        const Floats face_plane_distance = signed_distance(face.plane, point);
        if (hn::AllFalse(float_tag, face_plane_distance * face_plane_distance < min_squared)) continue;
        Floats face_edge_distance = broadcast(0);
        for (const HalfSpace& edge : face.edges)
            face_edge_distance = hn::Min(face_edge_distance, signed_distance(edge, point));
        const Floats distance_squared =
            face_plane_distance * face_plane_distance + face_edge_distance * face_edge_distance;
        const Mask nearer = distance_squared < min_squared;
        min_squared = hn::IfThenElse(nearer, distance_squared, min_squared);
        plane_distance = hn::IfThenElse(nearer, face_plane_distance, plane_distance);
        edge_distance = hn::IfThenElse(nearer, face_edge_distance, edge_distance);
        normal = select(nearer, broadcast3(face.plane.normal), normal);
    }
    if (!hn::AllTrue(float_tag, plane_distance == broadcast(no_distance))) {
        separations.add_layer(hn::Abs(plane_distance),
                              normal * hn::IfThenElse(plane_distance < broadcast(0), broadcast(-1), broadcast(1)));
    }
    return edge_distance < broadcast(0);
}

HWY_INLINE void find_separations(const CollisionWorld& world, const ParticleBatch& batch, size_t row, Mask active,
                                 Floats max_distance, ClosestPoints& closest, SeparationLanes& separations) {
    separations.clear();
    Mask unresolved = active;
    if (!world.brute_force_faces().empty()) {
        unresolved = load(batch.age, row) <= broadcast(0);
        for (const std::span<const Face> faces : world.brute_force_faces()) {
            unresolved =
                hn::Or(unresolved, test_all_faces(faces, load(batch.block.position, row), max_distance, separations));
        }
    }
    alignas(64) std::array<float, lanes> max_distances;
    hn::Store(max_distance, float_tag, max_distances.data());
    for (uint32_t remaining = mask_bits(hn::And(active, unresolved)); remaining != 0; remaining &= remaining - 1) {
        const size_t lane = std::countr_zero(remaining);
        const Vec3 point = batch.block.position.at(row + lane);
        world.find_closest(batch.age[row + lane] > 0 ? point : world.lift_to_front(point), max_distances[lane],
                           closest);
        separations.set_lane(lane, closest.entries());
    }
}

HWY_INLINE void find_kinematic_separations(const PenaltySpring& penalty_spring, const BodyMotion& body_motion,
                                           const StepMotion& motion, const Column& margin, size_t row, uint32_t active,
                                           ClosestPoints& closest, SeparationLanes& separations) {
    separations.clear();
    for (; active != 0; active &= active - 1) {
        const size_t lane = std::countr_zero(active);
        const double duration = motion.duration[row + lane];
        const Pose pose = body_motion.at(duration);
        const Vec3 local = pose.to_local(motion.batch.block.position.at(row + lane));
        penalty_spring.world->find_closest(local, PenaltySpring::search_margins * margin[row + lane], closest);
        separations.set_lane(lane, closest.entries());
        separations.lane_to_world(lane, pose.rotation, body_motion.velocity_of(local, 0.5 * duration));
    }
}

/// A SIMD vector of particles over one step.
struct ParticleLanes {
    Floats3 velocity;
    Floats3 acceleration;
    Floats3 drift;
    Floats drag;
    Floats duration;
    Floats decay_integral;
    Floats decay_double_integral;
    Floats margin;
};

/// What a spring adds to the step's motion, along the normal.
struct SpringResponse {
    Floats acceleration;
    Floats drift;
};

/// Integrates the spring by the theta method. A soft spring gets the trapezoid rule, which conserves energy; as the
/// step grows too long to resolve it, that blends into backward Euler, which is stable at any stiffness.
HWY_INLINE SpringResponse solve_spring(const Spring& spring, const ParticleLanes& particles, Floats distance,
                                       const Floats3& normal, Floats surface_speed) {
    const Floats zero = broadcast(0);
    const Floats one = broadcast(1);
    const Floats normal_speed = dot(particles.velocity, normal);
    const Floats relative_speed = normal_speed - surface_speed;
    const Floats free_acceleration = dot(particles.acceleration, normal) - particles.drag * normal_speed;
    const Floats coast_distance = (relative_speed + dot(particles.drift, normal)) * particles.duration;
    const Floats depth = particles.margin - distance;
    const Floats free_depth = depth - coast_distance - free_acceleration * particles.decay_double_integral;
    const Floats max_depth = hn::Max(depth, free_depth);
    // The fraction of the step that is spent inside the margin.
    const Floats fraction = max_depth / (max_depth - hn::Min(hn::Min(depth, free_depth), zero));

    const Floats half_stiffness = broadcast(static_cast<float>(0.5 * spring.stiffness));
    const Floats step_stiffness = half_stiffness * particles.duration * particles.duration;
    const Floats trapezoid_weight = one / (one + step_stiffness * step_stiffness);
    const Floats start_stiffness = trapezoid_weight * half_stiffness * fraction;
    const Floats end_stiffness = (broadcast(2) - trapezoid_weight) * half_stiffness * fraction;
    const Floats implicit_lead =
        (one - trapezoid_weight) * (particles.duration * particles.decay_integral - particles.decay_double_integral);
    const Floats position_gain = particles.decay_double_integral + implicit_lead;

    // The weight of the end speed is such that damping alone never reverses the particle.
    const Floats damping = broadcast(static_cast<float>(spring.damping)) * fraction;
    const Floats end_damping = damping - damping / (broadcast(2) + damping * particles.duration);
    const Floats effective_mass = one + end_damping * particles.decay_integral;

    // Solves for the total acceleration twice, as if the step ended outside the margin and inside. The larger is right.
    const Floats explicit_acceleration =
        free_acceleration + start_stiffness * hn::Max(depth, zero) - damping * relative_speed;
    const Floats acceleration = hn::Max(explicit_acceleration / effective_mass,
                                        (explicit_acceleration + end_stiffness * (depth - coast_distance)) /
                                            (effective_mass + end_stiffness * position_gain));

    // If it reaches the surface even so, the contact solver stops it there. Pushing on after that would add energy.
    const Mask is_active = hn::And(max_depth > zero, distance + coast_distance + acceleration * position_gain >= zero);
    return {hn::IfThenElseZero(is_active, acceleration - free_acceleration),
            hn::IfThenElseZero(is_active, acceleration * implicit_lead / particles.duration)};
}

/// Gauss-Seidel: solves each spring given the latest response of the others, and iterates in lanes with several.
HWY_INLINE void solve_springs(const Spring& spring, const SeparationLanes& separations, Mask active,
                              ParticleLanes& particles) {
    constexpr int max_iterations = 4;
    std::array<SpringResponse, ClosestPoints::capacity> responses;
    Floats spring_count = broadcast(0);
    for (int iteration = 0; iteration < max_iterations && !hn::AllFalse(float_tag, active); ++iteration) {
        for (size_t layer = 0; layer < separations.layers(); ++layer) {
            const Floats3 normal = separations.direction(layer);
            const Mask near = hn::And(active, separations.distance(layer) < broadcast(no_distance));
            const auto add = [&](Floats acceleration, Floats drift) HWY_ATTR {
                particles.acceleration =
                    select(near, particles.acceleration + normal * acceleration, particles.acceleration);
                particles.drift = select(near, particles.drift + normal * drift, particles.drift);
            };
            if (iteration == 0) spring_count += hn::IfThenElseZero(near, broadcast(1));
            if (iteration > 0) add(hn::Neg(responses[layer].acceleration), hn::Neg(responses[layer].drift));
            responses[layer] =
                solve_spring(spring, particles, separations.distance(layer), normal, separations.surface_speed(layer));
            add(responses[layer].acceleration, responses[layer].drift);
        }
        active = spring_count > broadcast(1);
    }
}

}  // namespace

void apply_spring_rows(const PenaltySpring& penalty_spring, const StepMotion& motion, const DragFactors& factors,
                       const BodyMotion* body_motion, const Column& margin, const RowSet& candidates,
                       Column3& acceleration, Column3& drift) {
    const Block& block = motion.batch.block;
    ClosestPoints closest;
    SeparationLanes separations;
    for (size_t row = 0; row < block.count; row += lanes) {
        if (candidates.bits(row, lanes) == 0) continue;
        const Mask active = mask_of(candidates.bits(row, lanes));
        if (body_motion != nullptr) {
            find_kinematic_separations(penalty_spring, *body_motion, motion, margin, row, candidates.bits(row, lanes),
                                       closest, separations);
        } else {
            const Floats3 delta = load(motion.position, row) - load(block.position, row);
            const Floats max_distance = hn::Min(load(margin, row) + hn::Sqrt(dot(delta, delta)),
                                                broadcast(PenaltySpring::search_margins) * load(margin, row));
            find_separations(*penalty_spring.world, motion.batch, row, active, max_distance, closest, separations);
        }

        ParticleLanes particles{load(block.velocity, row),
                                load(acceleration, row),
                                load(drift, row),
                                load(motion.drag, row),
                                load(motion.duration, row),
                                load(factors.decay_integral, row),
                                load(factors.decay_double_integral, row),
                                load(margin, row)};
        solve_springs(penalty_spring.spring, separations, active, particles);
        store(particles.acceleration, acceleration, row);
        store(particles.drift, drift, row);
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(apply_spring_rows);

bool PenaltySpring::apply(const StepMotion& motion, const DragFactors& factors, const NearbyBody* body,
                          Column3& acceleration, Column3& drift) const {
    Column margins;
    margin.evaluate(motion.batch, margins);
    const BodyMotion* body_motion = body != nullptr ? &body->motion : nullptr;
    RowSet candidates = body != nullptr ? broad_phase(body->motion, *world, motion, body->rows, margins, {0, 1})
                                        : broad_phase(*world, motion, margins);
    if (body != nullptr) keep_moving(motion, candidates);
    if (candidates.empty()) return false;
    if (body == nullptr) world->prefetch(candidates, [&](size_t row) { return motion.batch.block.position.at(row); });
    HWY_DYNAMIC_DISPATCH(apply_spring_rows)
    (*this, motion, factors, body_motion, margins, candidates, acceleration, drift);
    return true;
}

}  // namespace plume
#endif
