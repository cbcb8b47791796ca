/// The sweeps that follow the directions of a `Hemisphere`.

#include <glm/matrix.hpp>

#include "core/math/portable_math.h"
#include "splat/volume/light/sweeps.h"

#define HWY_TARGET_INCLUDE "splat/volume/light/ambient_sweep.cpp"
#include "splat/volume/light/self_shadow-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// Takes rays in the first `Count` directions through all slices. Calls `visit(run, slice, rays, pitch)` with each
/// direction's values at the run's corner, and `end_slice(bundles)` before the rays move on.
template <size_t Count, class Visit, class EndSlice>
HWY_INLINE void sweep_hemisphere(const Slices& slices, int sign, float entering_value, const Visit& visit,
                                 const EndSlice& end_slice) {
    std::vector<RayBundle> bundles;
    for (size_t ray = 0; ray < Count; ++ray)
        bundles.emplace_back(slices.size(), Vec2(Hemisphere::steps[ray]), entering_value);
    for (int step = 0; step < slices.size().z; ++step) {
        const int slice = sign > 0 ? step : slices.size().z - 1 - step;
        for (const Slices::Run& run : slices.runs(slice)) {
            std::array<float*, Count> rays{};
            for (size_t ray = 0; ray < Count; ++ray) rays[ray] = bundles[ray].at(run.u, run.v);
            visit(run, slice, rays, bundles[0].pitch());
        }
        end_slice(bundles);
        for (size_t ray = 0; ray < Count; ++ray) bundles[ray].advance(Hemisphere::steps[ray]);
    }
}

void sweep_ambient_simd(const SweptMedium& medium, const Hemisphere& hemisphere, const DiffuseFalloff& falloff,
                        BrickChannel visibility) {
    const Slices slices(medium.grid, hemisphere.axis);
    PaddedImage image(slices.size().x, brick_side);
    const std::array lengths = hemisphere.lengths;  // copies, which the stores below cannot alias
    const std::array weights = hemisphere.weights;
    const float mean_length = hemisphere.mean_length();
    const auto visit = [&](const Slices::Run& run, int slice, const auto& rays, ptrdiff_t pitch) HWY_ATTR {
        slices.load(run, slice, medium.extinction, image);
        const Floats linear = broadcast(falloff.linear);
        const Floats quadratic = broadcast(falloff.quadratic);
        for (int v = 0; v < brick_side; ++v) {
            float* row = image.row(v);
            for (int u = 0, width = run.width; u < width; u += lanes) {
                const Floats extinction = hn::LoadU(float_tag, row + u);
                const Floats own = self_shadow(extinction * broadcast(mean_length));
                Floats sum = broadcast(0);
#pragma GCC unroll 8
                for (size_t ray = 0; ray < Hemisphere::count; ++ray) {
                    float* at = rays[ray] + v * pitch + u;
                    const Floats before = hn::LoadU(float_tag, at);
                    hn::StoreU(before + extinction * broadcast(lengths[ray]), float_tag, at);
                    const Floats depth = before + own;
                    sum = sum + broadcast(weights[ray]) / (broadcast(1) + depth * (linear + depth * quadratic));
                }
                hn::StoreU(sum, float_tag, row + u);
            }
        }
        slices.store(run, slice, image, visibility);
    };
    sweep_hemisphere<Hemisphere::count>(slices, hemisphere.sign, 0, visit, [](const auto&) {});
}

void sweep_escape_simd(const SweptMedium& medium, const Hemisphere& hemisphere, BrickChannel transmittance) {
    constexpr size_t corners = 4;
    const Slices slices(medium.grid, hemisphere.axis);
    PaddedImage image(slices.size().x, brick_side);
    PaddedImage sums(slices.size().x, brick_side);
    for (const int sign : {-1, 1}) {
        const auto visit = [&](const Slices::Run& run, int slice, const auto& rays, ptrdiff_t pitch) HWY_ATTR {
            slices.load(run, slice, medium.extinction, image);
            if (sign > 0) slices.load(run, slice, transmittance, sums);
            const Floats length = broadcast(-hemisphere.lengths[0]);
            for (int v = 0; v < brick_side; ++v) {
                const float* extinction = image.row(v);
                float* row = sums.row(v);
                for (int u = 0, width = run.width; u < width; u += lanes) {
                    const Floats own = exp(hn::Max(hn::LoadU(float_tag, extinction + u) * length, broadcast(-20)));
                    Floats sum = broadcast(0);
#pragma GCC unroll 4
                    for (size_t ray = 0; ray < corners; ++ray) {
                        float* at = rays[ray] + v * pitch + u;
                        const Floats before = hn::LoadU(float_tag, at);
                        hn::StoreU(hn::Max(before * own, broadcast(1e-7F)), float_tag, at);
                        sum = sum + before;
                    }
                    const Floats so_far = sign > 0 ? hn::LoadU(float_tag, row + u) : broadcast(0);
                    hn::StoreU(so_far + sum * broadcast(0.5F / corners), float_tag, row + u);
                }
            }
            slices.store(run, slice, sums, transmittance);
        };
        sweep_hemisphere<corners>(slices, sign, 1, visit, [](const auto&) {});
    }
}

