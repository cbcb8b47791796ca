// Post-processes the frame.
#include "post.glsl"

uniform bool has_world;
uniform sampler2D frame;         // its alpha is the splats' transmittance
uniform sampler2D static_light;  // of the G-buffer; its alpha is the world's transparency
uniform sampler2D bloom_texture;
uniform vec2 bloom_uv_per_pixel;

vec4 shade_pixel() {
    vec4 texel = texelFetch(frame, ivec2(pixel_center), 0);
    if (has_matte && has_world) texel.a *= texelFetch(static_light, ivec2(pixel_center), 0).a;
    vec3 glow = has_bloom ? texture(bloom_texture, pixel_center * bloom_uv_per_pixel).rgb : vec3(0.0);
    // GL may convert to either of the two nearest levels, unless the value is one already.
    return finish_pixel(pixel_center, texel, glow) / (is_linear ? 1.0 : max_level);
}
