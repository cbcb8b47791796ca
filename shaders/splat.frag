// Draws a splat as a quad, for drivers without compute shaders.
#include "splat.glsl"

in Quad {
    flat vec4 center_depth;
    flat vec4 mapping;
    flat vec4 color;
    flat vec2 edge_sharpness;
    flat uvec2 images;
} splat;

// The light and transmittance of the volumes, up to the front and the back of the slab that holds the splat.
uniform sampler2D volumes_before;
uniform sampler2D volumes_after;
uniform vec2 slab;  // the depth of its front, and 1 / its thickness

out vec4 frag_color;

void main() {
    pixel_center = gl_FragCoord.xy;
    load_occluders();
    frag_color = shade_splat(Splat(splat.center_depth, splat.mapping, splat.color, splat.edge_sharpness, splat.images));
#ifdef VOLUMES
    ivec2 pixel = ivec2(pixel_center);
    frag_color = behind(mix(texelFetch(volumes_before, pixel, 0), texelFetch(volumes_after, pixel, 0),
                            clamp((splat.center_depth.z - slab.x) * slab.y, 0.0, 1.0)), frag_color);
#endif
}
