// Mixes a level with the blurred one above it. The weights sum to 1, so no light is made or lost.

#include "bloom.glsl"

uniform sampler2D own;
uniform float own_share;

out vec4 light;

void main() {
    light = mix(blurred(0.5), texelFetch(own, ivec2(gl_FragCoord.xy), 0), own_share);
}
