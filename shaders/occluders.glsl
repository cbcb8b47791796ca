// What the G-buffer has in front of splats and volumes at this pixel.
#include "pixel.glsl"

uniform sampler2D depths;
uniform sampler2D glass;

vec4 world_depths = vec4(1e30, 1e30, 0.0, 1e30);
vec4 pane = vec4(0.0, 0.0, 0.0, 1.0);

void load_occluders() {
#ifdef WORLD
    world_depths = texelFetch(depths, ivec2(pixel_center), 0);
    if (world_depths.w < SKY_DEPTH) pane = texelFetch(glass, ivec2(pixel_center), 0);
#endif
}
