#include "splat/light/scattering.h"

#include "splat/light/sweep.h"

#define HWY_TARGET_INCLUDE "splat/light/scattering.cpp"
#include "splat/light/corners-inl.h"
#include "splat/light/shading-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

/// The Henyey-Greenstein phase function, scaled so that isotropic scattering gives 1.
HWY_INLINE Floats phase(Floats cosine, float g) {
    const Floats base = all(1 + g * g) - all(2 * g) * cosine;
    return all(1 - g * g) / (base * hn::Sqrt(base));
}

/// The fraction of a light behind `optical_depth` that is scattered to the eye. Multiple scattering is isotropic.
HWY_INLINE Floats response(const Smoke& smoke, Floats depth, Floats cosine) {
    const Floats bounded = hn::Min(depth, all(60));
    return mix(exp(hn::Neg(bounded)) * phase(cosine, static_cast<float>(smoke.forward)),
               exp(bounded * all(-scattered_extinction)), all(static_cast<float>(smoke.multiple)));
}

/// The fraction of light that the occluders let through, averaged over the shadow maps.
HWY_INLINE Floats unshaded(std::span<const Shade> shades, const Floats3& point, float cell) {
    Floats stopped = all(0);
    for (const Shade& shade : shades) {
        const Floats3 offset = point - all3(shade.center);
        const auto texel = [&](const glm::vec3& axis) HWY_ATTR {
            return hn::ConvertTo(int_tag,
                                 clamp(dot(offset, all3(axis)) + all(0.5F * Shade::side + 0.5F), 0, Shade::side - 1));
        };
        const Ints index = texel(shade.down) * all_ints(Shade::side) + texel(shade.across);
        const Floats cover = hn::GatherIndex(float_tag, shade.cover.data(), index);
        if (hn::AllTrue(float_tag, cover == all(0))) continue;
        const Floats behind =
            hn::GatherIndex(float_tag, shade.height.data(), index) - dot(offset, all3(shade.towards_light));
        stopped = stopped + cover * clamp(behind * all(0.5F / cell) + all(0.5F), 0, 1);
    }
    return all(1) - stopped * all(1 / std::max(static_cast<float>(shades.size()), 1.F));
}

/// Ray marches the optical depth from `point` over `distance`, which ends at a light's surface.
HWY_INLINE Floats march(const Illumination& in, const Floats3& point, const Floats3& direction, Floats distance) {
    constexpr int steps = 8;
    const auto cell = static_cast<float>(in.lattice.cell);
    const Floats3 rounding{all(cell / 2), all(cell / 2), all(cell / 2)};
    Floats sum = all(0);
    for (int step = 0; step < steps; ++step) {
        // Steps lengthen away from the point, since the smoke close by gives the shadow its shape.
        const float share = (static_cast<float>(step) + 0.5F) / steps;
        const Cells cells = cells_at(in.lattice, point + rounding + direction * (distance * all(share * share)));
        const Floats density = hn::GatherIndex(float_tag, in.density.data(), cells.index);
        sum = sum + hn::IfThenElseZero(cells.inside, density) * all(2 * share);
    }
    return sum * distance * all(static_cast<float>(in.smoke.shadow) / (steps * cell));
}

/// The lights are close together, so they share one shadow ray, to `merged`.
HWY_INLINE Floats3 from_lamps(const Illumination& in, std::span<const Lamp> lamps, const Lamp& whole,
                              const Floats3& point, const Floats3& sight) {
    Floats3 light{all(0), all(0), all(0)};
    for (const Lamp& lamp : lamps) light = light + lamp_light(lamp, point);
    const Floats3 offset = all3(whole.position) - point;
    const Floats distance = hn::Sqrt(dot(offset, offset) + all(1e-20F));
    const Floats3 direction = offset * (all(1) / distance);
    const Floats radius = all(static_cast<float>(whole.radius));
    const Floats depth = march(in, point, direction, hn::Max(distance - radius, all(0)));
    // Inside the light's radius it comes from all sides, so the phase function loses its direction.
    return light * response(in.smoke, depth, dot(direction, sight) * distance / (distance + radius));
}

