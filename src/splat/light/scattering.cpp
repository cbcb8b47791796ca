#include "splat/light/scattering.h"

#include <bit>

#include "splat/light/sweep.h"

#define HWY_TARGET_INCLUDE "splat/light/scattering.cpp"
#include "splat/light/grid_sampling-inl.h"
#include "splat/light/shading-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// The fraction of a light behind `optical_depth` that is scattered to the eye. Multiple scattering is isotropic.
HWY_INLINE Floats scattered_fraction(const SmokeScattering& smoke, Floats optical_depth, Floats cosine) {
    const Floats clamped = hn::Min(optical_depth, broadcast(60));
    return mix(exp(hn::Neg(clamped)) * henyey_greenstein(cosine, static_cast<float>(smoke.anisotropy)),
               exp(clamped * broadcast(-scattered_extinction)),
               broadcast(static_cast<float>(smoke.multiple_scattering)));
}

/// The fraction of light that the occluders let through, averaged over the shadow maps.
HWY_INLINE Floats shadow_visibility(std::span<const ShadowMap> shadow_maps, const Floats3& point, float cell_size) {
    Floats occlusion = broadcast(0);
    for (const ShadowMap& shadow_map : shadow_maps) {
        const Floats3 offset = point - broadcast3(shadow_map.center);
        const auto texel = [&](const glm::vec3& axis) HWY_ATTR {
            return hn::ConvertTo(
                int_tag, clamp(dot(offset, broadcast3(axis)) + broadcast(0.5F * ShadowMap::resolution + 0.5F), 0,
                               ShadowMap::resolution - 1));
        };
        const Ints index = texel(shadow_map.v_axis) * broadcast_int(ShadowMap::resolution) + texel(shadow_map.u_axis);
        const Floats coverage = hn::GatherIndex(float_tag, shadow_map.coverage.data(), index);
        if (hn::AllTrue(float_tag, coverage == broadcast(0))) continue;
        const Floats behind =
            hn::GatherIndex(float_tag, shadow_map.height.data(), index) - dot(offset, broadcast3(shadow_map.to_light));
        occlusion = occlusion + coverage * clamp(behind * broadcast(0.5F / cell_size) + broadcast(0.5F), 0, 1);
    }
    return broadcast(1) - occlusion * broadcast(1 / std::max(static_cast<float>(shadow_maps.size()), 1.F));
}

/// Ray marches the optical depth from `point` over `distance`, which ends at a light's surface.
HWY_INLINE Floats march_optical_depth(const ScatteringInputs& in, const Floats3& point, const Floats3& direction,
                                      Floats distance) {
    constexpr int steps = 8;
    Floats total = broadcast(0);
    for (const GridVolume& volume : in.densities) {
        const auto cell_size = static_cast<float>(volume.grid.cell_size);
        const Floats3 start = point + broadcast3(glm::vec3(cell_size / 2));  // rounds to the nearest grid point
        Floats sum = broadcast(0);
        for (int step = 0; step < steps; ++step) {
            // Steps lengthen away from the point, since the smoke close by gives the shadow its shape.
            const float fraction = (static_cast<float>(step) + 0.5F) / steps;
            const GridCells cells =
                cells_at(volume.grid, start + direction * (distance * broadcast(fraction * fraction)));
            if (hn::AllFalse(float_tag, cells.inside)) continue;
            const Floats density = hn::GatherIndex(float_tag, volume.values, cells.index);
            sum = sum + hn::IfThenElseZero(cells.inside, density) * broadcast(2 * fraction);
        }
        total = total + sum * broadcast(static_cast<float>(in.smoke.shadow_density) / (steps * cell_size));
    }
    return total * distance;
}

/// The optical depth of all cascades between a beam's light and this cascade's grid points from `index` on.
HWY_INLINE Floats beam_optical_depth(const ScatteringInputs& in, const BeamShadow& beam, size_t index,
                                     const Floats3& point) {
    Floats depth = hn::LoadU(float_tag, beam.volumes[in.own].values + index);
    for (size_t other = 0; other < beam.volumes.size(); ++other) {
        if (other != in.own) depth = depth + optical_depth_through(beam, beam.volumes[other], point);
    }
    return depth;
}

