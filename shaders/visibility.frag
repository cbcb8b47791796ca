// Writes the triangle that a sample sees. With PEEL it keeps only what lies between two depths (Everitt 2001).
#include "base_color.glsl"

uniform bool has_front;
uniform sampler2D front_depths;
uniform sampler2D back_depths;

flat in uint triangle;
in vec3 mask_coord;

out uint id;

void main() {
#ifdef MASKED
    if (base_color_factor.a * mask_coord.z * texture(base_color_map, mask_coord.xy).a < alpha_cutoff) discard;
#endif
#ifdef PEEL
    ivec2 texel = ivec2(gl_FragCoord.xy);
    if (has_front && gl_FragCoord.z <= texelFetch(front_depths, texel, 0).r) discard;
    if (gl_FragCoord.z > texelFetch(back_depths, texel, 0).r) discard;
#endif
    id = triangle;
}
