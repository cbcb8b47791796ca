// How far a point moves across the image between two instants.
#include "portable.glsl"

uniform mat4 from_view;  // from a position relative to `eye`, to homogeneous pixels
uniform mat4 to_view;

vec2 pixel_motion(vec3 from, vec3 to) {
    vec4 first = from_view * vec4(from, 1.0);
    vec4 second = to_view * vec4(to, 1.0);
    return choose(min(first.w, second.w) > 0.0, second.xy * (1.0 / second.w) - first.xy * (1.0 / first.w), vec2(0.0));
}
