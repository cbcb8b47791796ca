#include "raster/tile_composite.h"

#include "core/parallel.h"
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

/// A vector of G-buffer pixels in a tile. Each channel is loaded only when it is needed.
struct TilePixels {
    const GBufferTile& tile;
    size_t microtile, first_pixel;

    template <size_t channels>
    HWY_INLINE const float* in(const TilePlanes<channels>& planes) const {
        return planes.microtile(microtile) + first_pixel;
    }
    HWY_INLINE Floats3 depths() const { return load3(in(tile.depths)); }
    HWY_INLINE Floats3 light() const { return load3(in(tile.static_and_sun_light)); }
    HWY_INLINE Floats3 albedo() const { return load3(in(tile.albedo)); }
    HWY_INLINE Floats3 normal() const { return load3(in(tile.normal)); }
    HWY_INLINE Floats4 sun_light() const {
        const Floats3 color = load3(in(tile.sun_light));
        return {color.x, color.y, color.z, hn::Load(float_tag, in(tile.sun_light) + 3 * microtile_pixels)};
    }
};

/// The same in a row of the G-buffer, of which `count` pixels are left.
struct RowPixels {
    const CpuGBuffer& gbuffer;
    size_t index, count;

    template <class Pixel>
    HWY_INLINE Floats3 first_three(const ScratchArray<Pixel>& layer) const {
        const Floats4 channels = load_pixels(&layer[index], count);
        return {channels.x, channels.y, channels.z};
    }
    HWY_INLINE Floats3 depths() const { return first_three(gbuffer.depths); }
    HWY_INLINE Floats3 light() const { return first_three(gbuffer.static_light); }
    HWY_INLINE Floats3 albedo() const { return first_three(gbuffer.albedo); }
    HWY_INLINE Floats3 normal() const { return first_three(gbuffer.normal); }
    HWY_INLINE Floats4 sun_light() const { return load_pixels(&gbuffer.sun_light[index], count); }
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
    template <class Pixels>
    HWY_INLINE WorldPixels shade(const Pixels& pixels, Floats x, Floats y) const {
        const Floats3 depths = pixels.depths();
        const Floats3 lateral = broadcast3(right_) * x + broadcast3(down_) * y;
        const auto position_at = [&](Floats depth) HWY_ATTR {
            return broadcast3(eye_) +
                   (perspective_ ? (broadcast3(forward_) + lateral) * depth : broadcast3(forward_) * depth + lateral);
        };
        const Floats3 position = position_at(depths.x);

        WorldPixels world{pixels.light(), broadcast(1)};
        if (shadow_ != nullptr) apply_smoke_shadow(position, pixels, world);
        if (fires_.empty()) return world;
        const Floats3 normal = pixels.normal();
        Floats3 irradiance = fire_irradiance(position, normal);
        // See `relight` in shaders/deferred.glsl.
        const Mask is_edge = hn::And(depths.y > depths.x, depths.y < broadcast(sky_depth));
        if (!hn::AllFalse(float_tag, is_edge)) {
            const Floats3 behind = fire_irradiance(position_at(depths.y), normal);
            irradiance = select(is_edge, behind + (irradiance - behind) * (depths.z * depths.z * depths.z), irradiance);
        }
        world.color = world.color + pixels.albedo() * irradiance;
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
    template <class Pixels>
    HWY_INLINE void apply_smoke_shadow(const Floats3& position, const Pixels& pixels, WorldPixels& world) const {
        Floats depth = broadcast(0);
        for (const GridVolume& volume : shadow_->sun.volumes)
            depth = depth + optical_depth_through(shadow_->sun, volume, position);
        const Mask in_shadow = depth > broadcast(0);
        if (hn::AllFalse(float_tag, in_shadow)) return;
        const Floats transmittance = beam_transmittance(depth, static_cast<float>(shadow_->multiple_scattering));
        const Floats blocked = hn::IfThenElseZero(in_shadow, broadcast(1) - transmittance);
        const Floats4 sun = pixels.sun_light();
        world.color = world.color - Floats3{sun.x, sun.y, sun.z} * blocked;
        world.transparency_gain = broadcast(1) - sun.w * blocked;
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
        // The rows of a tile are too short for the hardware prefetcher.
        for (int row = top + microtile_size; row < std::min(top + 2 * microtile_size, height); ++row) {
            const HalfPixel* pixels = params.frame + static_cast<size_t>(job.top + row) * params.size.width + job.left;
            for (int x = 0; x < width; x += 8) __builtin_prefetch(pixels + x, 1);
        }
        HWY_ALIGN uint16_t halves[microtiles_across][4 * microtile_pixels];
        for (int column = 0; column < microtiles_across; ++column) {
            const auto microtile = static_cast<size_t>(top / microtile_size * microtiles_across + column);
            for (size_t first_pixel = 0; first_pixel < microtile_pixels; first_pixel += lanes) {
                const Ints pixel = iota(static_cast<int32_t>(first_pixel));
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
            return deferred.shade(TilePixels{*tile, microtile, first_pixel}, x, y);
        });
    }
}

void relight_rows(CpuGBuffer& gbuffer, const DynamicLighting& lighting, size_t first_row, size_t end_row) {
    const DeferredLighting deferred(lighting);
    const Size size = lighting.view.size;
    for (size_t row = first_row; row < end_row; ++row) {
        const Floats y = broadcast(static_cast<float>(row) + 0.5F * static_cast<float>(1 - size.height));
        for (int column = 0; column < size.width; column += lanes) {
            const RowPixels pixels{gbuffer, row * size.width + column, static_cast<size_t>(size.width - column)};
            if (hn::AllTrue(float_tag, pixels.depths().x >= broadcast(sky_depth))) continue;
            const Floats x =
                hn::ConvertTo(float_tag, iota(column)) + broadcast(0.5F * static_cast<float>(1 - size.width));
            const WorldPixels world = deferred.shade(pixels, x, y);
            HalfPixel* light = &gbuffer.static_light[pixels.index];
            const Floats transparency = load_pixels(light, pixels.count).w * world.transparency_gain;
            store_pixels({world.color.x, world.color.y, world.color.z, transparency}, light, pixels.count);
        }
    }
}

}  // namespace plume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace plume {

HWY_EXPORT(composite_tile_simd);
HWY_EXPORT(relight_rows);

void relight(CpuGBuffer& gbuffer, const DynamicLighting& lighting) {
    const size_t rows = lighting.shadow || !lighting.fires.empty() ? lighting.view.size.height : 0;
    parallel_for((rows + 7) / 8, [&](size_t band) {
        HWY_DYNAMIC_DISPATCH(relight_rows)(gbuffer, lighting, 8 * band, std::min(8 * band + 8, rows));
    });
    gbuffer.is_lit = true;
    release(gbuffer.sun_light, gbuffer.albedo, gbuffer.normal);
}

void composite_tile(const CompositeParams& params, const TileJob& job, const ColorTile& splats) {
    HWY_DYNAMIC_DISPATCH(composite_tile_simd)(params, job, splats);
}

}  // namespace plume
#endif