/// The lights share one shadow ray. At each point it goes to their centre, weighted by the square of what each gives
/// there, so that smoke among many fires is shadowed from the nearest.
HWY_INLINE Floats3 scatter_sphere_lights(const ScatteringInputs& in, std::span<const SphereLight> sphere_lights,
                                         const Floats3& point, const Floats3& view_dir) {
    Floats3 light = broadcast3(Vec3(0.0));
    Floats3 offset = light;
    Floats spread = broadcast(0);
    Floats total = broadcast(1e-37F);
    for (const SphereLight& sphere_light : sphere_lights) {
        const Floats3 own = sphere_light_at(sphere_light, point);
        const Floats3 to_light = broadcast3(sphere_light.position) - point;
        const Floats share = hn::Min(own.x + own.y + own.z, broadcast(1e12F));
        light = light + own;
        offset = offset + to_light * (share * share);
        spread = spread +
                 (dot(to_light, to_light) + broadcast(static_cast<float>(sphere_light.radius * sphere_light.radius))) *
                     (share * share);
        total = total + share * share;
    }
    offset = offset * (broadcast(1) / total);
    const Floats distance = hn::Sqrt(dot(offset, offset) + broadcast(1e-20F));
    const Floats3 direction = offset * (broadcast(1) / distance);
    const Floats radius = hn::Sqrt(hn::Max(spread / total - dot(offset, offset), broadcast(0)));
    const Floats optical_depth = march_optical_depth(in, point, direction, hn::Max(distance - radius, broadcast(0)));
    // Inside the light's radius it comes from all sides, so the phase function loses its direction.
    return light *
           scattered_fraction(in.smoke, optical_depth, dot(direction, view_dir) * distance / (distance + radius));
}

HWY_INLINE Floats3 in_scattered_light(const ScatteringInputs& in, size_t index, const Floats3& point) {
    const auto cell_size = static_cast<float>(in.densities[in.own].grid.cell_size);
    const auto transmittance = [&](const BeamShadow& beam) HWY_ATTR {
        return beam_transmittance(beam_optical_depth(in, beam, index, point),
                                  static_cast<float>(in.smoke.multiple_scattering));
    };
    Floats3 view_dir = broadcast3(in.view.forward);
    if (in.view.perspective) {
        view_dir = point - broadcast3(in.view.eye);
        view_dir = view_dir * (broadcast(1) / hn::Sqrt(dot(view_dir, view_dir) + broadcast(1e-20F)));
    }
    Floats3 light{broadcast(0), broadcast(0), broadcast(0)};
    if (!in.sun_shadow.volumes.empty()) {
        light = broadcast3(in.sun) * (scattered_fraction(in.smoke, beam_optical_depth(in, in.sun_shadow, index, point),
                                                         dot(view_dir, broadcast3(in.sun_shadow.to_light))) *
                                      shadow_visibility(in.sun_shadow_map, point, cell_size));
    }
    if (!in.sky_shadows[0].volumes.empty()) {
        Floats beams = broadcast(0);
        for (const BeamShadow& beam : in.sky_shadows) beams = beams + transmittance(beam);
        light = light + broadcast3(in.sky_beam) * (beams * shadow_visibility(in.sky_shadow_maps, point, cell_size));
    }
    if (!in.bounce_shadow.volumes.empty()) light = light + broadcast3(in.bounce) * transmittance(in.bounce_shadow);
    for (const SphereLight& sphere_light : in.point_lights)
        light = light + scatter_sphere_lights(in, {&sphere_light, 1}, point, view_dir);
    if (!in.fires.empty()) light = light + scatter_sphere_lights(in, in.fires, point, view_dir);
    return light;
}

void scatter_slice_simd(const ScatteringInputs& in, int y, glm::vec4* light) {
    const LightGrid& grid = in.densities[in.own].grid;
    const Floats cell_size = broadcast(static_cast<float>(grid.cell_size));

    size_t index = static_cast<size_t>(y) * grid.strides().y;
    for (int z = 0; z < grid.count.z; ++z) {
        for (int x = 0; x < grid.count.x; x += lanes, index += lanes) {
            const Floats density = hn::LoadU(float_tag, in.densities[in.own].values + index);
            if (hn::AllTrue(float_tag, density == broadcast(0))) continue;
            const glm::ivec3 first = grid.first + glm::ivec3(x, y, z);
            const Floats3 point{hn::ConvertTo(float_tag, iota(first.x)), broadcast3(first).y, broadcast3(first).z};
            const Floats3 rgb = in_scattered_light(in, index, point * cell_size);
            hn::StoreInterleaved4(rgb.x, rgb.y, rgb.z, density, float_tag, &light[index].r);
        }
    }
}

/// One load fetches all channels of a grid point, which is faster than three gathers.
using Rgba = float __attribute__((vector_size(16), aligned(4), may_alias));

constexpr uint32_t every_lane = (1U << lanes) - 1;

struct LightSample {
    Floats3 rgb;
    Floats density;
};

