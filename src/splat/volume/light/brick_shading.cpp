#include "splat/volume/light/brick_shading.h"

#define HWY_TARGET_INCLUDE "splat/volume/light/brick_shading.cpp"
#include "splat/light/grid_sampling-inl.h"
#include "splat/volume/emission-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

void compute_extinction_simd(const Volume& volume, size_t brick, float* extinction) {
    const float* density = volume.voxels->brick(brick, VolumeChannel::density).data();
    const float* flame = volume.has_fire() ? volume.voxels->brick(brick, VolumeChannel::flame).data() : nullptr;
    const auto inverse_size = static_cast<float>(1 / mean_voxel_size(volume.voxel_to_world));
    const VolumeMaterial material = volume.material;
    for (size_t at = 0; at < brick_voxels; at += lanes) {
        Floats sum = hn::Load(float_tag, density + at) * broadcast(material.density_scale);
        if (flame != nullptr) sum = sum + sheet_extinction(material, hn::Load(float_tag, flame + at));

        hn::Store(hn::IfThenElseZero(sum > broadcast(min_voxel_depth * inverse_size),
                                     hn::Min(sum, broadcast(max_voxel_depth * inverse_size))),
                  float_tag, extinction + at);
    }
}

/// `Side`³ evenly spaced points, with X varying fastest.
template <int Side>
struct LatticePoints {
    static constexpr size_t count = size_t{Side} * Side * Side;
    using Values = std::array<float, (count + max_lanes - 1) / max_lanes * max_lanes>;
    std::array<Values, 3> coords{};

    constexpr LatticePoints(float first, float spacing) {
        for (size_t index = 0; index < count; ++index) {
            const std::array<size_t, 3> steps{index % Side, index / Side % Side, index / Side / Side};
            for (size_t axis = 0; axis < 3; ++axis)
                coords[axis][index] = first + spacing * static_cast<float>(steps[axis]);
        }
    }
};

/// Maps a brick's own voxel coordinates to the world.
struct BrickFrame {
    glm::mat3 axes;
    glm::vec3 origin;

    template <int Side>
    HWY_INLINE Floats3 positions(const LatticePoints<Side>& points, size_t at) const {
        const auto along = [&](int axis) HWY_ATTR {
            return broadcast3(axes[axis]) * hn::LoadU(float_tag, &points.coords[axis][at]);
        };
        return broadcast3(origin) + (along(0) + along(1) + along(2));
    }
};

/// Interpolates to the voxels from a lattice that spans the brick from face to face.
template <int Side>
HWY_INLINE void upsample(const float* lattice, Brick& brick) {
    constexpr int spacing = brick_side / (Side - 1);
    constexpr int layer = brick_side * brick_side;
    const auto fraction = [](int voxel) { return (static_cast<float>(voxel % spacing) + 0.5F) / spacing; };
    const hn::CappedTag<float, brick_side> row_tag;
    HWY_ALIGN float rows[Side * Side * brick_side];
    for (int row = 0; row < Side * Side; ++row) {
#pragma GCC unroll 8
        for (int x = 0; x < brick_side; ++x) {
            const float* pair = lattice + row * Side + x / spacing;
            rows[row * brick_side + x] = pair[0] + (pair[1] - pair[0]) * fraction(x);
        }
    }
    HWY_ALIGN float layers[Side * layer];
    for (int z = 0; z < Side; ++z) {
        for (int y = 0; y < brick_side; ++y) {
            const float* pair = rows + (z * Side + y / spacing) * brick_side;
            for (size_t x = 0; x < brick_side; x += hn::Lanes(row_tag)) {
                const auto low = hn::Load(row_tag, pair + x);
                const auto value =
                    low + (hn::Load(row_tag, pair + brick_side + x) - low) * hn::Set(row_tag, fraction(y));
                hn::Store(value, row_tag, layers + z * layer + y * brick_side + x);
            }
        }
    }
    for (int z = 0; z < brick_side; ++z) {
        const float* pair = layers + z / spacing * layer;
        for (size_t at = 0; at < layer; at += lanes) {
            hn::Store(
                mix(hn::Load(float_tag, pair + at), hn::Load(float_tag, pair + layer + at), broadcast(fraction(z))),
                float_tag, brick.data() + z * layer + at);
        }
    }
}

