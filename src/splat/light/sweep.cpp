#include "splat/light/sweep.h"

#include <cmath>

#define HWY_TARGET_INCLUDE "splat/light/sweep.cpp"
#include "splat/light/grid_sampling-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// Integrates optical depth away from the light by the trapezoid rule, sampling the previous slice bilinearly.
void sweep_optical_depth_simd(const LightGrid& grid, const float* density, const Beam& beam, float* out) {
    constexpr int margin = 3;  // two cells of shift, and one bilinear tap
    const SweepAxes axes = sweep_axes_for(beam.to_light);
    const glm::ivec3 strides = grid.strides();
    const int width = grid.count[axes.across];
    const int pitch = width + 2 * margin + static_cast<int>(max_lanes);
    const int slices = grid.count[axes.slices];
    const Vec3 step = beam.to_light / std::abs(beam.to_light[axes.slices]);
    const Vec2 shift(step[axes.across], step[axes.rows]);
    const int upstream = static_cast<int>(std::floor(shift.x)) + static_cast<int>(std::floor(shift.y)) * pitch;
    const Floats fraction_across = broadcast(static_cast<float>(glm::fract(shift.x)));
    const Floats fraction_along_rows = broadcast(static_cast<float>(glm::fract(shift.y)));
    const Floats half_length = broadcast(static_cast<float>(0.5 * glm::length(step) * beam.density_scale));

    static thread_local std::vector<float> previous_slice, next_slice, gathered_density, gathered_out;
    for (std::vector<float>* slice : {&previous_slice, &next_slice}) {
        slice->assign(static_cast<size_t>(pitch) * (grid.count[axes.rows] + 2 * margin), 0);
    }
    for (std::vector<float>* row : {&gathered_density, &gathered_out}) row->assign(pitch, 0);
    const ptrdiff_t stride = strides[axes.across];

    for (int slice = 0; slice < slices; ++slice) {
        const int grid_slice = step[axes.slices] > 0 ? slices - 1 - slice : slice;
        for (int row = 0; row < grid.count[axes.rows]; ++row) {
            const ptrdiff_t start = ptrdiff_t{grid_slice} * strides[axes.slices] + ptrdiff_t{row} * strides[axes.rows];
            for (int x = 0; stride != 1 && x < width; ++x) gathered_density[x] = density[start + x * stride];
            const float* densities = stride == 1 ? density + start : gathered_density.data();
            float* results = stride == 1 ? out + start : gathered_out.data();
            const ptrdiff_t here = ptrdiff_t{row + margin} * pitch + margin;
            const float* source = previous_slice.data() + here + upstream;
            float* next_depths = next_slice.data() + here;
            for (int x = 0; x < width; x += lanes) {
                const auto along = [&](const float* taps) HWY_ATTR {
                    return mix(hn::LoadU(float_tag, taps), hn::LoadU(float_tag, taps + 1), fraction_across);
                };
                const Floats half_step_depth = hn::LoadU(float_tag, densities + x) * half_length;
                const Floats depth =
                    mix(along(source + x), along(source + x + pitch), fraction_along_rows) + half_step_depth;
                // The next slice gets the depth half a step further on: this point's half of the next trapezoid.
                // Flush to 0, or the fringe of a shadow would decay into slow subnormal numbers.
                hn::StoreU(hn::IfThenElseZero(depth > broadcast(1e-12F), depth + half_step_depth), float_tag,
                           next_depths + x);
                hn::StoreU(depth, float_tag, results + x);
            }
            for (int x = 0; stride != 1 && x < width; ++x) out[start + x * stride] = gathered_out[x];
        }
        previous_slice.swap(next_slice);
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(sweep_optical_depth_simd);

void sweep_optical_depth(const LightGrid& grid, const ScalarVolume& density, const Beam& beam, ScalarVolume& depth) {
    depth.resize(density.size());
    HWY_DYNAMIC_DISPATCH(sweep_optical_depth_simd)(grid, density.data(), beam, depth.data());
}

}  // namespace plume
#endif
