/// The shear-warp factorization (Lacroute and Levoy 1994). Optical depth is summed along fixed rays, and resampled only
/// once on its way from a voxel to a ray and once on its way back, so the blur does not grow with distance.

#include <glm/matrix.hpp>

#include "splat/volume/light/sweeps.h"

#define HWY_TARGET_INCLUDE "splat/volume/light/directional_sweep.cpp"
#include "splat/volume/light/self_shadow-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// The quadratic B-spline, `offset` from its middle tap. Unlike a tent it blurs alike at every offset, or the slices
/// would show as bands.
HWY_INLINE Floats3 spline_weights(double offset) {
    const double below = 0.5 - offset;
    const double above = 0.5 + offset;
    return broadcast3(Vec3(0.5 * below * below, 0.75 - offset * offset, 0.5 * above * above));
}

/// Calls `use(u, v, values)` for a rectangle of an image that is shifted by up to half a pixel.
template <class Use>
HWY_INLINE void resample(const float* image, ptrdiff_t pitch, const glm::ivec2& size, const Vec2& offset,
                         const Use& use) {
    const Floats3 along_u = spline_weights(offset.x);
    const Floats3 along_v = spline_weights(offset.y);
    for (int u = 0; u < size.x; u += lanes) {
        const auto filter_row = [&](int v) HWY_ATTR {
            const float* taps = image + u + v * pitch;
            return dot(along_u,
                       {hn::LoadU(float_tag, taps - 1), hn::LoadU(float_tag, taps), hn::LoadU(float_tag, taps + 1)});
        };
        Floats3 rows{broadcast(0), filter_row(-1), filter_row(0)};
        for (int v = 0; v < size.y; ++v) {
            rows = {rows.y, rows.z, filter_row(v + 1)};
            use(u, v, dot(along_v, rows));
        }
    }
}

/// The optical depth along the rays of a directional light, as far as the current slice.
class ShearedRays {
public:
    /// `to_light` is in cells per unit of optical path, and like `low` and `size` is in slice space.
    ShearedRays(const Vec3& to_light, double density_scale, const glm::ivec3& low, const glm::ivec3& size)
        : slope_(Vec2(to_light) / to_light.z),
          step_length_(static_cast<float>(density_scale / std::abs(to_light.z))),
          is_descending_(to_light.z > 0),
          low_(low.z),
          count_(size.z),
          rays_(size, is_descending_ ? -slope_ : slope_, 0) {}

    /// Moves to the slice that is `step` from the light, and returns its index.
    int advance(int step) {
        const int slice = is_descending_ ? count_ - 1 - step : step;
        // The rays are fixed to the grid's origin and not to the smoke's bounds, so they stay put from frame to frame.
        const Vec2 shift = slope_ * static_cast<double>(low_ + slice);
        const Vec2 whole = glm::floor(shift + 0.5);
        if (step > 0) rays_.advance(glm::ivec2(whole - whole_shift_));
        whole_shift_ = whole;
        offset_ = shift - whole;
        return slice;
    }

    /// The optical depth at the cells of a rectangle. Call it for all of a slice before `add`.
    HWY_INLINE void read(int u, int v, const glm::ivec2& size, PaddedImage& extinction, PaddedImage& depth) {
        const float* own = extinction.row(0);
        float* out = depth.row(0);
        const ptrdiff_t pitch = depth.pitch();
        const Floats length = broadcast(step_length_);
        resample(rays_.at(u, v), rays_.pitch(), size, -offset_, [&](int x, int y, Floats before) HWY_ATTR {
            const ptrdiff_t at = x + y * pitch;
            hn::StoreU(before + self_shadow(hn::LoadU(float_tag, own + at) * length), float_tag, out + at);
        });
    }

    HWY_INLINE void add(int u, int v, const glm::ivec2& size, PaddedImage& extinction) {
        float* corner = rays_.at(u - 1, v - 1);
        const ptrdiff_t pitch = rays_.pitch();
        const Floats length = broadcast(step_length_);
        resample(extinction.row(-1) - 1, extinction.pitch(), size + 2, offset_, [&](int x, int y, Floats own) HWY_ATTR {
            float* ray = corner + x + y * pitch;
            hn::StoreU(hn::LoadU(float_tag, ray) + own * length, float_tag, ray);
        });
    }

private:
    Vec2 slope_;
    float step_length_;
    bool is_descending_;
    int low_;
    int count_;
    RayBundle rays_;
    Vec2 whole_shift_{0.0};
    Vec2 offset_{0.0};
};

void sweep_sparse_directional(const SweptMedium& medium, const Beam& beam, BrickChannel optical_depth) {
    const Vec3 to_light = glm::inverse(medium.voxel_to_world) * beam.to_light;
    const Slices slices(medium.grid, sweep_axis(to_light));
    ShearedRays rays(to_slice_space(to_light, slices.axes()), beam.density_scale, slices.low(), slices.size());
    PaddedImage extinction(slices.size().x, brick_side);
    PaddedImage depth(slices.size().x, brick_side);
    for (int step = 0; step < slices.size().z; ++step) {
        const int slice = rays.advance(step);
        for (const Slices::Run& run : slices.runs(slice)) {
            slices.load(run, slice, medium.extinction, extinction);
            rays.read(run.u, run.v, {run.width, brick_side}, extinction, depth);
            slices.store(run, slice, depth, optical_depth);
        }
        for (const Slices::Run& run : slices.runs(slice)) {
            slices.load(run, slice, medium.extinction, extinction);
            rays.add(run.u, run.v, {run.width, brick_side}, extinction);
        }
    }
}

void sweep_dense_directional(const LightGrid& grid, const float* density, const Beam& beam, float* optical_depth) {
    const glm::ivec3 axes = slice_axes(sweep_axis(beam.to_light));
    const glm::ivec3 size = to_slice_space(grid.count, axes);
    const glm::vec<3, ptrdiff_t> strides = to_slice_space(grid.strides(), axes);
    ShearedRays rays(to_slice_space(beam.to_light, axes), beam.density_scale, to_slice_space(grid.first, axes), size);
    PaddedImage extinction(size.x, size.y);
    PaddedImage depth(size.x, size.y);
    const auto copy_row = [&](const float* from, ptrdiff_t from_stride, float* to, ptrdiff_t to_stride) HWY_ATTR {
        if (strides.x == 1) std::copy_n(from, size.x, to);
        for (int u = 0; strides.x != 1 && u < size.x; ++u) to[u * to_stride] = from[u * from_stride];
    };
    for (int step = 0; step < size.z; ++step) {
        const ptrdiff_t start = rays.advance(step) * strides.z;
        for (int v = 0; v < size.y; ++v) copy_row(density + start + v * strides.y, strides.x, extinction.row(v), 1);
        rays.read(0, 0, size, extinction, depth);
        rays.add(0, 0, size, extinction);
        for (int v = 0; v < size.y; ++v) copy_row(depth.row(v), 1, optical_depth + start + v * strides.y, strides.x);
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(sweep_sparse_directional);
HWY_EXPORT(sweep_dense_directional);

void sweep_directional(const SweptMedium& medium, const Beam& beam, BrickChannel optical_depth) {
    HWY_DYNAMIC_DISPATCH(sweep_sparse_directional)(medium, beam, optical_depth);
}

void sweep_directional(const LightGrid& grid, const ScalarVolume& density, const Beam& beam, ScalarVolume& depth) {
    depth.resize(density.size());
    HWY_DYNAMIC_DISPATCH(sweep_dense_directional)(grid, density.data(), beam, depth.data());
}

}  // namespace plume
#endif