/// Evaluates a smooth function of position at `Side`³ points of the brick, and interpolates it.
template <int Side, class Function>
HWY_INLINE void evaluate_coarsely(const BrickFrame& frame, const Function& function, Brick& brick) {
    static constexpr LatticePoints<Side> points(-0.5F, float{brick_side} / (Side - 1));
    typename LatticePoints<Side>::Values values;
    Floats largest = broadcast(0);
    for (size_t at = 0; at < points.count; at += lanes) {
        const Floats value = function(frame.positions(points, at));
        largest = hn::Max(largest, value);
        hn::StoreU(value, float_tag, &values[at]);
    }
    if (hn::AllTrue(float_tag, largest == broadcast(0))) return brick.fill(0);
    upsample<Side>(values.data(), brick);
}

/// The fraction of a light that solids block. It sets in over `depth_blur` texels behind them.
HWY_INLINE Floats solid_occlusion(const ShadowMap& map, const Floats3& point, float depth_blur) {
    constexpr int side = ShadowMap::resolution;
    const Floats3 offset = point - broadcast3(map.center);
    const Floats u = clamp(dot(offset, broadcast3(map.u_axis)) + broadcast(0.5F * side), 0, side - 1.001F);
    const Floats v = clamp(dot(offset, broadcast3(map.v_axis)) + broadcast(0.5F * side), 0, side - 1.001F);
    const Ints index = hn::ConvertTo(int_tag, v) * broadcast_int(side) + hn::ConvertTo(int_tag, u);
    const auto tap = [&](const float* texels) HWY_ATTR { return hn::GatherIndex(float_tag, texels, index); };
    // The map is blurred, so next to a texel of 0 the coverage is nearly 0.
    const Mask is_covered = tap(map.coverage.data()) > broadcast(0);
    if (hn::AllFalse(float_tag, is_covered)) return broadcast(0);
    const auto row = [&](const float* texels) HWY_ATTR { return mix(tap(texels), tap(texels + 1), u - hn::Floor(u)); };
    const Floats coverage = mix(row(map.coverage.data()), row(map.coverage.data() + side), v - hn::Floor(v));
    const Floats behind = (tap(map.height.data()) - dot(offset, broadcast3(map.to_light))) *
                          broadcast(static_cast<float>(side / map.side));
    return hn::IfThenElseZero(is_covered, coverage * clamp((behind - broadcast(1)) * broadcast(1 / depth_blur), 0, 1));
}

/// What shades or lights a brick, besides the sweeps at the voxels' resolution.
struct CoarseTerms {
    Brick sun_occlusion, sky_occlusion, sun_optical_depth, glow;

    HWY_INLINE CoarseTerms(const ShadingInputs& in, const BrickFrame& frame, const SparseGrid& grid, size_t brick) {
        const Vec3 center = frame.origin + frame.axes * glm::vec3(0.5F * (brick_side - 1));
        const double radius =
            0.5 * brick_side * (glm::length(frame.axes[0]) + glm::length(frame.axes[1]) + glm::length(frame.axes[2]));
        static thread_local std::vector<const ShadowMap*> sun_maps, sky_maps;
        sun_maps.clear();
        sky_maps.clear();
        for (const SolidShadows& solids : in.incident.solids) {
            if (solids.sun && solids.may_shade(*solids.sun, center, radius)) sun_maps.push_back(&*solids.sun);
            for (const ShadowMap& map : solids.sky) {
                if (solids.may_shade(map, center, radius)) sky_maps.push_back(&map);
            }
        }
        const auto occlusion = [](std::span<const ShadowMap* const> maps, float weight, float depth_blur) HWY_ATTR {
            return [=](const Floats3& point) HWY_ATTR {
                Floats sum = broadcast(0);
                for (const ShadowMap* map : maps) sum = sum + solid_occlusion(*map, point, depth_blur);
                return hn::Min(sum * broadcast(weight), broadcast(1));
            };
        };
        evaluate_coarsely<5>(frame, occlusion(sun_maps, 1, 2), sun_occlusion);
        evaluate_coarsely<3>(frame, occlusion(sky_maps, 1.F / std::tuple_size_v<decltype(sky_directions)>, 8),
                             sky_occlusion);
        evaluate_coarsely<5>(
            frame,
            [&](const Floats3& point) HWY_ATTR {
                Floats sum = broadcast(0);
                for (const GridVolume& volume : in.other_smoke.volumes)
                    sum = sum + optical_depth_through(in.other_smoke, volume, point);
                return sum;
            },
            sun_optical_depth);
        if (!in.incident.fire.lights().empty())
            upsample<VolumeFire::corner_side>(in.incident.fire.glow_at_corners(grid, brick).data(), glow);
    }
};

