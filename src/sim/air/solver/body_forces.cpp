#include "sim/air/solver/body_forces.h"

#define HWY_TARGET_INCLUDE "sim/air/solver/body_forces.cpp"
#include "sim/air/grid/stencil-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::air::HWY_NAMESPACE {

/// The central difference along `axis`, per cell, with zero gradient across a wall (a Neumann boundary).
HWY_INLINE Floats central_difference(Uints flags, int axis, Floats low, Floats here, Floats high) {
    return broadcast(0.5F) * (zero_unless(flags, flag::open_below(axis), here - low) +
                              zero_unless(flags, flag::open_above(axis), high - here));
}

HWY_INLINE Floats central_difference_at(Uints flags, const float* at, int axis, size_t stride) {
    return central_difference(flags, axis, load(at - stride), load(at), load(at + stride));
}

HWY_INLINE Floats3 load(const std::array<const float*, 3>& components, size_t index) {
    return {load(components[0] + index), load(components[1] + index), load(components[2] + index)};
}

HWY_INLINE void store(const Floats3& values, const std::array<float*, 3>& components, size_t index) {
    store(values.x, components[0] + index);
    store(values.y, components[1] + index);
    store(values.z, components[2] + index);
}

/// The curl of the velocity at the cell centres, multiplied by the cell size, so in m/s.
void compute_vorticity(const ActiveRegion& region, const VectorField& velocity, VectorField& vorticity,
                       float* magnitude, GroupRange range) {
    const auto strides = region.grid().strides();
    const auto from = velocity.const_pointers();
    const auto to = vorticity.pointers();
    const uint16_t* all_flags = region.flags();
    for (const size_t i : VectorsOf(range)) {
        const Uints flags = load(all_flags + i);
        const auto partial = [&](int component, int axis) HWY_ATTR {
            const float* at = from[component] + i;
            return central_difference(flags, axis, face_average(at - strides[axis], strides[component]),
                                      face_average(at, strides[component]),
                                      face_average(at + strides[axis], strides[component]));
        };
        const Floats3 curl{partial(2, 1) - partial(1, 2), partial(0, 2) - partial(2, 0), partial(1, 0) - partial(0, 1)};
        store(curl, to, i);
        store(length(curl), magnitude + i);
    }
}

/// The velocity change at the cell centres from vorticity confinement and friction at static walls.
void compute_velocity_change(const ActiveRegion& region, SubstepForces forces, const AdvectedFields& fields,
                             const VectorField& vorticity, const float* magnitude, VectorField& changes,
                             GroupRange range) {
    const auto strides = region.grid().strides();
    const auto velocity = fields.velocity.const_pointers();
    const auto curl = vorticity.const_pointers();
    const auto to = changes.pointers();
    const uint16_t* all_flags = region.flags();
    for (const size_t i : VectorsOf(range)) {
        const Uints flags = load(all_flags + i);
        const Floats3 gradient{central_difference_at(flags, magnitude + i, 0, strides[0]),
                               central_difference_at(flags, magnitude + i, 1, strides[1]),
                               central_difference_at(flags, magnitude + i, 2, strides[2])};
        // Regularized: where the vorticity is nearly uniform, as inside a vortex, its gradient's direction is noise.
        const Floats gradient_norm = length(gradient) + broadcast(0.05F) * load(magnitude + i) + broadcast(1e-6F);
        Floats3 change = cross(gradient, load(curl, i)) * (broadcast(forces.confinement) / gradient_norm);

        if (!clear_of_walls(flags)) {
            const Floats3 world_velocity =
                Floats3{face_average(velocity[0] + i, strides[0]), face_average(velocity[1] + i, strides[1]),
                        face_average(velocity[2] + i, strides[2])} +
                broadcast3(forces.wind);
            const Mask beside_static_wall =
                hn::AndNot(has(flags, flag::beside_moving_wall), has(flags, flag::beside_wall));
            const Floats rate =
                hn::IfThenElseZero(beside_static_wall, length(world_velocity) * broadcast(forces.friction));
            change = change - world_velocity * (rate / (broadcast(1) + rate));
        }
        store(change, to, i);
    }
}

