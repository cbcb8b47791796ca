// The lamps and then the fires, as in `UnshadowedLight`. Each is two texels: its position and squared radius, and its
// intensity.
#include "frame_data.glsl"

uniform int first_light_texel;
uniform int light_count;

vec4 light_sphere(int index) {
    return vec4_at(first_light_texel + 2 * index);
}

vec3 sphere_light_at(int index, vec3 position) {
    vec4 sphere = light_sphere(index);
    vec3 offset = sphere.xyz - position;
    return vec4_at(first_light_texel + 2 * index + 1).rgb / (dot(offset, offset) + sphere.w);
}
