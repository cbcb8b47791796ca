// A pixel's blur kernel: the motion of its nearest surface in pixels, that surface's depth, and the radius of its
// circle of confusion.
#include "camera.glsl"
#include "motion.glsl"

uniform vec2 lens;        // the radius of the aperture in pixels at a depth of 1, and the depth in focus
uniform float max_reach;  // in pixels

// Of a surface that stands still.
vec2 camera_motion(vec2 pixel, float depth) {
    vec2 offset = (pixel - frame_center) * (mix(1.0, depth, perspective) / focal_length);
    vec3 position = right * offset.x + down * offset.y + forward * depth;
    bool is_flat_sky = perspective < 0.5 && depth >= SKY_DEPTH;
    return choose(is_flat_sky, vec2(0.0), pixel_motion(position, position));
}

// Whether a moving prop at `depth` is the nearest surface of a pixel with these depths.
bool is_nearest_surface(float depth, vec2 span) {
    return abs(depth - span.x) < 0.01 * abs(span.x) + min(span.y - span.x, 0.05 * abs(span.x));
}

vec4 blur_kernel(vec2 motion, float depth) {
    float radius = 0.0;
    if (any_lane(lens.x > 0.0)) radius = lens.x * abs(depth - lens.y) / (lens.y * mix(1.0, depth, perspective));
    if (any_lane(dot(motion, motion) > max_reach * max_reach))
        motion *= max_reach / max(0.5 * length(motion), max_reach);
    return vec4(motion, depth, min(radius, max_reach));
}
