// The base colour of a glTF material.
#include "surface.glsl"

uniform vec4 base_color_factor;
uniform bool has_base_color_map;
uniform sampler2D base_color_map;
uniform float alpha_cutoff;

vec4 sample_map(sampler2D map, Surface surface) {
    return textureGrad(map, surface.noise_coord.xy, surface.noise_dx.xy, surface.noise_dy.xy);
}

vec4 base_color(Surface surface) {
    vec4 color = base_color_factor * surface.color_gloss;
    return has_base_color_map ? color * sample_map(base_color_map, surface) : color;
}
