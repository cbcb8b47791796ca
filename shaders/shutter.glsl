// The view transform, and the streak that a point draws while the shutter is open, as src/splat/shutter-inl.h finds it.
#include "camera.glsl"
#include "particle_state.glsl"

uniform float near_depth;
uniform bool camera_moves;
uniform float half_shutter;  // 0 without motion blur
// From an offset from `eye` to the view spaces as the shutter opens and closes, with their zoom.
uniform mat4 opening_view;
uniform mat4 closing_view;

vec3 to_view(vec3 offset) {
    return vec3(dot(offset, right), dot(offset, down), dot(offset, forward));
}

// Not normalized.
vec3 view_direction(vec3 position) {
    return perspective > 0.0 ? position - eye : forward;
}

float pixels_per_metre(float depth) {
    return focal_length / (perspective > 0.0 ? max(depth, near_depth) : 1.0);
}

// How far a point moves in view space, by its own travel and the camera's. It exists for `seconds` of the way.
vec3 shutter_offset(vec3 position, int travel_attribute, mat4 other_view, float seconds) {
    vec3 travel = has_attribute(travel_attribute) ? attribute_vec3(travel_attribute) : vec3(0.0);
    if (!camera_moves) return to_view(travel);
    vec3 moved = position + travel - eye;
    vec3 camera_shift = (other_view * vec4(moved, 1.0)).xyz - to_view(moved);
    return to_view(travel) + camera_shift * clamp(seconds / half_shutter, 0.0, 1.0);
}

// The current vertex's offsets as the shutter opens and closes.
mat2x3 shutter_path(vec3 position) {
    float age = attribute_float(ATTRIBUTE_AGE);
    return mat2x3(shutter_offset(position, ATTRIBUTE_TO_OPEN, opening_view, age),
                  shutter_offset(position, ATTRIBUTE_TO_CLOSE, closing_view, attribute_float(ATTRIBUTE_LIFE) - age));
}

vec2 screen_offset(vec3 seen, vec3 offset) {
    // A path towards the eye is cut at a quarter of the depth, well before its projection diverges.
    float max_approach = max(0.75 * seen.z, 1e-20);
    if (perspective > 0.0 && -offset.z > max_approach) offset *= max_approach / -offset.z;
    float end_scale = pixels_per_metre(seen.z + offset.z);
    vec2 pixels = offset.xy * end_scale + seen.xy * (end_scale - pixels_per_metre(seen.z));
    return pixels * (MAX_STREAK_PIXELS / max(max(abs(pixels.x), abs(pixels.y)), MAX_STREAK_PIXELS));
}

// The streak's centre, from the point's own pixel, and its span. `seen` is in view space.
vec4 shutter_streak(vec3 seen, mat2x3 path) {
    vec2 opening = screen_offset(seen, path[0]);
    vec2 closing = screen_offset(seen, path[1]);
    return vec4(0.5 * (opening + closing), closing - opening);
}
