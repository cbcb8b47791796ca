// Bloom's upsample: blends a level with the blurred coarser one. The weights sum to 1, so energy is conserved.

#include "bloom.glsl"

uniform sampler2D current_level;
uniform float level_weight;

vec4 shade_pixel() {
    return mix(box_filter(0.5), texelFetch(current_level, ivec2(pixel_center), 0), level_weight);
}
