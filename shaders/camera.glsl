// The view of src/splat/view.h. Pixels count from the top left, and depth is in metres along `forward`.

uniform vec3 eye;
uniform vec3 right;
uniform vec3 down;
uniform vec3 forward;
uniform vec2 frame_center;
uniform float focal_length;
uniform float perspective;  // 1 or 0
uniform float gain;         // the exposure

const float endless = 1e9;  // the depth of the sky

vec3 point_at(vec2 pixel, float depth) {
    vec2 offset = (pixel - frame_center) * (mix(1.0, depth, perspective) / focal_length);
    return eye + right * offset.x + down * offset.y + forward * depth;
}

float depth_of(vec3 point) {
    return dot(point - eye, forward);
}

// From the eye to the point.
vec3 sight_line(vec3 point) {
    return mix(forward * max(depth_of(point), 1e-9), point - eye, perspective);
}
