// The volumes' part of draw_tiles.comp: each pixel's ray is marched just as far as the next splat. A dispatch takes
// one slab of slices, which keeps it short, and images hold the rays' state between dispatches.
#include "volume.glsl"

layout(rgba32f) uniform image2D ray_colors;
layout(rgba32f) uniform image2D ray_colors_before;  // see `color_before`
layout(rgba32f) uniform image2D ray_states;         // the transmittance, and the next slice
layout(std430) readonly buffer SortedKeys { uint sorted_keys[]; };

uniform int splat_count;
uniform int end_slice;
uniform vec2 slab_depths;  // of the splats that belong to the slab

ivec2 occupied;  // from `occupied_slices`
int next_slice;
vec4 color_before;  // `ray_color` in front of the last slice that was marched

// The sorted index of the first splat that is not nearer, by binary search. A key has the bits of a depth.
int first_splat_from(float depth) {
    int low = 0;
    for (int high = splat_count; low < high;) {
        int probe = low + (high - low) / 2;
        bool is_nearer = sorted_keys[probe] < floatBitsToUint(depth);
        low = is_nearer ? probe + 1 : low;
        high = is_nearer ? high : probe;
    }
    return low;
}

void load_ray(ivec2 pixel) {
    occupied = occupied_slices();
    ray_color = imageLoad(ray_colors, pixel);
    color_before = imageLoad(ray_colors_before, pixel);
    vec4 state = imageLoad(ray_states, pixel);
    ray_transmittance = state.r;
    next_slice = max(int(state.g), occupied.x);
}

void store_ray(ivec2 pixel) {
    if (occupied.x >= occupied.y) return;
    imageStore(ray_colors, pixel, ray_color);
    imageStore(ray_colors_before, pixel, color_before);
    imageStore(ray_states, pixel, vec4(ray_transmittance, float(next_slice), 0.0, 0.0));
}

// Returns the light and the transmittance of the volumes in front of a depth.
vec4 march_to(float depth) {
    for (; next_slice < min(occupied.y, end_slice) && load_slice(next_slice).x < depth; ++next_slice) {
        color_before = ray_color;
        if (!march_slice(next_slice)) next_slice = occupied.y - 1;
    }
    if (color_before == ray_color) return ray_color;
    vec3 last = load_slice(next_slice - 1);
    return mix(color_before, ray_color, clamp((depth - last.x) / last.y, 0.0, 1.0));
}
