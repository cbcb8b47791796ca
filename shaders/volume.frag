// Marches each pixel's ray through a run of slices, for drivers without compute shaders.
#include "volume.glsl"

uniform int begin_slice;
uniform int end_slice;
uniform sampler2D color_before;
uniform sampler2D transmittance_before;

layout(location = 0) out vec4 color;
layout(location = 1) out float transmittance;

void main() {
    pixel_center = gl_FragCoord.xy;
    load_occluders();
    ray_color = texelFetch(color_before, ivec2(pixel_center), 0);
    ray_transmittance = texelFetch(transmittance_before, ivec2(pixel_center), 0).r;
    ivec2 occupied = occupied_slices();
    for (int slice = max(occupied.x, begin_slice); slice < min(occupied.y, end_slice); ++slice) {
        if (!march_slice(slice)) break;
    }
    color = ray_color;
    transmittance = ray_transmittance;
}
