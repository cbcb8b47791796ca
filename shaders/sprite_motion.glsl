// The streak that a particle draws while the shutter is open, as src/splat/shutter-inl.h finds it.
#include "camera.glsl"
#include "frame_data.glsl"

uniform float near_depth;
uniform int velocity_column;
uniform int shutter_column;  // -1 without motion blur
uniform bool camera_moves;
uniform float half_shutter;
// From an offset from `eye` to the view spaces as the shutter opens and closes, with their zoom.
uniform mat4 opening_view;
uniform mat4 closing_view;

vec3 to_view(vec3 offset) {
    return vec3(dot(offset, right), dot(offset, down), dot(offset, forward));
}

float pixels_per_metre(float depth) {
    return focal_length / (perspective > 0.0 ? max(depth, near_depth) : 1.0);
}

// How many pixels away the particle is seen after it has moved by `travel`. It exists for `seconds` of the way.
vec2 shutter_offset(vec3 position, vec3 travel, mat4 other_view, float seconds) {
    vec3 seen = to_view(position - eye);
    vec3 offset = to_view(travel);
    if (camera_moves) {
        vec3 moved = position + travel - eye;
        offset += ((other_view * vec4(moved, 1.0)).xyz - to_view(moved)) * clamp(seconds / half_shutter, 0.0, 1.0);
    }
    // A path towards the eye is cut at a quarter of the depth, well before its projection diverges.
    float max_approach = max(0.75 * seen.z, 1e-20);
    if (perspective > 0.0 && -offset.z > max_approach) offset *= max_approach / -offset.z;
    float end_scale = pixels_per_metre(seen.z + offset.z);
    vec2 pixels = offset.xy * end_scale + seen.xy * (end_scale - pixels_per_metre(seen.z));
    return pixels * (MAX_STREAK_PIXELS / max(max(abs(pixels.x), abs(pixels.y)), MAX_STREAK_PIXELS));
}

// The streak's centre, from the particle's own pixel, and its span.
vec4 shutter_streak(vec3 position) {
    vec3 velocity = column_vec3(velocity_column);
    float age = column_float(COLUMN_AGE);
    vec2 opening = shutter_offset(position, velocity * -column_float(shutter_column), opening_view, age);
    vec2 closing = shutter_offset(position, velocity * column_float(shutter_column + 1), closing_view,
                                  column_float(COLUMN_LIFE) - age);
    return vec4(0.5 * (opening + closing), closing - opening);
}
