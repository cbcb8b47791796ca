#include "sim/colliders/spring.h"

#include <bit>
#include <glm/vec4.hpp>

#include "sim/colliders/mover.h"
#include "sim/colliders/scenery.h"
#include "sim/colliders/screen.h"

#define HWY_TARGET_INCLUDE "sim/colliders/spring.cpp"
#include "sim/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {
namespace {

constexpr float nowhere = 1e30F;

/// For a SIMD vector of particles, the separations from the colliders near each. Layer i holds each lane's i-th.
class Gaps {
public:
    size_t layers() const { return layers_; }
    Floats distance(size_t layer) const { return part(layer, 0); }
    Floats3 direction(size_t layer) const { return {part(layer, 1), part(layer, 2), part(layer, 3)}; }
    /// The surface's speed along `direction`.
    Floats speed(size_t layer) const { return part(layer, 4); }

    void clear() { layers_ = 0; }

    void add_layer(Floats distance, const Floats3& direction) {
        auto& parts = numbers_[layers_++];
        hn::Store(distance, float_tag, parts[0].data());
        hn::Store(direction.x, float_tag, parts[1].data());
        hn::Store(direction.y, float_tag, parts[2].data());
        hn::Store(direction.z, float_tag, parts[3].data());
        hn::Store(all(0), float_tag, parts[4].data());
    }

    /// Replaces all of the lane's separations.
    void set_lane(size_t lane, std::span<const NearestPoints::Entry> entries) {
        while (layers_ < entries.size()) add_layer(all(nowhere), all3(Vec3(0.0)));
        for (size_t layer = 0; layer < layers_; ++layer) {
            const Face::Gap gap = layer < entries.size() ? entries[layer].gap : Face::Gap{nowhere};
            const glm::vec4 parts(gap.distance, gap.direction);
            for (int i = 0; i < 4; ++i) numbers_[layer][i][lane] = parts[i];
        }
    }

    /// Rotates the lane's separations from a body's frame to the world, where its surface has this `velocity`.
    void move_lane(size_t lane, const Rotation& rotation, const Vec3& velocity) {
        for (size_t layer = 0; layer < layers_; ++layer) {
            auto& parts = numbers_[layer];
            const Vec3 direction = rotation * Vec3(parts[1][lane], parts[2][lane], parts[3][lane]);
            const glm::vec4 moved(direction, glm::dot(velocity, direction));
            for (int i = 0; i < 4; ++i) parts[i + 1][lane] = moved[i];
        }
    }

private:
    Floats part(size_t layer, size_t index) const { return hn::Load(float_tag, numbers_[layer][index].data()); }

