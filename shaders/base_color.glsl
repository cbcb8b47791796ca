// The base colour of a glTF material. Include surface.glsl first.

uniform vec4 base_color_factor;
uniform sampler2D base_color_map;
uniform float alpha_cutoff;

vec4 base_color() {
    vec4 color = base_color_factor * surface.color_gloss;
#ifdef BASE_COLOR_MAP
    color *= texture(base_color_map, surface.noise_coord.xy);
#endif
    return color;
}
