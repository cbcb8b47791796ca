#include "sim/air/solver/viscosity.h"

#include <algorithm>
#include <cmath>

#define HWY_TARGET_INCLUDE "sim/air/solver/viscosity.cpp"
#include "sim/air/grid/stencil-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::air::HWY_NAMESPACE {

void diffuse_velocity(const ActiveRegion& region, float rate, const VectorField& velocity, VectorField& result,
                      GroupRange range) {
    const auto strides = region.grid().strides();
    const auto from = velocity.const_pointers();
    const auto to = result.pointers();
    for (const size_t i : VectorsOf(range)) {
        const Uints flags = load(region.flags() + i);
        for (int component = 0; component < 3; ++component) {
            const float* at = from[component] + i;
            const Floats here = load(at);
            Floats laplacian = broadcast(0);
            PLUME_EACH_AXIS
            for (int axis = 0; axis < 3; ++axis) {
                laplacian = laplacian + zero_unless(flags, flag::open_below(axis), load(at - strides[axis]) - here) +
                            zero_unless(flags, flag::open_above(axis), load(at + strides[axis]) - here);
            }
            store(here + zero_unless(flags, flag::open_face(component), laplacian * broadcast(rate)),
                  to[component] + i);
        }
    }
}

}  // namespace plume::air::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume::air {

HWY_EXPORT(diffuse_velocity);

void apply_viscosity(const ActiveRegion& region, double diffusion_number, VectorField& velocity, VectorField& scratch) {
    constexpr double negligible = 0.01;   // advection alone diffuses more
    constexpr double max_rate = 1.0 / 7;  // an explicit step is unstable from 1/6 on
    constexpr double max_pairs = 16;
    if (diffusion_number < negligible) return;
    const double pairs = std::min(std::ceil(diffusion_number / (2 * max_rate)), max_pairs);
    const auto rate = static_cast<float>(std::min(diffusion_number / (2 * pairs), max_rate));
    const auto step = [&](const VectorField& from, VectorField& to) {
        region.groups().parallel_for_ranges([&](GroupRange range) {
            HWY_DYNAMIC_DISPATCH(diffuse_velocity)(region, rate, from, to, range);
        });
    };
    for (int pair = 0; pair < pairs; ++pair) {
        step(velocity, scratch);
        step(scratch, velocity);
    }
}

}  // namespace plume::air
#endif
