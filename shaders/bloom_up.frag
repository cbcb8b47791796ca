// Bloom's upsample: blends a level with the blurred coarser one. The weights sum to 1, so energy is conserved.

#include "bloom.glsl"

uniform sampler2D current_level;
uniform float level_weight;

out vec4 color;

void main() {
    color = mix(box_filter(0.5), texelFetch(current_level, ivec2(gl_FragCoord.xy), 0), level_weight);
}
