/// Stores shaded pixels in the formats of `CpuGBuffer`. Extends surfaces-inl.h.

#include "render/cpu/surfaces-inl.h"

#if defined(PLUME_RENDER_CPU_PACKED_GBUFFER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PLUME_RENDER_CPU_PACKED_GBUFFER_INL
#undef PLUME_RENDER_CPU_PACKED_GBUFFER_INL
#else
#define PLUME_RENDER_CPU_PACKED_GBUFFER_INL
#endif

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE::glsl {

/// A whole vector, into a `CpuGBuffer` or `PackedPixels`.
template <class Layers>
HWY_INLINE void store_gbuffer(const WorldShader::GBufferPixel& pixels, bool has_glass, Layers& layers, size_t index) {
    store_pixels(to_channels(pixels.static_light), &layers.static_light[index]);
    store_pixels(to_channels(pixels.sun_light), &layers.sun_light[index]);
    store_pixels(to_channels(vec4(pixels.albedo, 0)), &layers.albedo[index]);
    store_pixels(to_channels(pixels.depths), &layers.depths[index]);
    store_pixels(to_channels(vec4(pixels.normal, 0)), &layers.normal[index]);
    if (!has_glass) return;
    store_pixels(to_channels(pixels.glass), &layers.glass[index]);
    hn::StoreU(pixels.depths.w.lanes, float_tag, &layers.glass_depths[index]);
}

/// A vector of pixels, of which only some go to the G-buffer, or which do not go there side by side.
struct PackedPixels {
    HalfPixel static_light[lanes], sun_light[lanes], glass[lanes];
    Rgb9e5 albedo[lanes];
    PackedNormal normal[lanes];
    PackedDepths depths[lanes];
    float glass_depths[lanes];

    HWY_INLINE PackedPixels(const WorldShader::GBufferPixel& pixels, bool has_glass) {
        store_gbuffer(pixels, has_glass, *this, 0);
    }

    HWY_INLINE void copy(size_t lane, size_t count, CpuGBuffer& gbuffer, size_t index) const {
        const auto copy_layer = [&](const auto& values, auto& layer) HWY_ATTR __attribute__((always_inline)) {
            // A loop of known length, since a call or a string instruction would take longer to start.
            for (size_t pixel = 0; pixel < lanes; ++pixel) {
                if (pixel < count) layer[index + pixel] = values[lane + pixel];
            }
        };
        copy_layer(static_light, gbuffer.static_light);
        copy_layer(sun_light, gbuffer.sun_light);
        copy_layer(albedo, gbuffer.albedo);
        copy_layer(normal, gbuffer.normal);
        copy_layer(depths, gbuffer.depths);
        if (gbuffer.glass.empty()) return;
        copy_layer(glass, gbuffer.glass);
        copy_layer(glass_depths, gbuffer.glass_depths);
    }
};

}  // namespace plume::HWY_NAMESPACE::glsl
HWY_AFTER_NAMESPACE();

#endif
