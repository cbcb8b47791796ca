/// GLSL's texture lookups, on textures in main memory. Extends glsl-inl.h.

#include "core/image/host_depth_array.h"
#include "core/image/host_texture.h"
#include "raster/half_float-inl.h"
#include "render/cpu/glsl-inl.h"

#if defined(PLUME_RENDER_CPU_TEXTURE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PLUME_RENDER_CPU_TEXTURE_INL
#undef PLUME_RENDER_CPU_TEXTURE_INL
#else
#define PLUME_RENDER_CPU_TEXTURE_INL
#endif

HWY_BEFORE_NAMESPACE();
namespace plume::HWY_NAMESPACE::glsl {

using sampler2D = const HostTexture*;

/// With the sizes that every lookup needs, as vectors.
struct ShadowSampler {
    const HostDepthArray* maps;
    Float side, last_position, blocks, range_layer_stride, last_range;

    ShadowSampler() = default;
    explicit HWY_INLINE ShadowSampler(const HostDepthArray& array)
        : maps(&array),
          side(array.side),
          last_position(array.side - 1.001),
          blocks(array.side / array.block_side),
          range_layer_stride(array.range_layer_stride),
          last_range(std::ssize(array.ranges) - 1) {}
};
using sampler2DArrayShadow = ShadowSampler;

HWY_INLINE vec4 to_vec4(const Floats4& channels) {
    return {channels.x, channels.y, channels.z, channels.w};
}
HWY_INLINE Floats4 to_channels(const vec4& value) {
    return {value.x.lanes, value.y.lanes, value.z.lanes, value.w.lanes};
}

/// Clamped as an integer, so that not even a NaN in an unused lane reads out of bounds.
HWY_INLINE Ints clamped_index(Int index, int count) {
    return hn::Min(hn::Max(index.lanes, broadcast_int(0)), broadcast_int(count - 1));
}

HWY_INLINE Float gather(const float* values, Ints index) {
    return hn::GatherIndex(float_tag, values, index);
}

HWY_INLINE vec4 gather(const HalfPixel* pixels, Ints index) {
    const auto* words = reinterpret_cast<const uint32_t*>(pixels);
    return to_vec4(unpack_halves(hn::GatherIndex(uint_tag, words, index + index),
                                 hn::GatherIndex(uint_tag, words + 1, index + index)));
}

/// A least-squares fit to the sRGB curve above its linear segment, within 0.1 8-bit levels.
HWY_INLINE Float decode_srgb(Float level) {
    return choose(
        level <= 0.04045, level * (1 / 12.92),
        polynomial(level.lanes, 0.00095442749F, 0.031791299F, 0.52629877F, 0.64804878F, -0.28566955F, 0.078729317F));
}

HWY_INLINE vec4 gather_texels(sampler2D texture, const HostTexture::Level& level, Ints x, Ints y) {
    const Ints index = y * broadcast_int(level.size.width) + x;
    if (texture->texel == HostTexture::Texel::rgba16f)
        return gather(static_cast<const HalfPixel*>(level.texels.get()), index);
    if (texture->texel == HostTexture::Texel::rgba32f) {
        const auto* values = static_cast<const float*>(level.texels.get());
        const Ints first = hn::ShiftLeft<2>(index);
        return {gather(values, first), gather(values + 1, first), gather(values + 2, first), gather(values + 3, first)};
    }
    const Uint word = hn::GatherIndex(uint_tag, static_cast<const uint32_t*>(level.texels.get()), index);
    const auto channel = [&](int byte) HWY_ATTR {
        return Float(Int(Uint((word >> 8 * byte).lanes & broadcast_uint(255)))) * (1 / 255.0);
    };
    if (texture->texel == HostTexture::Texel::rgba8) return {channel(0), channel(1), channel(2), channel(3)};
    return {decode_srgb(channel(0)), decode_srgb(channel(1)), decode_srgb(channel(2)), channel(3)};
}

/// Linear filtering along one axis.
struct LinearTaps {
    Ints first, second;
    Float fraction;

