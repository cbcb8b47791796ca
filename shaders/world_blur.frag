// One pass of world_blur.glsl over the G-buffer.
uniform sampler2D lit;     // radiance and transparency
uniform sampler2D depths;  // as in the G-buffer
uniform sampler2D glass;
uniform sampler2D kernels;  // from blur_kernel.frag
uniform sampler2D tiles;    // from blur_tiles.frag
uniform int tile_side;

// As in resolve.frag.
layout(location = 0) out vec4 blurred_radiance;
layout(location = 4) out vec4 blurred_depths;
layout(location = 5) out vec4 same_glass;

vec4 texel_at(sampler2D image, vec2 position) {
    return texelFetch(image, clamp(ivec2(position), ivec2(0), textureSize(image, 0) - 1), 0);
}

vec4 kernel_at(vec2 position) {
    return texel_at(kernels, position);
}

void read_tap(vec2 position, out float depth, out vec4 radiance) {
    depth = kernel_at(position).z;
    radiance = texel_at(lit, position);
}

#include "world_blur.glsl"

void main() {
    vec2 pixel = gl_FragCoord.xy;
    vec4 radiance = texel_at(lit, pixel);
    vec4 layers = texel_at(depths, pixel);
    blur_pixel(pixel, kernel_at(pixel), texelFetch(tiles, ivec2(pixel) / tile_side, 0), radiance, layers);
    blurred_radiance = radiance;
    blurred_depths = layers;
    same_glass = texel_at(glass, pixel);
}