    alignas(64) std::array<std::array<std::array<float, lanes>, 5>, NearestPoints::capacity> numbers_{};
    size_t layers_ = 0;
};

/// Lane i is bit i.
HWY_INLINE Mask mask_of(uint32_t bits) {
    const std::array<uint8_t, 8> bytes{static_cast<uint8_t>(bits), static_cast<uint8_t>(bits >> 8)};
    return hn::LoadMaskBits(float_tag, bytes.data());
}

HWY_INLINE Floats height(const HalfSpace& space, const Floats3& point) {
    return dot(all3(space.normal), point) - all(static_cast<float>(space.offset));
}

/// Adds a layer for a collider with few faces by testing them all. Returns the lanes that need an exact query: those
/// whose closest point is on an edge.
HWY_INLINE Mask try_each_face(const std::vector<Face>& faces, const Floats3& point, Floats reach, Gaps& gaps) {
    Floats least = reach * reach;
    Floats above = all(nowhere);
    Floats beside = all(0);
    Floats3 normal = all3(Vec3(0.0));
    for (const Face& face : faces) {
        const Floats face_above = height(face.plane, point);
        if (hn::AllFalse(float_tag, face_above * face_above < least)) continue;
        Floats face_beside = all(0);
        for (const HalfSpace& edge : face.edges) face_beside = hn::Min(face_beside, height(edge, point));
        const Floats square = face_above * face_above + face_beside * face_beside;
        const Mask nearer = square < least;
        least = hn::IfThenElse(nearer, square, least);
        above = hn::IfThenElse(nearer, face_above, above);
        beside = hn::IfThenElse(nearer, face_beside, beside);
        normal = select(nearer, all3(face.plane.normal), normal);
    }
    if (!hn::AllTrue(float_tag, above == all(nowhere))) {
        gaps.add_layer(hn::Abs(above), normal * hn::IfThenElse(above < all(0), all(-1), all(1)));
    }
    return beside < all(0);
}

HWY_INLINE void find_gaps(const Scenery& scenery, const Batch& batch, size_t row, Mask wanted, Floats reach,
                          NearestPoints& nearest, Gaps& gaps) {
    gaps.clear();
    Mask unsettled = wanted;
    if (!scenery.simple_surfaces().empty()) {
        unsettled = load(batch.age, row) <= all(0);
        for (const std::vector<Face>& faces : scenery.simple_surfaces()) {
            unsettled = hn::Or(unsettled, try_each_face(faces, load(batch.block.position, row), reach, gaps));
        }
    }
    alignas(64) std::array<float, lanes> reaches;
    hn::Store(reach, float_tag, reaches.data());
    for (uint32_t left = bits_of(hn::And(wanted, unsettled)); left != 0; left &= left - 1) {
        const size_t lane = std::countr_zero(left);
        const Vec3 point = batch.block.position.at(row + lane);
        scenery.find_nearest(batch.age[row + lane] > 0 ? point : scenery.lifted(point), reaches[lane], nearest);
        gaps.set_lane(lane, nearest.entries());
    }
}

HWY_INLINE void find_moving_gaps(const Cushion& cushion, const Stretch& stretch, const Flight& flight,
                                 const Column& margin, size_t row, uint32_t wanted, NearestPoints& nearest,
                                 Gaps& gaps) {
    gaps.clear();
    for (; wanted != 0; wanted &= wanted - 1) {
        const size_t lane = std::countr_zero(wanted);
        const double span = flight.span[row + lane];
        const Pose pose = stretch.at(span);
        const Vec3 local = pose.to_local(flight.batch.block.position.at(row + lane));
        cushion.scenery->find_nearest(local, Cushion::reach * margin[row + lane], nearest);
        gaps.set_lane(lane, nearest.entries());
        gaps.move_lane(lane, pose.rotation, stretch.velocity_of(local, 0.5 * span));
    }
}

/// A SIMD vector of particles over one step.
struct Bodies {
    Floats3 velocity;
    Floats3 thrust;
    Floats3 wander;
    Floats drag;
    Floats span;
    Floats glide;
    Floats driven;
    Floats margin;
};

/// What a spring adds to the step's motion, along the normal.
struct Push {
    Floats thrust;
    Floats wander;
};

/// Integrates the spring by the theta method. A soft spring gets the trapezoid rule, which conserves energy; as the
/// step grows too long to resolve it, that blends into backward Euler, which is stable at any stiffness.
HWY_INLINE Push push_of(const Spring& spring, const Bodies& bodies, Floats distance, const Floats3& normal,
                        Floats surface_speed) {
    const Floats zero = all(0);
    const Floats one = all(1);
    const Floats own_speed = dot(bodies.velocity, normal);
    const Floats speed = own_speed - surface_speed;
    const Floats free_acceleration = dot(bodies.thrust, normal) - bodies.drag * own_speed;
    const Floats coast = (speed + dot(bodies.wander, normal)) * bodies.span;
    const Floats depth = bodies.margin - distance;
    const Floats free_depth = depth - coast - free_acceleration * bodies.driven;
    const Floats deepest = hn::Max(depth, free_depth);
    // The fraction of the step that is spent inside the margin.
    const Floats share = deepest / (deepest - hn::Min(hn::Min(depth, free_depth), zero));

    const Floats half_stiffness = all(static_cast<float>(0.5 * spring.stiffness));
    const Floats hardness = half_stiffness * bodies.span * bodies.span;
    const Floats softness = one / (one + hardness * hardness);
    const Floats early_stiffness = softness * half_stiffness * share;
    const Floats late_stiffness = (all(2) - softness) * half_stiffness * share;
    const Floats lead = (one - softness) * (bodies.span * bodies.glide - bodies.driven);
    const Floats driven = bodies.driven + lead;

    // The weight of the end speed is such that damping alone never reverses the particle.
    const Floats damping = all(static_cast<float>(spring.damping)) * share;
    const Floats late_damping = damping - damping / (all(2) + damping * bodies.span);
    const Floats inertia = one + late_damping * bodies.glide;

    // Solves for the total acceleration twice, as if the step ended outside the margin and inside. The larger is right.
    const Floats drive = free_acceleration + early_stiffness * hn::Max(depth, zero) - damping * speed;
    const Floats acceleration =
        hn::Max(drive / inertia, (drive + late_stiffness * (depth - coast)) / (inertia + late_stiffness * driven));

    // If it reaches the surface even so, the contact solver stops it there. Pushing on after that would add energy.
    const Mask pushed = hn::And(deepest > zero, distance + coast + acceleration * driven >= zero);
    return {hn::IfThenElseZero(pushed, acceleration - free_acceleration),
            hn::IfThenElseZero(pushed, acceleration * lead / bodies.span)};
}

/// Gauss-Seidel: solves each spring given the latest response of the others, and iterates in lanes with several.
HWY_INLINE void add_pushes(const Spring& spring, const Gaps& gaps, Mask wanted, Bodies& bodies) {
    constexpr int most_rounds = 4;
    std::array<Push, NearestPoints::capacity> pushes;
    Floats springs = all(0);
    for (int round = 0; round < most_rounds && !hn::AllFalse(float_tag, wanted); ++round) {
        for (size_t layer = 0; layer < gaps.layers(); ++layer) {
            const Floats3 normal = gaps.direction(layer);
            const Mask near = hn::And(wanted, gaps.distance(layer) < all(nowhere));
            const auto add = [&](Floats thrust, Floats wander) HWY_ATTR {
                bodies.thrust = select(near, bodies.thrust + normal * thrust, bodies.thrust);
                bodies.wander = select(near, bodies.wander + normal * wander, bodies.wander);
            };
            if (round == 0) springs += hn::IfThenElseZero(near, all(1));
            if (round > 0) add(hn::Neg(pushes[layer].thrust), hn::Neg(pushes[layer].wander));
            pushes[layer] = push_of(spring, bodies, gaps.distance(layer), normal, gaps.speed(layer));
            add(pushes[layer].thrust, pushes[layer].wander);
        }
        wanted = springs > all(1);
    }
}

}  // namespace