    HWY_INLINE LinearTaps(Float coordinate, int texels, WrapMode wrap) {
        if (wrap == WrapMode::repeat) coordinate = fract(coordinate);
        if (wrap == WrapMode::mirror) coordinate = 1 - abs(2 * fract(0.5 * coordinate) - 1);
        const Float position = clamp(coordinate, 0, 1) * texels - 0.5;
        Float lower = floor(position);
        Float upper = lower + 1;
        fraction = position - lower;
        if (wrap == WrapMode::repeat) {
            lower = choose(lower < 0, texels - 1, lower);
            upper = choose(upper >= texels, 0, upper);
        }
        first = clamped_index(Int(lower), texels);
        second = clamped_index(Int(upper), texels);
    }
};

/// Trilinear. It goes through the levels that any lane needs.
HWY_NOINLINE inline vec4 textureLod(sampler2D texture, const vec2& uv, const Float& lod) {
    const int last = static_cast<int>(texture->levels.size()) - 1;
    const Float wanted = choose(lod > 0, min(lod, last), 0);
    const auto finest = static_cast<int>(hn::GetLane(hn::MinOfLanes(float_tag, wanted.lanes)));
    vec4 sum(0);
    for (int index = finest; any_lane(wanted > index - 1); ++index) {
        const Float weight = max(1 - abs(wanted - index), 0);
        if (!any_lane(weight > 0)) continue;
        const HostTexture::Level& level = texture->levels[index];
        const LinearTaps x(uv.x, level.size.width, texture->wrap[0]);
        const LinearTaps y(uv.y, level.size.height, texture->wrap[1]);
        for (int row = 0; row < 2; ++row) {
            const Ints line = row == 0 ? y.first : y.second;
            const vec4 texel = mix(gather_texels(texture, level, x.first, line),
                                   gather_texels(texture, level, x.second, line), x.fraction);
            sum += texel * (weight * (row == 0 ? 1 - y.fraction : y.fraction));
        }
    }
    return sum;
}

HWY_INLINE glm::ivec2 textureSize(sampler2D texture, int level) {
    return {texture->levels[level].size.width, texture->levels[level].size.height};
}

HWY_INLINE vec4 textureGrad(sampler2D texture, vec2 uv, vec2 along_x, vec2 along_y) {
    const vec2 size(textureSize(texture, 0));
    return textureLod(
        texture, uv, 0.5 * log2(max(dot(along_x * size, along_x * size), dot(along_y * size, along_y * size)) + 1e-20));
}

HWY_INLINE vec4 texelFetch(sampler2D texture, ivec2 texel, int level) {
    const glm::ivec2 size = textureSize(texture, level);
    return gather_texels(texture, texture->levels[level], clamped_index(texel.x, size.x),
                         clamped_index(texel.y, size.y));
}

/// `table` has 32-bit floats.
HWY_INLINE vec4 table_entry(sampler2D table, int column, int row) {
    const HostTexture::Level& level = table->levels.front();
    const glm::vec4& entry = static_cast<const glm::vec4*>(level.texels.get())[row * level.size.width + column];
    return {entry.x, entry.y, entry.z, entry.w};
}

/// Percentage-closer filtering. `coord` has u, v, the layer and the depth to compare.
HWY_INLINE Float texture(const ShadowSampler& sampler, vec4 coord) {
    const HostDepthArray* maps = sampler.maps;
    const vec2 position = clamp(coord.swizzle<0, 1>() * sampler.side - 0.5, 0, sampler.last_position);
    const Ints depth = Int(coord.w * UINT16_MAX).lanes;
    const vec2 block = floor(position * (1.0 / maps->block_side));
    const Ints block_index =
        Int(min(coord.z * sampler.range_layer_stride + block.y * sampler.blocks + block.x, sampler.last_range)).lanes;
    const Uints range = hn::GatherIndex(uint_tag, maps->ranges.data(), hn::Max(block_index, broadcast_int(0)));
    const auto is_behind = [&](Uints stored) HWY_ATTR {
        return Bool(hn::RebindMask(float_tag, depth > hn::BitCast(int_tag, stored)));
    };
    const Bool is_in_umbra = is_behind(hn::ShiftRight<16>(range));
    const Bool is_undecided = is_behind(range & broadcast_uint(UINT16_MAX)) && !is_in_umbra;
    const Float decided = choose(is_in_umbra, 0, 1);
    if (!any_lane(is_undecided)) return decided;

    const vec2 corner = floor(position);
    const Ints layer = clamped_index(Int(coord.z), maps->layers);
    // The other lanes all read the first texel, which spares the cache.
    const Ints texel =
        clamped_index(Int(corner.y * maps->row_stride + corner.x), (maps->side - 1) * maps->row_stride - 1);
    const Ints index = hn::IfThenElseZero(hn::RebindMask(int_tag, is_undecided.lanes),
                                          layer * broadcast_int(maps->layer_stride) + texel);
    const vec2 fraction = position - corner;
    // One word holds two neighbours, which halves the gathers.
    const auto lit_in_row = [&](const uint16_t* depths) HWY_ATTR __attribute__((always_inline)) {
        const Uints pair = hn::GatherOffset(uint_tag, reinterpret_cast<const uint32_t*>(depths), index + index);
        return choose(is_behind(pair & broadcast_uint(UINT16_MAX)), 0, 1 - fraction.x) +
               choose(is_behind(hn::ShiftRight<16>(pair)), 0, fraction.x);
    };
    const Float upper = lit_in_row(maps->depths.data());
    return choose(is_undecided, upper + (lit_in_row(maps->depths.data() + maps->row_stride) - upper) * fraction.y,
                  decided);
}

}  // namespace plume::HWY_NAMESPACE::glsl
HWY_AFTER_NAMESPACE();

#endif
