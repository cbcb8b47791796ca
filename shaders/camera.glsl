// The camera, as `View` holds it in C++. Pixels count from the top left, and depth is in metres along `forward`.

uniform vec3 eye;
uniform vec3 right;
uniform vec3 down;
uniform vec3 forward;
uniform vec2 frame_center;
uniform float focal_length;
uniform float camera_depth;
uniform float perspective;  // 1 or 0
uniform float gain;         // the exposure, as a factor

// The world position seen at a pixel and a view depth.
vec3 unproject(vec2 pixel, float depth) {
    vec2 offset = (pixel - frame_center) * (mix(1.0, depth, perspective) / focal_length);
    return eye + right * offset.x + down * offset.y + forward * depth;
}

float view_depth(vec3 point) {
    return dot(point - eye, forward);
}

// From the camera to the point, not normalized. Orthographic rays are parallel to `forward`.
vec3 view_ray(vec3 point) {
    return mix(forward * max(view_depth(point) - camera_depth, 1e-9), point - eye, perspective);
}