void sweep_glow_simd(const SweptMedium& medium, const Hemisphere& hemisphere, const GlowSweep& glow,
                     BrickChannel radiance) {
    const Slices slices(medium.grid, hemisphere.axis, half_side);
    PaddedImage image(slices.size().x, half_side);
    PaddedImage sources(slices.size().x, half_side);
    const std::array weights = hemisphere.weights;
    const float length = hemisphere.half_cell_length();
    const float fade_per_slice = glow.fade_per_slice(hemisphere);
    // The rays hold radiance / `fade`, so that those in empty space fade without being touched.
    float fade = 1;
    const auto visit = [&](const Slices::Run& run, int slice, const auto& rays, ptrdiff_t pitch) HWY_ATTR {
        slices.load<half_side>(run, slice, medium.extinction, image);
        slices.load<half_side>(run, slice, glow.source, sources);
        for (int v = 0; v < half_side; ++v) {
            float* row = image.row(v);
            for (int u = 0, width = run.width; u < width; u += lanes) {
                const Floats depth = hn::LoadU(float_tag, row + u) * broadcast(length);
                const Floats opacity = broadcast(1) - exp(hn::Neg(depth));
                const Floats through_cool = exp(depth * broadcast(-glow.density_scale));
                // The floor keeps rays from decaying into slow subnormal numbers.
                const Floats source =
                    hn::LoadU(float_tag, sources.row(v) + u) * broadcast(1 / fade) + broadcast(1e-15F);
                Floats sum = broadcast(0);
#pragma GCC unroll 8
                for (size_t ray = 0; ray < Hemisphere::count; ++ray) {
                    float* at = rays[ray] + v * pitch + u;
                    const Floats before = hn::LoadU(float_tag, at);
                    hn::StoreU(hn::Max(before * through_cool, mix(before, source, opacity)), float_tag, at);
                    sum = sum + before * broadcast(weights[ray]);
                }
                hn::StoreU(sum * broadcast(fade), float_tag, row + u);
            }
        }
        slices.store<half_side>(run, slice, image, radiance);
    };
    sweep_hemisphere<Hemisphere::count>(slices, hemisphere.sign, 0, visit, [&](std::vector<RayBundle>& bundles) {
        fade *= fade_per_slice;
        if (fade > 1e-8F) return;
        for (RayBundle& bundle : bundles) bundle.scale(fade);
        fade = 1;
    });
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(sweep_ambient_simd);
HWY_EXPORT(sweep_escape_simd);
HWY_EXPORT(sweep_glow_simd);

Hemisphere::Hemisphere(const glm::dmat3& voxel_to_world, bool is_from_above) {
    const auto uprightness = [&](int index) { return std::abs(glm::normalize(voxel_to_world[index]).y); };
    for (const int other : {2, 0}) axis = uprightness(other) > uprightness(axis) ? other : axis;
    sign = (voxel_to_world[axis].y > 0) == is_from_above ? -1 : 1;
    const glm::dmat3 slice_to_world = to_slice_space(voxel_to_world, slice_axes(axis));
    float total = 0;
    for (size_t ray = 0; ray < count; ++ray) {
        const Vec3 step(steps[ray], sign);
        const double length = glm::length(slice_to_world * step);
        to_light[ray] = slice_to_world * step / -length;
        lengths[ray] = static_cast<float>(length);
        // Solid angles are equal in the grid, and shrink in the world by the cube of a direction's stretch.
        const double stretch = length / (glm::length(step) * glm::length(voxel_to_world[axis]));
        total += weights[ray] = static_cast<float>(1 / (stretch * stretch * stretch));
    }
    for (float& weight : weights) weight /= total;
}

float GlowSweep::fade_per_slice(const Hemisphere& hemisphere) const {
    return static_cast<float>(portable::exp(-std::min(hemisphere.half_cell_length() / range, 2.0)));
}

void sweep_ambient(const SweptMedium& medium, const Hemisphere& hemisphere, const DiffuseFalloff& falloff,
                   BrickChannel visibility) {
    HWY_DYNAMIC_DISPATCH(sweep_ambient_simd)(medium, hemisphere, falloff, visibility);
}

void sweep_escape(const SweptMedium& medium, BrickChannel transmittance) {
    HWY_DYNAMIC_DISPATCH(sweep_escape_simd)(medium, Hemisphere(medium.voxel_to_world, true), transmittance);
}

void sweep_glow(const SweptMedium& medium, const Hemisphere& hemisphere, const GlowSweep& glow, BrickChannel radiance) {
    HWY_DYNAMIC_DISPATCH(sweep_glow_simd)(medium, hemisphere, glow, radiance);
}

}  // namespace plume
#endif