/// How one vector of voxels scatters a beam.
class VoxelScattering {
public:
    /// `openness` is the fraction of ambient light that reaches the voxels.
    HWY_INLINE VoxelScattering(const SmokeScattering& smoke, const Floats3& albedo, Floats openness)
        : anisotropy_(static_cast<float>(smoke.anisotropy)), multiple_(static_cast<float>(smoke.multiple_scattering)) {
        const Floats3 ones = broadcast3(Vec3(1.0));
        const Floats3 limited{clamp(albedo.x, 0, 1), clamp(albedo.y, 0, 1), clamp(albedo.z, 0, 1)};
        absorption_ = (ones - limited) * broadcast(0.3F) + broadcast3(Vec3(0.01));
        buildup_ = limited * limited * limited *
                   ((broadcast(1) - openness) * broadcast(multiple_scattering_buildup * multiple_));
    }

    /// As for particles, a mix of single scattering and an isotropic term that reaches deeper. That falls as 1 / τ in
    /// white smoke, as diffusion does, and faster where the smoke absorbs.
    HWY_INLINE Floats3 of_beam(Floats depth, Floats cosine) const {
        const Floats single = exp(hn::Max(hn::Neg(depth), broadcast(-30))) * henyey_greenstein(cosine, anisotropy_) *
                              broadcast(1 - multiple_);
        const Floats diffusion = broadcast(1) + depth * broadcast(0.3F);
        const Floats squared = depth * depth;
        const auto channel = [&](Floats buildup, Floats absorption) HWY_ATTR {
            return single + (broadcast(multiple_) + buildup) / (diffusion + absorption * squared);
        };
        return {channel(buildup_.x, absorption_.x), channel(buildup_.y, absorption_.y),
                channel(buildup_.z, absorption_.z)};
    }
    HWY_INLINE Floats3 ambient_gain() const { return broadcast3(Vec3(1.0)) + buildup_ * broadcast(0.5F); }

private:
    float anisotropy_, multiple_;
    Floats3 absorption_, buildup_;
};

HWY_INLINE Floats3 scatter_swept_lights(const SweptLights& swept, const VoxelScattering& scattering, Floats depth,
                                        const Floats3& point, const Floats3& view_dir) {
    Floats3 light = broadcast3(Vec3(0.0));
    for (size_t index = 0; index < swept.lights.size(); ++index) {
        const SphereLight& sphere = swept.lights[index];
        const Floats3 offset = broadcast3(sphere.position) - point;
        const Floats radius_squared = broadcast(static_cast<float>(sphere.radius * sphere.radius));
        Floats falloff = broadcast(1) / (dot(offset, offset) + radius_squared);
        if (index < swept.own_count) {
            const Floats outside = hn::Max(broadcast(1) - broadcast(2) * radius_squared * falloff, broadcast(0));
            falloff = falloff * outside * outside;
        }
        light = light + broadcast3(sphere.intensity) * falloff;
    }
    const Floats3 offset = broadcast3(swept.merged.position) - point;
    // Inside the light's radius it comes from all sides, so the phase function loses its direction.
    const Floats reach = hn::Sqrt(dot(offset, offset)) + broadcast(static_cast<float>(swept.merged.radius) + 1e-10F);
    return light * scattering.of_beam(depth, dot(offset, view_dir) / reach);
}

