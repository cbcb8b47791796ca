#include "raster/tile_composite.h"
#include "raster/cpu_gbuffer.h"

#include <cstring>

#define HWY_TARGET_INCLUDE "raster/tile_composite.cpp"
#include "raster/half_float-inl.h"
#include "splat/light/grid_sampling-inl.h"

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE {

HWY_INLINE Floats3 load3(const float* pixel) {
    return {hn::Load(float_tag, pixel), hn::Load(float_tag, pixel + microtile_pixels),
            hn::Load(float_tag, pixel + 2 * microtile_pixels)};
}

/// The lit world at a vector of pixels.
struct WorldPixels {
    Floats3 color;
    Floats transparency_gain;  ///< Below 1 where a catcher is in shadow.
};

/// Applies a frame's `DynamicLighting` to G-buffer pixels, in single precision.
class DeferredLighting {
public:
    explicit DeferredLighting(const DynamicLighting& light)
        : shadow_(light.shadow ? &*light.shadow : nullptr),
          eye_(light.view.eye),
          right_(light.view.right / light.view.focal_length),
          down_(light.view.down / light.view.focal_length),
          forward_(light.view.forward),
          perspective_(light.view.perspective) {
        fires_.reserve(light.fires.size());
        for (const SphereLight& fire : light.fires)
            fires_.push_back({fire.position, fire.intensity, static_cast<float>(fire.radius * fire.radius)});
    }

    /// `x` and `y` are in pixels from the centre of the frame. The world position is reconstructed from the depth.
    HWY_INLINE WorldPixels shade(const GBufferTile& tile, size_t microtile, size_t first_pixel, Floats x,
                                 Floats y) const {
        const Floats3 depths = load3(tile.depths.microtile(microtile) + first_pixel);
        const Floats3 lateral = broadcast3(right_) * x + broadcast3(down_) * y;
        const auto position_at = [&](Floats depth) HWY_ATTR {
            return broadcast3(eye_) +
                   (perspective_ ? (broadcast3(forward_) + lateral) * depth : broadcast3(forward_) * depth + lateral);
        };
        const Floats3 position = position_at(depths.x);

        WorldPixels world{load3(tile.static_and_sun_light.microtile(microtile) + first_pixel), broadcast(1)};
        if (shadow_ != nullptr) apply_smoke_shadow(position, tile.sun_light.microtile(microtile) + first_pixel, world);
        if (fires_.empty()) return world;
        const Floats3 normal = load3(tile.normal.microtile(microtile) + first_pixel);
        Floats3 irradiance = fire_irradiance(position, normal);
        // See `relight` in shaders/deferred.glsl.
        const Mask is_edge = hn::And(depths.y > depths.x, depths.y < broadcast(sky_depth));
        if (!hn::AllFalse(float_tag, is_edge)) {
            const Floats3 behind = fire_irradiance(position_at(depths.y), normal);
            irradiance = select(is_edge, behind + (irradiance - behind) * (depths.z * depths.z * depths.z), irradiance);
        }
        world.color = world.color + load3(tile.albedo.microtile(microtile) + first_pixel) * irradiance;
        return world;
    }

private:
    struct Fire {
        glm::vec3 position, intensity;
        float radius_squared;
    };

    HWY_INLINE Floats3 fire_irradiance(const Floats3& position, const Floats3& normal) const {
        Floats3 sum = broadcast3(Vec3(0.0));
        for (const Fire& fire : fires_) {
            const Floats3 offset = broadcast3(fire.position) - position;
            const Floats falloff = broadcast(1) / (dot(offset, offset) + broadcast(fire.radius_squared));
            const Floats cosine =
                dot(offset, normal) * hn::Sqrt(falloff) + broadcast(fire_light_wrap * fire.radius_squared) * falloff;
            sum = sum + broadcast3(fire.intensity) * (hn::Max(cosine, broadcast(0)) * falloff);
        }
        return sum;
    }

    /// Subtracts the sunlight that smoke blocks.
    HWY_INLINE void apply_smoke_shadow(const Floats3& position, const float* sun_light, WorldPixels& world) const {
        Floats depth = broadcast(0);
        for (const GridVolume& volume : shadow_->sun.volumes)
            depth = depth + optical_depth_through(shadow_->sun, volume, position);
        const Mask in_shadow = depth > broadcast(0);
        if (hn::AllFalse(float_tag, in_shadow)) return;
        const Floats transmittance = beam_transmittance(depth, static_cast<float>(shadow_->multiple_scattering));
        const Floats blocked = hn::IfThenElseZero(in_shadow, broadcast(1) - transmittance);
        world.color = world.color - load3(sun_light) * blocked;
        world.transparency_gain = broadcast(1) - hn::Load(float_tag, sun_light + 3 * microtile_pixels) * blocked;
    }

    const SmokeShadow* shadow_;
    glm::vec3 eye_, right_, down_, forward_;
    bool perspective_;
    std::vector<Fire> fires_;
};

/// `world_color(microtile, first_pixel, x, y)` gives the lit world for a vector of pixels.
template <class WorldColor>
HWY_INLINE void composite(const CompositeParams& params, const TileJob& job, const ColorTile& splats,
                          const WorldColor& world_color) {
    static_assert(microtile_size == 4, "a pixel's column and row are taken with & 3 and >> 2");
    constexpr int microtiles_across = tile_width / microtile_size;
    const int width = std::min(tile_width, params.size.width - job.left);
    const int height = std::min(tile_height, params.size.height - job.top);
    for (int top = 0; top < height; top += microtile_size) {
        HWY_ALIGN uint16_t halves[microtiles_across][4 * microtile_pixels];
        for (int column = 0; column < microtiles_across; ++column) {
            const auto microtile = static_cast<size_t>(top / microtile_size * microtiles_across + column);
            for (size_t first_pixel = 0; first_pixel < microtile_pixels; first_pixel += lanes) {
                const Ints pixel = hn::Iota(int_tag, static_cast<int32_t>(first_pixel));
                const auto from_center = [](Ints within, int start, int extent) HWY_ATTR {
                    return hn::ConvertTo(float_tag, within + broadcast_int(start)) +
                           broadcast(0.5F * static_cast<float>(1 - extent));
                };
                const Floats x =
                    from_center(pixel & broadcast_int(3), job.left + column * microtile_size, params.size.width);
                const Floats y = from_center(hn::ShiftRight<2>(pixel), job.top + top, params.size.height);
                const float* blended = splats.microtile(microtile) + first_pixel;
                const Floats transmittance = hn::Load(float_tag, blended + 3 * microtile_pixels);
                const WorldPixels world = world_color(microtile, first_pixel, x, y);
                const Floats3 light = load3(blended) + world.color * transmittance;
                const Floats written =
                    params.transparency_gain == nullptr
                        ? transmittance
                        : transmittance *
                              hn::Load(float_tag, params.transparency_gain->microtile(microtile) + first_pixel);
                hn::StoreInterleaved4(to_half(light.x), to_half(light.y), to_half(light.z),
                                      to_half(written * world.transparency_gain), half_tag,
                                      halves[column] + 4 * first_pixel);
            }
        }
        for (int row = 0; row < std::min(microtile_size, height - top); ++row) {
            HalfPixel* pixels = params.frame + static_cast<size_t>(job.top + top + row) * params.size.width + job.left;
            const auto copy = [&](int x, int count) {
                std::memcpy(pixels + x, halves[x / microtile_size] + 4 * microtile_size * row,
                            count * sizeof(HalfPixel));
            };
            int x = 0;
            for (; x + microtile_size <= width; x += microtile_size) copy(x, microtile_size);
            if (x < width) copy(x, width - x);
        }
    }
}

void composite_tile_simd(const CompositeParams& params, const TileJob& job, const ColorTile& splats) {
    const GBufferTile* tile = job.gbuffer;
    if (tile == nullptr) {
        const Floats3 background = broadcast3(params.background);
        composite(params, job, splats, [&](size_t, size_t, Floats, Floats) HWY_ATTR {
            return WorldPixels{background, broadcast(1)};
        });
    } else if (!tile->needs_relighting(params.lighting)) {
        composite(params, job, splats, [&](size_t microtile, size_t first_pixel, Floats, Floats) HWY_ATTR {
            return WorldPixels{load3(tile->static_and_sun_light.microtile(microtile) + first_pixel), broadcast(1)};
        });
    } else {
        const DeferredLighting deferred(params.lighting);
        composite(params, job, splats, [&](size_t microtile, size_t first_pixel, Floats x, Floats y) HWY_ATTR {
            return deferred.shade(*tile, microtile, first_pixel, x, y);
        });
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(composite_tile_simd);

void composite_tile(const CompositeParams& params, const TileJob& job, const ColorTile& splats) {
    HWY_DYNAMIC_DISPATCH(composite_tile_simd)(params, job, splats);
}

}  // namespace plume
#endif
