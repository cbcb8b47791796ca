/// Short characteristics (Kunasz and Auer 1988). Space is cut into six pyramids round the light, as for a cube map. In
/// each, a slice takes its optical depth from the one before, interpolated where its rays crossed that.

#include "splat/volume/light/sweeps.h"

#define HWY_TARGET_INCLUDE "splat/volume/light/point_sweep.cpp"
#include "splat/volume/light/self_shadow-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

class PyramidSweep {
public:
    PyramidSweep(const SweptMedium& medium, const Slices& slices, const PointSweep& light, BrickChannel result)
        : medium_(medium),
          slices_(slices),
          light_(light),
          result_(result),
          apex_(to_slice_space(light.nudged_position(), slices.axes()) - Vec3(slices.low())),
          axes_(to_slice_space(medium.voxel_to_world, slices.axes())),
          previous_(slices.size().x, slices.size().y),
          current_(previous_),
          extinction_(slices.size().x, brick_side),
          depth_(extinction_) {}

    /// Sweeps the pyramid that opens along W in the direction of `sign`.
    void sweep(int sign) {
        previous_.clear();
        current_.clear();
        const glm::ivec3 size = slices_.size();
        for (int step = 0; step < size.z; ++step) {
            const int slice = sign > 0 ? step : size.z - 1 - step;
            const double distance = sign * (slice - apex_.z);
            if (distance <= 0) continue;
            // The pyramid's section, and a margin for the next slice's taps.
            const glm::ivec2 low(glm::clamp(Vec2(apex_) - distance - 2.0, Vec2(0.0), Vec2(size)));
            const glm::ivec2 high(glm::clamp(Vec2(apex_) + distance + 4.0, Vec2(0.0), Vec2(size)));
            if (low.x == high.x || low.y == high.y) continue;
            project(low, high, static_cast<float>(distance));
            for (const Slices::Run& run : slices_.runs(slice)) {
                if (run.u < high.x && run.u + run.width > low.x && run.v < high.y && run.v + brick_side > low.y)
                    cross_run(run, slice, low, high);
            }
            std::swap(previous_, current_);
        }
    }

private:
    HWY_INLINE Floats offsets_along_u(int u) const {
        return hn::ConvertTo(float_tag, iota(u)) - broadcast(static_cast<float>(apex_.x));
    }

    HWY_INLINE void project(const glm::ivec2& low, const glm::ivec2& high, float distance) {
        const ptrdiff_t pitch = previous_.pitch();
        for (int u = low.x; u < high.x; u += lanes) {
            const Floats slope = clamp(offsets_along_u(u) * broadcast(1 / distance), -1, 1);
            const Floats3 weights{hn::Max(slope, broadcast(0)), broadcast(1) - hn::Abs(slope),
                                  hn::Max(hn::Neg(slope), broadcast(0))};
            const Mask is_inside = active_lanes(u, high.x);
            const auto filter_row = [&](const float* taps) HWY_ATTR {
                return dot(weights, {hn::LoadU(float_tag, taps - 1), hn::LoadU(float_tag, taps),
                                     hn::LoadU(float_tag, taps + 1)});
            };
            const float* from = previous_.row(low.y) + u;
            float* to = current_.row(low.y) + u;
            Floats3 rows{broadcast(0), filter_row(from - pitch), filter_row(from)};
            for (int v = low.y; v < high.y; ++v, from += pitch, to += pitch) {
                rows = {rows.y, rows.z, filter_row(from + pitch)};
                const float v_slope = (static_cast<float>(v) - static_cast<float>(apex_.y)) / distance;
                const Floats depth =
                    mix(rows.y, v_slope > 0 ? rows.x : rows.z, broadcast(std::min(std::abs(v_slope), 1.F)));
                // The fringe of a shadow would decay into slow subnormal numbers.
                hn::StoreU(hn::IfThenElseZero(hn::And(is_inside, depth > broadcast(1e-12F)), depth), float_tag, to);
            }
        }
    }

    HWY_INLINE void cross_run(const Slices::Run& run, int slice, const glm::ivec2& low, const glm::ivec2& high) {
        slices_.load(run, slice, medium_.extinction, extinction_);
        slices_.load(run, slice, result_, depth_);
        const double w = slice - apex_.z;
        // The pyramids overlap a little, so that rounding leaves no voxel out.
        const auto reach = static_cast<float>(std::abs(w) * 1.0001 + 1e-3);
        const Floats3 u_axis = broadcast3(axes_[0]);
        const Floats inverse_radius = broadcast(static_cast<float>(1 / std::max(light_.radius, 1e-9)));
        const Floats scale = broadcast(static_cast<float>(light_.density_scale));
        for (int v = std::max(run.v, low.y); v < std::min(run.v + brick_side, high.y); ++v) {
            const Floats3 row_offset = broadcast3(axes_[1] * (v - apex_.y) + axes_[2] * w);
            const Floats nearest = broadcast(static_cast<float>(std::max(std::abs(v - apex_.y), std::abs(w))));
            const float* own = extinction_.row(v - run.v);
            float* results = depth_.row(v - run.v);
            float* rays = current_.row(v) + run.u;
            for (int u = 0; u < run.width; u += lanes) {
                const Floats along_u = offsets_along_u(run.u + u);
                const Floats3 offset = row_offset + u_axis * along_u;
                const Floats distance = hn::Sqrt(dot(offset, offset));
                const Floats steps = hn::Max(hn::Abs(along_u), nearest);
                const Floats outside_light = clamp((distance * inverse_radius - broadcast(1.1F)) * broadcast(2), 0, 1);
                const Floats step_depth = hn::LoadU(float_tag, own + u) * outside_light * scale * distance / steps;
                const Floats before = hn::LoadU(float_tag, rays + u);
                hn::StoreU(before + step_depth, float_tag, rays + u);
                hn::StoreU(hn::IfThenElse(steps <= broadcast(reach), before + self_shadow(step_depth),
                                          hn::LoadU(float_tag, results + u)),
                           float_tag, results + u);
            }
        }
        slices_.store(run, slice, depth_, result_);
    }

    const SweptMedium& medium_;
    const Slices& slices_;
    const PointSweep& light_;
    BrickChannel result_;
    Vec3 apex_;
    glm::dmat3 axes_;  ///< U, V and W in the world.
    PaddedImage previous_, current_, extinction_, depth_;
};

void sweep_from_point_simd(const SweptMedium& medium, const PointSweep& light, BrickChannel optical_depth) {
    for (int axis = 0; axis < 3; ++axis) {
        const Slices slices(medium.grid, axis);
        PyramidSweep pyramids(medium, slices, light, optical_depth);
        pyramids.sweep(-1);
        pyramids.sweep(1);
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(sweep_from_point_simd);

void sweep_from_point(const SweptMedium& medium, const PointSweep& light, BrickChannel optical_depth) {
    HWY_DYNAMIC_DISPATCH(sweep_from_point_simd)(medium, light, optical_depth);
}

}  // namespace plume
#endif