/// Bit i of `lane_bits` selects lane i. The other lanes get 0.
HWY_INLINE LightSample sample_light(const LitCascade& volume, const Floats3& position, uint32_t lane_bits) {
    const GridCells cells = cells_at(volume.grid, position);
    const glm::ivec3 strides = volume.grid.strides();
    const glm::vec4* light = volume.light;
    HWY_ALIGN int32_t indices[lanes];
    HWY_ALIGN float fractions[3][lanes];
    HWY_ALIGN Rgba results[lanes];
    hn::Store(cells.index, int_tag, indices);
    hn::Store(cells.fraction.x, float_tag, fractions[0]);
    hn::Store(cells.fraction.y, float_tag, fractions[1]);
    hn::Store(cells.fraction.z, float_tag, fractions[2]);
    const auto interpolate = [&](size_t lane) HWY_ATTR {
        const auto lerp = [&](Rgba low, Rgba high, int axis)
                              HWY_ATTR { return low + (high - low) * fractions[axis][lane]; };
        const auto edge = [&](int offset) HWY_ATTR {
            const auto* pair = reinterpret_cast<const Rgba*>(light + indices[lane] + offset);
            return lerp(pair[0], pair[1], 0);
        };
        results[lane] =
            lerp(lerp(edge(0), edge(strides.z), 2), lerp(edge(strides.y), edge(strides.y + strides.z), 2), 1);
    };
    if (lane_bits == every_lane) {
        for (size_t lane = 0; lane < lanes; ++lane) interpolate(lane);
    } else {
        for (Rgba& result : results) result = Rgba{};
        for (uint32_t bits = lane_bits; bits != 0; bits &= bits - 1) interpolate(std::countr_zero(bits));
    }
    LightSample sample{broadcast3(Vec3(0.0)), broadcast(0)};
    hn::LoadInterleaved4(float_tag, reinterpret_cast<const float*>(results), sample.rgb.x, sample.rgb.y, sample.rgb.z,
                         sample.density);
    sample.density = sample.density * broadcast(volume.density_scale);
    return sample;
}

void multiply_by_light_simd(const CascadeLayout& layout, std::span<const LitCascade> volumes, const Column3& positions,
                            size_t count, Column3& albedo, Column& density) {
    density.set_uniform(false);
    for (Column& channel : albedo) expand_uniform(channel, count);
    HWY_ALIGN float scales[block_capacity];
    LaneRange scale_range;
    for (size_t row = 0; row < count; row += lanes) {
        const Floats scale = cascade_scale(layout, load(positions, row));
        hn::Store(scale, float_tag, scales + row);
        scale_range.add(active_lanes(row, count), scale);
    }
    const CascadeLayout::Range range = layout.range_for(scale_range.min(), scale_range.max());
    if (range.first == range.last && volumes[range.first].light != nullptr) {
        const LitCascade volume = volumes[range.first];  // a copy, which the stores below cannot alias
        for (size_t row = 0; row < count; row += lanes) {
            const LightSample sample = sample_light(volume, load(positions, row), every_lane);
            store(sample.density, density, row);
            store(load(albedo, row) * sample.rgb, albedo, row);
        }
        return;
    }
    for (size_t row = 0; row < count; row += lanes) {
        const Floats3 position = load(positions, row);
        LightSample sum{broadcast3(Vec3(0.0)), broadcast(0)};
        for (int cascade = range.first; cascade <= range.last; ++cascade) {
            const Floats weight = cascade_weight(layout, cascade, hn::Load(float_tag, scales + row));
            const Mask active = hn::And(active_lanes(row, count), weight > broadcast(0));
            if (volumes[cascade].light == nullptr || hn::AllFalse(float_tag, active)) continue;
            const LightSample sample = sample_light(volumes[cascade], position, mask_bits(active));
            sum.rgb = sum.rgb + sample.rgb * weight;
            // The density was weighted as it was deposited, so it only needs to fade out where the cascade ends.
            sum.density = sum.density + sample.density * hn::Min(weight * broadcast(4), broadcast(1));
        }
        store(sum.density, density, row);
        store(load(albedo, row) * sum.rgb, albedo, row);
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(scatter_slice_simd);
HWY_EXPORT(multiply_by_light_simd);

void scatter_slice(const ScatteringInputs& inputs, int y, glm::vec4* light) {
    HWY_DYNAMIC_DISPATCH(scatter_slice_simd)(inputs, y, light);
}

void multiply_by_light(const CascadeLayout& layout, std::span<const LitCascade> volumes, const Column3& positions,
                       size_t count, Column3& albedo, Column& density) {
    HWY_DYNAMIC_DISPATCH(multiply_by_light_simd)(layout, volumes, positions, count, albedo, density);
}

}  // namespace plume
#endif