HWY_INLINE Floats3 light_at(const Illumination& in, const Lamp& fire, size_t index, const Floats3& point) {
    const auto cell = static_cast<float>(in.lattice.cell);
    const auto read = [index](const Volume& volume) HWY_ATTR { return hn::LoadU(float_tag, volume.data() + index); };
    Floats3 sight = all3(in.view.forward);
    if (in.view.perspective) {
        sight = point - all3(in.view.eye);
        sight = sight * (all(1) / hn::Sqrt(dot(sight, sight) + all(1e-20F)));
    }
    Floats3 light{all(0), all(0), all(0)};
    if (!in.sun_depth.empty()) {
        light = all3(in.sun) * (response(in.smoke, read(in.sun_depth), dot(sight, all3(in.towards_sun))) *
                                unshaded(in.sun_shade, point, cell));
    }
    if (!in.sky_light[0].empty()) {
        const Floats beams = read(in.sky_light[0]) + read(in.sky_light[1]);
        light = light + all3(in.sky_beam) * (beams * unshaded(in.sky_shades, point, cell));
    }
    if (!in.bounce_light.empty()) light = light + all3(in.bounce) * read(in.bounce_light);
    for (const Lamp& lamp : in.points) light = light + from_lamps(in, {&lamp, 1}, lamp, point, sight);
    if (largest(fire.intensity) > 0) light = light + from_lamps(in, in.fires, fire, point, sight);
    return light;
}

void light_slice(const Illumination& in, int y, glm::vec4* light) {
    const Lattice& lattice = in.lattice;
    const Floats cell = all(static_cast<float>(lattice.cell));
    const Lamp fire = merged(in.fires);
    size_t index = static_cast<size_t>(y) * lattice.strides().y;
    for (int z = 0; z < lattice.count.z; ++z) {
        for (int x = 0; x < lattice.count.x; x += lanes, index += lanes) {
            const Floats density = hn::LoadU(float_tag, in.density.data() + index);
            if (hn::AllTrue(float_tag, density == all(0))) continue;
            const glm::ivec3 first = lattice.first + glm::ivec3(x, y, z);
            const Floats3 point{hn::ConvertTo(float_tag, hn::Iota(int_tag, first.x)), all3(first).y, all3(first).z};
            const Floats3 rgb = light_at(in, fire, index, point * cell);
            hn::StoreInterleaved4(rgb.x, rgb.y, rgb.z, density, float_tag, &light[index].r);
        }
    }
}

/// One load fetches all channels of a grid point, which is faster than three gathers.
using Rgba = float __attribute__((vector_size(16), aligned(4), may_alias));

void read_light(const Lattice& shared_lattice, const glm::vec4* light, const Columns& places, size_t count,
                Columns& albedo, Column& density) {
    density.set_uniform(false);
    const Lattice lattice = shared_lattice;
    const glm::ivec3 strides = lattice.strides();
    for (Column& channel : albedo) spread(channel, count);
    for (size_t row = 0; row < count; row += lanes) {
        const Cells cells = cells_at(lattice, load(places, row));
        HWY_ALIGN int32_t indices[lanes];
        HWY_ALIGN float shares[3][lanes];
        HWY_ALIGN Rgba results[lanes];
        hn::Store(cells.index, int_tag, indices);
        hn::Store(cells.share.x, float_tag, shares[0]);
        hn::Store(cells.share.y, float_tag, shares[1]);
        hn::Store(cells.share.z, float_tag, shares[2]);
        for (size_t lane = 0; lane < lanes; ++lane) {
            const auto blend = [&](Rgba low, Rgba high, int axis)
                                   HWY_ATTR { return low + (high - low) * shares[axis][lane]; };
            const auto edge = [&](int offset) HWY_ATTR {
                const auto* pair = reinterpret_cast<const Rgba*>(light + indices[lane] + offset);
                return blend(pair[0], pair[1], 0);
            };
            results[lane] =
                blend(blend(edge(0), edge(strides.z), 2), blend(edge(strides.y), edge(strides.y + strides.z), 2), 1);
        }
        Floats3 rgb{all(0), all(0), all(0)};
        Floats depth = all(0);
        hn::LoadInterleaved4(float_tag, reinterpret_cast<const float*>(results), rgb.x, rgb.y, rgb.z, depth);
        store(depth, density, row);
        store(load(albedo, row) * rgb, albedo, row);
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(light_slice);
HWY_EXPORT(read_light);

void scatter_slice(const Illumination& illumination, int y, glm::vec4* light) {
    HWY_DYNAMIC_DISPATCH(light_slice)(illumination, y, light);
}

void multiply_by_light(const Lattice& lattice, const glm::vec4* light, const Columns& places, size_t count,
                       Columns& albedo, Column& density) {
    HWY_DYNAMIC_DISPATCH(read_light)(lattice, light, places, count, albedo, density);
}

}  // namespace plume
#endif