/// Averages the changes onto the open faces.
void apply_velocity_change(const ActiveRegion& region, const VectorField& changes, AdvectedFields& fields,
                           GroupRange range) {
    const auto strides = region.grid().strides();
    const auto change = changes.const_pointers();
    const auto velocity = fields.velocity.pointers();
    const uint16_t* all_flags = region.flags();
    for (const size_t i : VectorsOf(range)) {
        const Uints flags = load(all_flags + i);
        PLUME_EACH_AXIS
        for (int axis = 0; axis < 3; ++axis) {
            const Floats gain = face_average(change[axis] + i - strides[axis], strides[axis]);
            store(load(velocity[axis] + i) + zero_unless(flags, flag::open_face(axis), gain), velocity[axis] + i);
        }
    }
}

void apply_buoyancy(const ActiveRegion& region, float seconds, const float* heat, float* upward_velocity,
                    GroupRange range) {
    const size_t row = region.grid().stride(1);
    const uint16_t* flags = region.flags();
    for (const size_t i : VectorsOf(range)) {
        const Floats gain = face_average(heat + i - row, row) * broadcast(seconds);
        store(load(upward_velocity + i) + zero_unless(load(flags + i), flag::open_face(1), gain), upward_velocity + i);
    }
}

void cool_air(float decay, float* heat, GroupRange range) {
    for (const size_t i : VectorsOf(range)) store(flush_to_zero(load(heat + i) * broadcast(decay)), heat + i);
}

}  // namespace plume::air::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume::air {
namespace {

HWY_EXPORT(compute_vorticity);
HWY_EXPORT(compute_velocity_change);
HWY_EXPORT(apply_velocity_change);
HWY_EXPORT(apply_buoyancy);
HWY_EXPORT(cool_air);

void add_moving_wall_friction(const ActiveRegion& region, const SubstepForces& forces,
                              std::span<const MovingWalls::Cell> cells, const VectorField& velocity,
                              VectorField& changes) {
    for (const auto& [index, wall_velocity] : cells) {
        if (!region.has(index, flag::inside)) continue;
        glm::vec3 slip = forces.wind - wall_velocity;
        for (int axis = 0; axis < 3; ++axis) {
            slip[axis] += 0.5F * (velocity[axis][index] + velocity[axis][index + region.grid().stride(axis)]);
        }
        const float rate = glm::length(slip) * forces.friction;
        for (int axis = 0; axis < 3; ++axis) changes[axis][index] -= slip[axis] * (rate / (1 + rate));
    }
}

void apply_confinement_and_friction(const ActiveRegion& region, const SubstepForces& forces,
                                    std::span<const MovingWalls::Cell> beside_moving_walls, AdvectedFields& fields,
                                    AdvectedFields& scratch, VectorField& extra_scratch) {
    VectorField& vorticity = scratch.velocity;
    float* magnitude = scratch.heat.data();
    VectorField& changes = extra_scratch;
    region.groups().parallel_for_ranges([&](GroupRange range) {
        HWY_DYNAMIC_DISPATCH(compute_vorticity)(region, fields.velocity, vorticity, magnitude, range);
    });
    region.groups().parallel_for_ranges([&](GroupRange range) {
        HWY_DYNAMIC_DISPATCH(compute_velocity_change)(region, forces, fields, vorticity, magnitude, changes, range);
    });
    add_moving_wall_friction(region, forces, beside_moving_walls, fields.velocity, changes);
    region.groups().parallel_for_ranges([&](GroupRange range) {
        HWY_DYNAMIC_DISPATCH(apply_velocity_change)(region, changes, fields, range);
    });
}

}  // namespace

void apply_body_forces(const ActiveRegion& region, const SubstepForces& forces,
                       std::span<const MovingWalls::Cell> beside_moving_walls, AdvectedFields& fields,
                       AdvectedFields& scratch, VectorField& extra_scratch) {
    if (forces.confinement > 0 || forces.friction > 0)
        apply_confinement_and_friction(region, forces, beside_moving_walls, fields, scratch, extra_scratch);
    if (!forces.has_heat) return;
    float* heat = fields.heat.data();
    region.groups().parallel_for_ranges([&](GroupRange range) {
        HWY_DYNAMIC_DISPATCH(apply_buoyancy)(region, forces.seconds, heat, fields.velocity[1].data(), range);
    });
    region.groups().parallel_for_ranges([&](GroupRange range) {
        HWY_DYNAMIC_DISPATCH(cool_air)(forces.heat_decay, heat, range);
    });
}

}  // namespace plume::air
#endif