void shade_brick_simd(const ShadingInputs& in, LitVolume& lit, size_t brick) {
    static constexpr LatticePoints<brick_side> voxels(0, 1);
    const Volume& volume = lit.volume;
    const SparseGrid& grid = *volume.voxels;
    const BrickFrame frame{glm::dmat3(volume.voxel_to_world),
                           volume.voxel_to_world * glm::dvec4(grid.brick_coord(brick) * brick_side, 1)};
    const CoarseTerms coarse(in, frame, grid, brick);
    const std::array channels{lit.scattered.brick(brick, 0).data(), lit.scattered.brick(brick, 1).data(),
                              lit.scattered.brick(brick, 2).data()};
    const glm::vec3 sun = in.lights.sun.irradiance();
    const glm::vec3 to_sun = in.lights.sun.unit_direction();
    const glm::vec3 above = in.incident.above;
    const glm::vec3 below = in.incident.below;
    const glm::vec3 eye = in.view.eye;
    const glm::vec3 glow_color = in.incident.fire.color();
    const Floats glow_gain = broadcast(glow_scale(volume.material, in.lights));
    const SmokeScattering smoke = in.lights.smoke;
    for (size_t at = 0; at < brick_voxels; at += lanes) {
        const auto read = [at](const float* values) HWY_ATTR { return hn::Load(float_tag, values + at); };
        const auto read_voxels = [&](int channel) HWY_ATTR { return read(grid.brick(brick, channel).data()); };
        const Floats3 albedo = volume.has_color()
                                   ? Floats3{read_voxels(VolumeChannel::red), read_voxels(VolumeChannel::green),
                                             read_voxels(VolumeChannel::blue)}
                                   : broadcast3(volume.material.albedo);
        const Floats3 point = frame.positions(voxels, at);
        Floats3 view_dir = in.view.perspective ? point - broadcast3(eye) : broadcast3(in.view.forward);
        view_dir = view_dir * (broadcast(1) / hn::Sqrt(dot(view_dir, view_dir) + broadcast(1e-20F)));

        const Floats from_above = read(channels[SweptChannel::visibility_above]);
        const Floats from_below = read(channels[SweptChannel::visibility_below]);
        const VoxelScattering scattering(smoke, albedo, (from_above + from_below) * broadcast(0.5F));
        Floats3 light = (broadcast3(above) * (from_above * (broadcast(1) - read(coarse.sky_occlusion.data()))) +
                         broadcast3(below) * from_below) *
                        scattering.ambient_gain();
        const Floats sun_depth =
            read(channels[SweptChannel::sun_optical_depth]) + read(coarse.sun_optical_depth.data());
        light = light + broadcast3(sun) * scattering.of_beam(sun_depth, dot(view_dir, broadcast3(to_sun))) *
                            (broadcast(1) - read(coarse.sun_occlusion.data()));
        for (const SweptLights& swept : in.incident.sphere_lights)
            light = light + scatter_swept_lights(swept, scattering, read(swept.optical_depth[brick]), point, view_dir);
        if (!in.incident.fire.lights().empty()) {
            // Gas that glows as brightly as its surroundings is in equilibrium, and its emission is all that it shows.
            const Floats3 own = glow_radiance(volume.material, read_voxels(VolumeChannel::temperature));
            const Floats3 excess = broadcast3(glow_color) * read(coarse.glow.data()) - own;
            const Floats zero = broadcast(0);
            light =
                light + Floats3{hn::Max(excess.x, zero), hn::Max(excess.y, zero), hn::Max(excess.z, zero)} * glow_gain;
        }
        hn::Store(albedo.x * light.x, float_tag, channels[0] + at);
        hn::Store(albedo.y * light.y, float_tag, channels[1] + at);
        hn::Store(albedo.z * light.z, float_tag, channels[2] + at);
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(compute_extinction_simd);
HWY_EXPORT(shade_brick_simd);

DiffuseFalloff ambient_falloff(const SmokeScattering& smoke, const glm::vec3& albedo) {
    const double multiple = smoke.multiple_scattering;
    const double conserved = std::min(max_component(albedo) * std::min(3 * multiple, 1.0), 1.0);
    return {static_cast<float>((1 - 0.8 * multiple) * smoke.shadow_density),
            static_cast<float>(0.6 * (1 - multiple) * (1 - conserved) * smoke.shadow_density * smoke.shadow_density)};
}

void compute_extinction(const Volume& volume, size_t brick, float* extinction) {
    HWY_DYNAMIC_DISPATCH(compute_extinction_simd)(volume, brick, extinction);
}

void shade_brick(const ShadingInputs& inputs, LitVolume& lit, size_t brick) {
    HWY_DYNAMIC_DISPATCH(shade_brick_simd)(inputs, lit, brick);
}

}  // namespace plume
#endif
