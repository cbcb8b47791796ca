#include "sim/air/acceleration.h"

#define HWY_TARGET_INCLUDE "sim/air/acceleration.cpp"
#include "sim/air/stencil-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::air::HWY_NAMESPACE {

/// The central difference along `axis`, per cell, with zero gradient across a wall (a Neumann boundary).
HWY_INLINE Floats slope(Words flags, int axis, Floats low, Floats here, Floats high) {
    return all(0.5F) *
           (only_if(flags, flag::open_below(axis), here - low) + only_if(flags, flag::open_above(axis), high - here));
}

HWY_INLINE Floats slope_at_centres(Words flags, const float* at, int axis, size_t stride) {
    return slope(flags, axis, load(at - stride), load(at), load(at + stride));
}

HWY_INLINE Floats3 load(const std::array<const float*, 3>& layers, size_t index) {
    return {load(layers[0] + index), load(layers[1] + index), load(layers[2] + index)};
}

HWY_INLINE void store(const Floats3& values, const std::array<float*, 3>& layers, size_t index) {
    store(values.x, layers[0] + index);
    store(values.y, layers[1] + index);
    store(values.z, layers[2] + index);
}

/// The curl of the velocity at the cell centres, multiplied by the cell size, so in m/s.
void find_swirl(const Grid& grid, const Layers& velocity, Layers& swirl, float* magnitude, Run run) {
    const auto strides = grid.strides();
    const auto from = velocity.view();
    const auto to = swirl.pointers();
    const uint16_t* all_flags = grid.flags.data();
    for (size_t i = run.begin; i < run.end; i += lanes) {
        const Words flags = load(all_flags + i);
        const auto shear = [&](int part, int axis) HWY_ATTR {
            const float* at = from[part] + i;
            return slope(flags, axis, centred(at - strides[axis], strides[part]), centred(at, strides[part]),
                         centred(at + strides[axis], strides[part]));
        };
        const Floats3 curl{shear(2, 1) - shear(1, 2), shear(0, 2) - shear(2, 0), shear(1, 0) - shear(0, 1)};
        store(curl, to, i);
        store(length(curl), magnitude + i);
    }
}

/// The velocity change at the cell centres from vorticity confinement, buoyancy and wall friction.
void find_kicks(const Grid& grid, Impulses impulses, const Cargo& cargo, const Layers& swirl, const float* magnitude,
                Layers& kicks, Run run) {
    const auto strides = grid.strides();
    const auto velocity = cargo.velocity.view();
    const auto curl = swirl.view();
    const auto to = kicks.pointers();
    const float* heat = cargo.heat.data();
    const uint16_t* all_flags = grid.flags.data();
    for (size_t i = run.begin; i < run.end; i += lanes) {
        const Words flags = load(all_flags + i);
        const Floats3 inward{slope_at_centres(flags, magnitude + i, 0, strides[0]),
                             slope_at_centres(flags, magnitude + i, 1, strides[1]),
                             slope_at_centres(flags, magnitude + i, 2, strides[2])};
        // Regularized: where the vorticity is nearly uniform, as inside a vortex, its gradient's direction is noise.
        const Floats steepness = length(inward) + all(0.05F) * load(magnitude + i) + all(1e-6F);
        Floats3 kick = cross(inward, load(curl, i)) * (all(impulses.confinement) / steepness);
        kick.y = kick.y + load(heat + i) * all(impulses.seconds);

        if (!clear_of_walls(flags)) {
            const Floats3 motion = Floats3{centred(velocity[0] + i, strides[0]), centred(velocity[1] + i, strides[1]),
                                           centred(velocity[2] + i, strides[2])} +
                                   all3(impulses.wind);
            const Floats rate = only_if(flags, flag::beside_wall, length(motion) * all(impulses.friction));
            kick = kick - motion * (rate / (all(1) + rate));
        }
        store(kick, to, i);
    }
}

/// Averages the changes onto the faces, enforces the walls' velocity, and cools the air.
void apply_kicks(const Grid& grid, Impulses impulses, const Layers& kicks, Cargo& cargo, Run run) {
    const uint16_t* all_flags = grid.flags.data();
    for (int axis = 0; axis < 3; ++axis) {
        const size_t stride = grid.stride(axis);
        const float* kick = kicks[axis].data() - stride;
        float* velocity = cargo.velocity[axis].data();
        const Floats at_rest = all(-impulses.wind[axis]);
        for (size_t i = run.begin; i < run.end; i += lanes) {
            const Words flags = load(all_flags + i);
            const Floats moved = load(velocity + i) + centred(kick + i, stride);
            store(hn::IfThenElse(has(flags, flag::open_face(axis)), flush(moved),
                                 only_if(flags, flag::closed_face(axis), at_rest)),
                  velocity + i);
        }
    }
    float* heat = cargo.heat.data();
    for (size_t i = run.begin; i < run.end; i += lanes) {
        store(flush(load(heat + i) * all(impulses.heat_kept)), heat + i);
    }
}

}  // namespace plume::air::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume::air {

HWY_EXPORT(find_swirl);
HWY_EXPORT(find_kicks);
HWY_EXPORT(apply_kicks);

void accelerate(const Grid& grid, const Impulses& impulses, Cargo& cargo, Cargo& spare, Layers& more_spare) {
    Layers& swirl = spare.velocity;
    float* magnitude = spare.heat.data();
    Layers& kicks = more_spare;
    grid.for_runs([&](Run run) { HWY_DYNAMIC_DISPATCH(find_swirl)(grid, cargo.velocity, swirl, magnitude, run); });
    grid.for_runs([&](Run run) {
        HWY_DYNAMIC_DISPATCH(find_kicks)(grid, impulses, cargo, swirl, magnitude, kicks, run);
    });
    grid.for_runs([&](Run run) { HWY_DYNAMIC_DISPATCH(apply_kicks)(grid, impulses, kicks, cargo, run); });
}

}  // namespace plume::air
#endif
