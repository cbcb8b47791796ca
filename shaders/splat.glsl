// Shades one pixel of a splat. The CPU rasterizer in src/raster/ does the same, and the two must agree.
#include "occluders.glsl"

// As in src/splat/splat.h.
struct Splat {
    vec4 center_depth;  // the centre in pixels, the view depth, and 1 / the soft-particle fade distance
    vec4 mapping;       // u and v per pixel
    vec4 color;
    vec2 edge_sharpness;
    uvec2 images;
};

uniform usamplerBuffer atlas;  // laid out as `TextureAtlas` describes

uint atlas_word(int index) {
    return texelFetch(atlas, index).r;
}

vec4 image_texel(int start, int index) {
    uvec2 words = uvec2(atlas_word(start + 2 * index), atlas_word(start + 2 * index + 1));
    return vec4(words.x & 0xffffu, words.x >> 16, words.y & 0xffffu, words.y >> 16) / 65535.0;
}

// A bilinear sample. A mask stores all four taps in one word; an image has 16 bits per channel.
vec4 read_image(uint shifted_handle, uint footprint, vec2 uv) {
    int header = int(shifted_handle >> 8) * ATLAS_ALIGNMENT;
    int texels = header + ATLAS_HEADER_WORDS;
    ivec2 size = ivec2(atlas_word(header), atlas_word(header + 1));
    vec2 coord = clamp((0.5 * uv + 0.5) * vec2(size) - 0.5, vec2(0.0), vec2(size - 1));
    ivec2 first = ivec2(coord);
    vec2 weight = coord - vec2(first);
    if (footprint == FOOTPRINT_MASK) {
        vec4 taps = vec4((uvec4(atlas_word(texels + first.y * size.x + first.x)) >> uvec4(0, 8, 16, 24)) & 0xffu);
        vec2 rows = mix(taps.xz, taps.yw, weight.x);
        return vec4(mix(rows.x, rows.y, weight.y) / 255.0);
    }
    ivec2 last = min(first + 1, size - 1);
    int upper = first.y * size.x;
    int lower = last.y * size.x;
    return mix(mix(image_texel(texels, upper + first.x), image_texel(texels, upper + last.x), weight.x),
               mix(image_texel(texels, lower + first.x), image_texel(texels, lower + last.x), weight.x),
               weight.y);
}

vec4 signed_bytes(uint bits) {
    return vec4(ivec4(uvec4(bits) << uvec4(24, 16, 8, 0)) >> 24) / 127.0;
}

// RibbonShape in src/splat/splat.h says what the bytes are.
vec4 ribbon_coverage(Splat splat, vec2 uv) {
    vec4 along = signed_bytes(splat.images.x);
    vec4 across = signed_bytes(splat.images.y);
    vec2 coord = clamp(uv, -1.0, 1.0);
    // In widths of the antialiased edges.
    vec2 half_size = vec2(1.0 - 0.5 * (abs(along.y) - along.y * coord.y), 1.0) * splat.edge_sharpness;
    vec2 inside = clamp(vec2(max(half_size.x, 0.5), half_size.y) - abs(uv) * splat.edge_sharpness + 0.5, 0.0, 1.0);
    inside.x *= min(2.0 * half_size.x, 1.0);
    vec3 shading = max(1.0 + (across.rgb + across.a * coord.x) * coord.x, 0.0) * (1.0 + along.w * coord.y);
    return vec4(shading, min(1.0 + along.z * coord.y, 1.0 / max(splat.color.a, 1e-9))) * (inside.x * inside.y);
}

vec4 coverage(Splat splat, vec2 uv) {
    uint footprint = splat.images.x & 0xffu;
    if (footprint == FOOTPRINT_SOFT) {
        float root = max(1.0 - dot(uv, uv), 0.0);
        return vec4(root * root);
    }
    if (footprint == FOOTPRINT_RIBBON) return ribbon_coverage(splat, uv);
    if (footprint == FOOTPRINT_DISC) return vec4(clamp((1.0 - length(uv)) * splat.edge_sharpness.x + 0.5, 0.0, 1.0));
    vec2 inside = clamp((1.0 - abs(uv)) * splat.edge_sharpness + 0.5, 0.0, 1.0);
    vec4 texel = vec4(1.0);
#ifdef TEXTURES
    if (footprint != FOOTPRINT_SQUARE) {
        texel = read_image(splat.images.x, footprint, uv);
        uint weight = splat.images.y & 0xffu;
        if (weight != 0u) texel = mix(texel, read_image(splat.images.y, footprint, uv), float(weight) / 255.0);
    }
#endif
    return texel * (inside.x * inside.y);
}

// `cover` has the light and the transmittance of what is in front. The splat hides that in what is blended later, so it
// carries its light.
vec4 behind(vec4 cover, vec4 color) {
    return vec4(color.rgb * cover.a + cover.rgb * color.a, color.a);
}

// Premultiplied.
vec4 shade_splat(Splat splat) {
    vec2 offset = pixel_center - splat.center_depth.xy;
    vec4 color = splat.color * coverage(splat, vec2(dot(offset, splat.mapping.xy), dot(offset, splat.mapping.zw)));
#ifdef WORLD
    // Soft particles: fade against the pixel's nearest and furthest depth, weighted by their coverage.
    vec2 soft_fade = clamp((world_depths.xy - splat.center_depth.z) * splat.center_depth.w, 0.0, 1.0);
    color *= mix(soft_fade.y, soft_fade.x, world_depths.z);
    if (world_depths.w < splat.center_depth.z) color = behind(pane, color);
#endif
    return color;
}
