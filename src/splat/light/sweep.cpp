#include "splat/light/sweep.h"

#include <cmath>

#define HWY_TARGET_INCLUDE "splat/light/sweep.cpp"
#include "splat/light/corners-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// Which grid axis plays which part in a sweep: along a row, from row to row, and from slice to slice.
struct Axes {
    int across, rows, depth;
};

/// Chosen so that light moves at most two cells sideways per slice. Rows along X are contiguous, and by far the fastest.
HWY_INLINE Axes axes_for(const Vec3& towards_light) {
    const Vec3 size = glm::abs(towards_light);
    if (2 * size.y >= glm::max(size.x, size.z)) return {0, 2, 1};
    return 2 * size.z >= size.x ? Axes{0, 1, 2} : Axes{2, 1, 0};
}

/// Integrates optical depth away from the light by the trapezoid rule, sampling the previous slice bilinearly, and sets
/// out = combine(out, depth) at each point.
template <class Combine>
HWY_INLINE void sweep(const Lattice& lattice, const float* density, const Beam& beam, float* out,
                      const Combine& combine) {
    constexpr int margin = 3;
    const Axes axes = axes_for(beam.towards_light);
    const glm::ivec3 strides = lattice.strides();
    const int width = lattice.count[axes.across];
    const int pitch = width + 2 * margin + static_cast<int>(widest_vector);
    const int slices = lattice.count[axes.depth];
    const Vec3 step = beam.towards_light / std::abs(beam.towards_light[axes.depth]);
    const Vec2 shift(step[axes.across], step[axes.rows]);
    const int upstream = static_cast<int>(std::floor(shift.x)) + static_cast<int>(std::floor(shift.y)) * pitch;
    const Floats share_across = all(static_cast<float>(glm::fract(shift.x)));
    const Floats share_of_rows = all(static_cast<float>(glm::fract(shift.y)));
    const Floats half_length = all(static_cast<float>(0.5 * glm::length(step) * beam.shadow));

    static thread_local std::vector<float> before, after, gathered_density, gathered_out;
    for (std::vector<float>* slice : {&before, &after}) {
        slice->assign(static_cast<size_t>(pitch) * (lattice.count[axes.rows] + 2 * margin), 0);
    }
    for (std::vector<float>* row : {&gathered_density, &gathered_out}) row->assign(pitch, 0);
    const ptrdiff_t stride = strides[axes.across];

    for (int slice = 0; slice < slices; ++slice) {
        const int layer = step[axes.depth] > 0 ? slices - 1 - slice : slice;
        for (int row = 0; row < lattice.count[axes.rows]; ++row) {
            const ptrdiff_t start = ptrdiff_t{layer} * strides[axes.depth] + ptrdiff_t{row} * strides[axes.rows];
            for (int x = 0; stride != 1 && x < width; ++x) {
                gathered_density[x] = density[start + x * stride];
                gathered_out[x] = out[start + x * stride];
            }
            const float* densities = stride == 1 ? density + start : gathered_density.data();
            float* results = stride == 1 ? out + start : gathered_out.data();
            const ptrdiff_t here = ptrdiff_t{row + margin} * pitch + margin;
            const float* source = before.data() + here + upstream;
            float* leaving = after.data() + here;
            for (int x = 0; x < width; x += lanes) {
                const auto along = [&](const float* taps) HWY_ATTR {
                    return mix(hn::LoadU(float_tag, taps), hn::LoadU(float_tag, taps + 1), share_across);
                };
                const Floats own_half = hn::LoadU(float_tag, densities + x) * half_length;
                const Floats depth = mix(along(source + x), along(source + x + pitch), share_of_rows) + own_half;
                // Flush to 0, or the fringe of a shadow would decay into slow subnormal numbers.
                hn::StoreU(hn::IfThenElseZero(depth > all(1e-12F), depth + own_half), float_tag, leaving + x);
                hn::StoreU(combine(hn::LoadU(float_tag, results + x), depth), float_tag, results + x);
            }
            for (int x = 0; stride != 1 && x < width; ++x) out[start + x * stride] = gathered_out[x];
        }
        before.swap(after);
    }
}

void fill_depth(const Lattice& lattice, const float* density, const Beam& beam, float* out) {
    sweep(lattice, density, beam, out, [](Floats /*old*/, Floats depth) HWY_ATTR { return depth; });
}

void add_light(const Lattice& lattice, const float* density, const Beam& beam, float multiple, float* out) {
    sweep(lattice, density, beam, out,
          [multiple](Floats sum, Floats depth) HWY_ATTR { return sum + transmitted(depth, multiple); });
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(fill_depth);
HWY_EXPORT(add_light);

void sweep_depth(const Lattice& lattice, const Volume& density, const Beam& beam, Volume& depth) {
    depth.resize(density.size());
    HWY_DYNAMIC_DISPATCH(fill_depth)(lattice, density.data(), beam, depth.data());
}

void sweep_light(const Lattice& lattice, const Volume& density, const Beam& beam, float multiple, Volume& light) {
    HWY_DYNAMIC_DISPATCH(add_light)(lattice, density.data(), beam, multiple, light.data());
}

}  // namespace plume
#endif