void push_rows(const Cushion& cushion, const Flight& flight, const DragFactors& factors, const Stretch* stretch,
               const Column& margin, const RowSet& suspects, Columns& thrust, Columns& wander) {
    const Block& block = flight.batch.block;
    NearestPoints nearest;
    Gaps gaps;
    for (size_t row = 0; row < block.count; row += lanes) {
        if (suspects.among(row, lanes) == 0) continue;
        const Mask wanted = mask_of(suspects.among(row, lanes));
        if (stretch != nullptr) {
            find_moving_gaps(cushion, *stretch, flight, margin, row, suspects.among(row, lanes), nearest, gaps);
        } else {
            const Floats3 move = load(flight.position, row) - load(block.position, row);
            const Floats reach =
                hn::Min(load(margin, row) + hn::Sqrt(dot(move, move)), all(Cushion::reach) * load(margin, row));
            find_gaps(*cushion.scenery, flight.batch, row, wanted, reach, nearest, gaps);
        }

        Bodies bodies{load(block.velocity, row), load(thrust, row),      load(wander, row),
                      load(flight.drag, row),    load(flight.span, row), load(factors.glide, row),
                      load(factors.driven, row), load(margin, row)};
        add_pushes(cushion.spring, gaps, wanted, bodies);
        store(bodies.thrust, thrust, row);
        store(bodies.wander, wander, row);
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(push_rows);

bool Cushion::push(const Flight& flight, const DragFactors& factors, const Stretch* stretch, Columns& thrust,
                   Columns& wander) const {
    Column margins;
    margin.evaluate(flight.batch, margins);
    RowSet suspects =
        stretch != nullptr ? screen(*stretch, *scenery, flight, margins, {0, 1}) : screen(*scenery, flight, margins);
    if (stretch != nullptr) keep_moving(flight, suspects);
    if (suspects.empty()) return false;
    HWY_DYNAMIC_DISPATCH(push_rows)(*this, flight, factors, stretch, margins, suspects, thrust, wander);
    return true;
}

}  // namespace plume
#endif
